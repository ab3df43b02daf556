/* All that the engine asks of the operating system. */
#ifndef WPL_PLATFORM_H
#define WPL_PLATFORM_H

#include <warpline/warpline.h>

/* All zero is an unlocked lock, and none needs destroying. */
typedef struct wpl_lock {
    void *storage[8];
} wpl_lock;

void wpl_lock_acquire(wpl_lock *lock);
void wpl_lock_release(wpl_lock *lock);

/* Seconds on a monotonic clock. */
double wpl_now(void);

uint32_t wpl_processor_count(void);

enum { WPL_MAX_THREADS = 16 };

/* Calls work(context) `count` times, side by side where threads can be had, and waits for all. */
void wpl_in_parallel(uint32_t count, void (*work)(void *context), void *context);

#endif
