#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "platform.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(wpl_lock) >= sizeof(pthread_mutex_t), "wpl_lock must hold a mutex");

void wpl_lock_acquire(wpl_lock *lock) { pthread_mutex_lock((pthread_mutex_t *)lock); }

void wpl_lock_release(wpl_lock *lock) { pthread_mutex_unlock((pthread_mutex_t *)lock); }

double wpl_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint32_t wpl_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

typedef struct job {
    void (*work)(void *context);
    void *context;
} job;

static void *run_job(void *argument) {
    const job *task = argument;
    task->work(task->context);
    return NULL;
}

void wpl_in_parallel(uint32_t count, void (*work)(void *context), void *context) {
    job task = {work, context};
    pthread_t threads[WPL_MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < count && started < WPL_MAX_THREADS &&
           pthread_create(&threads[started], NULL, run_job, &task) == 0)
        started++;
    for (uint32_t i = started; i < count; i++) work(context);
    while (started > 0) pthread_join(threads[--started], NULL);
}
