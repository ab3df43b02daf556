/* A plug-in that is built on the engine. */
#include "../halve.h"

WPL_API void plugin_run(const char *kernel_path);

void plugin_run(const char *kernel_path) {
    check_halving_on_new_device(NULL, kernel_path);
    CHECK(!wpl_buffer_create(NULL, NULL)); /* leaves a message in the thread's storage */
}
