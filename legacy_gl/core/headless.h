/* An OpenGL context without a window. All that depends on the platform is behind this. */
#ifndef LGL_HEADLESS_H
#define LGL_HEADLESS_H

#include <warpline/legacy_gl.h>

typedef struct lgl_headless lgl_headless;

/* Chooses as lgl_context_desc says, and returns the context entered. */
lgl_headless *lgl_headless_open(const char *name, const uint8_t *uuid);
void lgl_headless_close(lgl_headless *headless);

/* Make it current, and give way again to any context that was. */
bool lgl_headless_enter(lgl_headless *headless);
void lgl_headless_leave(lgl_headless *headless);

/* What the current context says of itself. */
lgl_context_info lgl_describe_current(void);

#endif
