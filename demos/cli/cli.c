#include "cli.h"

#include <omp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static char *device_name;
static const char *suggested_device;
static int validate;
static wpl_device *device;
static atomic_uint validation_messages;

const struct poptOption cli_common_options[] = {
    {"device", 0, POPT_ARG_STRING, &device_name, 0, "the GPU to use, as `warpline info` lists it",
     "N|NAME"},
    {"validate", 0, POPT_ARG_NONE, &validate, 0,
     "run under the Vulkan validation layer, and fail on any message", NULL},
    POPT_TABLEEND};

#define PRINT_MESSAGE(format)                                                                      \
    do {                                                                                           \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        fputs("warpline: ", stderr);                                                               \
        vfprintf(stderr, format, values);                                                          \
        fputc('\n', stderr);                                                                       \
        va_end(values);                                                                            \
    } while (0)

int cli_fail(const char *format, ...) {
    PRINT_MESSAGE(format);
    return CLI_FAILED;
}

int cli_usage(const char *format, ...) {
    PRINT_MESSAGE(format);
    return CLI_USAGE;
}

void cli_note(const char *format, ...) { PRINT_MESSAGE(format); }

int cli_fail_engine(void) { return cli_fail("%s", wpl_last_error()); }

static void on_validation_message(const char *message, void *user) {
    (void)user;
    validation_messages++;
    cli_note("validation: %s", message);
}

void cli_suggest_device(const char *name) {
    if (!getenv("WARPLINE_DEVICE")) suggested_device = name;
}

wpl_device_desc cli_device_desc(void) {
    return (wpl_device_desc){.name = device_name ? device_name : suggested_device,
                             .validate = validate,
                             .on_message = on_validation_message};
}

wpl_device *cli_device(void) { return cli_device_with_queues(0); }

wpl_device *cli_device_with_queues(uint32_t queue_count) {
    wpl_device_desc desc = cli_device_desc();
    desc.queue_count = queue_count;
    if (!device) device = wpl_device_open(&desc);
    return device;
}

int cli_finish(int status) {
    wpl_device_close(device);
    device = NULL;
    if (fflush(stdout) != 0 || ferror(stdout)) return cli_fail("could not write the output");
    return status == CLI_OK && validation_messages > 0 ? CLI_FAILED : status;
}

int cli_print_json(json_t *value) {
    if (!value) return cli_fail("could not put the results into JSON");
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
    return CLI_OK;
}

size_t cli_count_words(const char **words) {
    size_t count = 0;
    while (words && words[count]) count++;
    return count;
}

double cli_now(void) { return omp_get_wtime(); }
