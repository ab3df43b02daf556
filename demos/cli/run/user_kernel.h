/* A kernel that the command line names, with its -D, -I and specialization constants. */
#ifndef RUN_USER_KERNEL_H
#define RUN_USER_KERNEL_H

#include "cli/cli.h"

extern const struct poptOption user_kernel_options[];

/* Takes the constants from among `words`, each of which is NAME=VALUE. NULL with the error set. */
wpl_kernel *user_kernel_create(const char *path, const char **words, size_t count, bool to_run);

/* Says so on standard error if the device's driver ends long loops early. */
void warn_of_cut_loops(wpl_device *device);

#endif
