/* Timestamps, not GL_TIME_ELAPSED, which cannot nest inside a host's own timer. */
#include "context.h"

#include <time.h>

enum { START, STOP };

struct lgl_timer {
    lgl_object object;
    GLuint queries[2];
    bool on_host;
    struct timespec host_times[2];
    int marks; /* 1 once started, 2 once stopped */
};

static void release(lgl_object *object) {
    if (object->gl->entered) glDeleteQueries(2, ((lgl_timer *)object)->queries);
}

lgl_timer *lgl_timer_create(lgl_context *gl) {
    lgl_timer *timer = NULL;
    if (lgl_begin(gl, "timer")) timer = lgl_object_create(gl, &gl->owned, sizeof *timer, release);
    if (timer) {
        GLint bits = 0;
        glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
        timer->on_host = bits == 0 || gl->info.software;
        glGenQueries(2, timer->queries);
    }
    return lgl_end_create(gl, timer);
}

void lgl_timer_destroy(lgl_timer *timer) { lgl_object_destroy(timer); }

static bool has_marks(lgl_context *gl, const lgl_timer *timer, int marks) {
    return lgl_require_object(gl, "timer", timer) &&
           (timer->marks >= marks || lgl_fail(gl, LGL_ERROR_ARGUMENT, "it has not been %s",
                                              timer->marks ? "stopped" : "started"));
}

static lgl_result mark(lgl_context *gl, lgl_timer *timer, int which) {
    if (lgl_begin(gl, "timer") && has_marks(gl, timer, which)) {
        if (timer->on_host) {
            glFinish();
            timespec_get(&timer->host_times[which], TIME_UTC);
        } else {
            glQueryCounter(timer->queries[which], GL_TIMESTAMP);
        }
        timer->marks = which + 1;
    }
    return lgl_end(gl);
}

lgl_result lgl_timer_start(lgl_context *gl, lgl_timer *timer) { return mark(gl, timer, START); }

lgl_result lgl_timer_stop(lgl_context *gl, lgl_timer *timer) { return mark(gl, timer, STOP); }

static double elapsed(const lgl_timer *timer) {
    const struct timespec *host = timer->host_times;
    if (timer->on_host)
        return difftime(host[STOP].tv_sec, host[START].tv_sec) +
               1e-9 * (double)(host[STOP].tv_nsec - host[START].tv_nsec);
    GLuint64 start = 0, stop = 0;
    glGetQueryObjectui64v(timer->queries[START], GL_QUERY_RESULT, &start);
    glGetQueryObjectui64v(timer->queries[STOP], GL_QUERY_RESULT, &stop);
    return 1e-9 * (double)(stop - start);
}

lgl_result lgl_timer_read(lgl_context *gl, lgl_timer *timer, double *seconds) {
    if (lgl_begin(gl, "timer") && has_marks(gl, timer, 2) && lgl_require(gl, "seconds", seconds))
        *seconds = elapsed(timer);
    return lgl_end(gl);
}
