/* Gathers a kernel's messages, one a line. */
#ifndef TESTS_LISTENING_H
#define TESTS_LISTENING_H

#include "making.h"

#include <stdio.h>

static char heard[1 << 15];

static inline void listen_to(const char *message, void *user) {
    (void)user;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s\n", message);
}

/* And forgets it. */
static inline void assert_heard(const char *text) {
    if (*text ? !strstr(heard, text) : *heard) fail_msg("wanted \"%s\", heard \"%s\"", text, heard);
    heard[0] = '\0';
}

#endif
