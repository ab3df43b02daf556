/* What the commands of the `warpline` program share. */
#ifndef CLI_H
#define CLI_H

#include <warpline/warpline.h>

#include <jansson.h>
#include <popt.h>

enum { CLI_OK = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

/* commands/NAME.c defines `const cli_command NAME_command`. */
typedef struct cli_command {
    const char *name, *operands, *summary;
    const struct poptOption *options; /* or NULL; --device and --validate are added */
    int (*run)(const char **operands, size_t count); /* returns the exit status */
} cli_command;

extern const struct poptOption cli_common_options[];

/* Print "warpline: ..." on standard error, and return CLI_FAILED, CLI_USAGE or nothing. */
int cli_fail(const char *format, ...) WPL_PRINTF(1, 2);
int cli_usage(const char *format, ...) WPL_PRINTF(1, 2);
void cli_note(const char *format, ...) WPL_PRINTF(1, 2);

/* cli_fail with wpl_last_error(). */
int cli_fail_engine(void);

/* What --device and --validate ask for. */
wpl_device_desc cli_device_desc(void);

/* Takes this device, unless the user has named one. */
void cli_suggest_device(const char *name);

/* That device, opened at the first call. NULL, with wpl_last_error() set, if it cannot be. */
wpl_device *cli_device(void);

/* The same, with this wpl_device_desc.queue_count if it is the first call. */
wpl_device *cli_device_with_queues(uint32_t queue_count);

/* Closes the device, and makes a failure of any validation message or lost output. */
int cli_finish(int status);

/* Prints the value on standard output and frees it. Returns the exit status. */
int cli_print_json(json_t *value);

/* Of a list that ends with NULL, or is NULL. */
size_t cli_count_words(const char **words);

/* Seconds on the wall clock. */
double cli_now(void);

#endif
