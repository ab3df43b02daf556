/* A kernel that the command line names, with its -D, -I and specialization constants. */
#ifndef RUN_USER_KERNEL_H
#define RUN_USER_KERNEL_H

#include "cli/cli.h"

extern const struct poptOption user_kernel_options[];

/* The file with its -D and -I, to be described only. What it prints goes to standard output. */
wpl_kernel_desc user_kernel_desc(const char *path);

/* Takes the constants from among `words`, each of which is NAME=VALUE. NULL with the error set. */
wpl_kernel *user_kernel_create(wpl_kernel_desc desc, const char **words, size_t count);

/* Says so on standard error if the device's driver ends long loops early. */
void warn_of_cut_loops(wpl_device *device);

#endif
