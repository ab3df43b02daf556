/* The text of the operations' kernels, for the variants that are compiled at run time. */
#ifndef WPL_OPS_SOURCES_H
#define WPL_OPS_SOURCES_H

/* `path` is relative to shaders/ops. NULL if there is no such file. */
const char *wpl_operation_source(const char *path);

#endif
