/* Compiled code on disk. An entry is named by the digest of all that went into it, so none is ever
 * stale. The cache is only ever a help: nothing here fails, or touches the thread's error. */
#ifndef WPL_CACHE_H
#define WPL_CACHE_H

#include "digest.h"
#include "kernel.h"

/* Where entries go, for free(); NULL if nowhere. */
char *wpl_cache_folder(void);

/* The start of a key: the kind of entry, the engine's version and the device's features. */
wpl_key wpl_cache_key(const wpl_device *device, const char *kind);

/* The entry's bytes, for free(); NULL and a size of 0 if it is absent or damaged. */
void *wpl_cache_load(const wpl_device *device, wpl_digest name, size_t *size);

void wpl_cache_store(const wpl_device *device, wpl_digest name, const void *data, size_t size);

#endif
