/* Hot reload. A watched kernel looks at its files before each launch, and builds a new program when
 * one has changed. Its earlier programs stay, since recordings and graphs may hold them. */
#ifndef WPL_WATCH_H
#define WPL_WATCH_H

#include "source.h"

/* Keeps a copy of `desc`; NULL with the error set. */
struct wpl_watch *wpl_watch_create(const wpl_kernel_desc *desc);
void wpl_watch_destroy(struct wpl_watch *watch);

/* Takes over the list of the files that a build has read, or has looked for. */
void wpl_watch_files(struct wpl_watch *watch, wpl_glsl *glsl);

/* Reloads a watched kernel if need be, and tells its listener of a failure. */
void wpl_kernel_refresh(wpl_kernel *kernel);

/* Tells the listener, once for each program, that a launch cannot use it for the last error. */
void wpl_watch_passed_over(wpl_kernel *kernel, const wpl_program *program);

#endif
