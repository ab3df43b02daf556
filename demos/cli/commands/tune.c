/* Finds the operations' tile sizes for this device: one knob at a time, on the workloads of
 * `compare`, keeping a change only if it is clearly faster and its result is right. */
#include "cli/bench.h"
#include "cli/scouts.h"
#include "cli/warm_up.h"
#include "workloads/support/job.h"

#include <math.h>
#include <stdio.h>

enum { MAX_KNOBS = 64, MAX_PASSES = 3, TIMED_RUNS = 7, ODD_SIZE = 211 };
static const double CLEARLY_FASTER = 0.985, NO_SLOWER = 1.005;

/* Which workload judges the knobs whose names start so. */
static const struct family {
    const char *workload, *prefixes[3];
} families[] = {
    {"axpby", {"axpby_"}},
    {"sum", {"reduce_"}},
    {"scan", {"scan_", "look_back_"}},
    {"compact", {"select_"}},
    {"sort", {"sort_"}},
    {"histogram", {"histogram_"}},
    {"transpose", {"transpose_"}},
    {"sgemm", {"gemm_"}},
    {"fft", {"fft_"}},
    {"lu", {"lu_"}},
    {"cg", {"cg_", "csr_"}},
    {"heat", {"stencil_tile_", "stencil_patch_", "stencil_halo"}},
};

static int from_portable, reset, dry_run, as_json;
static long long size;

typedef enum setting { SHIPPED, PORTABLE, MIDDLE } setting;

typedef struct move {
    const wpl_knob_info *knob;
    uint32_t value;
} move;

typedef struct tuner {
    wpl_device *device;
    wpl_timer *timer;
    workload_job timed, odd; /* the second, of an awkward size, is only checked */
    wpl_knob_info knobs[MAX_KNOBS];
    move moves[MAX_KNOBS * WPL_MAX_CANDIDATES];
    size_t knob_count, move_count;
    scout_party scouts;
    double best;
} tuner;

static void find_knobs(tuner *t, const struct family *family) {
    t->knob_count = t->move_count = 0;
    wpl_knob_info knob;
    for (uint32_t index = 0; wpl_knob_get_info(t->device, index, &knob); index++)
        for (size_t i = 0; i < WPL_COUNT(family->prefixes) && family->prefixes[i]; i++)
            if (strncmp(knob.name, family->prefixes[i], strlen(family->prefixes[i])) == 0 &&
                t->knob_count < MAX_KNOBS)
                t->knobs[t->knob_count++] = knob;
    for (const wpl_knob_info *found = t->knobs; found < t->knobs + t->knob_count; found++)
        for (uint32_t i = 0; i < found->candidate_count; i++)
            t->moves[t->move_count++] = (move){found, found->candidates[i]};
}

static void set_all(const tuner *t, setting which) {
    for (const wpl_knob_info *knob = t->knobs; knob < t->knobs + t->knob_count; knob++) {
        const uint32_t values[] = {[SHIPPED] = knob->shipped,
                                   [PORTABLE] = knob->portable,
                                   [MIDDLE] = knob->candidates[(knob->candidate_count - 1) / 2]};
        wpl_set_tuned(t->device, knob->name, values[which]);
    }
}

/* Infinite if the operation refuses the values. */
static double measure(tuner *t) {
    wpl_stream *stream = t->timed.stream;
    double seconds[1 + TIMED_RUNS]; /* the first run compiles */
    for (size_t run = 0; run < WPL_COUNT(seconds); run++) {
        if (run == 1) warm_up_gpu(stream);
        job_stage(&t->timed);
        wpl_wait(stream);
        wpl_timer_start(stream, t->timer);
        job_run(&t->timed);
        if (wpl_timer_stop(stream, t->timer) != WPL_OK ||
            wpl_timer_read(t->timer, &seconds[run]) != WPL_OK) {
            wpl_wait(stream);
            wpl_stream_clear_error(stream);
            return INFINITY;
        }
        if (run == 2 && fmin(seconds[1], seconds[2]) > 1.2 * t->best) return seconds[run];
    }
    return bench_median(seconds + 1, TIMED_RUNS);
}

static bool is_right(workload_job *job) {
    const bool right = job_checked_error(job) <= job->problem->workload->tolerance;
    wpl_stream_clear_error(job->stream);
    return right;
}

static bool beats_the_best(tuner *t) {
    const double seconds = measure(t);
    if (!(seconds < CLEARLY_FASTER * t->best) || !is_right(&t->timed)) return false;
    t->best = seconds;
    return true;
}

/* Returns the move that undoes it. */
static move make_move(const tuner *t, move next) {
    const move back = {next.knob, wpl_tuned(t->device, next.knob->name, next.knob->shipped)};
    wpl_set_tuned(t->device, next.knob->name, next.value);
    return back;
}

static bool improve(tuner *t, move next) {
    const move back = make_move(t, next);
    if (back.value != next.value && measure(t) < CLEARLY_FASTER * t->best) {
        /* Both again, back to back, since the machine's speed drifts. */
        make_move(t, back);
        t->best = fmin(t->best, measure(t));
        make_move(t, next);
        if (beats_the_best(t)) return true;
    }
    make_move(t, back);
    return false;
}

/* Tile sizes pay off together, so from a poor start one knob at a time gets stuck on the way. */
static void try_the_middle(tuner *t) {
    set_all(t, MIDDLE);
    if (!beats_the_best(t)) set_all(t, from_portable ? PORTABLE : SHIPPED);
}

/* Has the scouts compile as many of the turns before `end` as they can. Returns the first left. */
static size_t compile_turns(tuner *t, size_t turn, size_t end) {
    for (; turn < end; turn++) {
        const move next = t->moves[turn % t->move_count], back = make_move(t, next);
        const bool covered = back.value == next.value || scouts_brief(&t->scouts, &t->timed);
        make_move(t, back);
        if (!covered) break;
    }
    scouts_compile(&t->scouts, &t->timed);
    return turn;
}

/* Stops once every move has been tried since the last change. */
static void descend(tuner *t) {
    size_t end = t->move_count, compiled = 0;
    for (size_t turn = 0; turn < end; turn++) {
        if (turn >= compiled) compiled = compile_turns(t, turn, end);
        if (!improve(t, t->moves[turn % t->move_count])) continue;
        end = WPL_MIN(turn + t->move_count, MAX_PASSES * t->move_count);
        compiled = 0;
    }
}

/* A knob that this workload does not feel should keep the value that suits other work. */
static void undo_needless_changes(tuner *t) {
    for (const wpl_knob_info *knob = t->knobs; knob < t->knobs + t->knob_count; knob++) {
        const move back = make_move(t, (move){knob, knob->shipped});
        if (back.value != knob->shipped && !(measure(t) < NO_SLOWER * t->best)) make_move(t, back);
    }
}

static void compile_openings(tuner *t) {
    for (setting which = SHIPPED; which <= MIDDLE; which++) {
        set_all(t, which);
        if (which != PORTABLE || from_portable) scouts_brief(&t->scouts, &t->timed);
    }
    scouts_compile(&t->scouts, &t->timed);
}

static double measure_afresh(tuner *t, setting which) {
    set_all(t, which);
    t->best = INFINITY;
    return t->best = measure(t);
}

static json_t *tune_jobs(tuner *t, const char *name) {
    compile_openings(t);
    const double shipped = measure_afresh(t, SHIPPED);
    if (!is_right(&t->timed)) {
        cli_fail("%s is wrong, or fails, on this device with its shipped values", name);
        return NULL;
    }
    const double start = from_portable ? measure_afresh(t, PORTABLE) : shipped;
    try_the_middle(t);
    descend(t);
    const bool gains = t->best < CLEARLY_FASTER * shipped;
    if (gains) undo_needless_changes(t);
    /* The odd size has kernels of its own, so only the winner is worth their compiling. */
    if (!gains || !is_right(&t->timed) || !is_right(&t->odd)) set_all(t, SHIPPED);

    json_t *changed = json_object();
    if (!as_json)
        printf("%-10s %11.1f %11.1f %11.1f ", name, shipped * 1e6, start * 1e6, t->best * 1e6);
    for (const wpl_knob_info *knob = t->knobs; knob < t->knobs + t->knob_count; knob++) {
        const uint32_t value = wpl_tuned(t->device, knob->name, knob->shipped);
        if (value == knob->shipped) continue;
        json_object_set_new(changed, knob->name, json_integer(value));
        if (!as_json) printf(" %s=%u", knob->name, value);
    }
    if (!as_json) puts(json_object_size(changed) ? "" : " as shipped");
    fflush(stdout);
    return json_pack("{ss sf sf sf so}", "name", name, "shipped_ms", shipped * 1e3, "start_ms",
                     start * 1e3, "tuned_ms", t->best * 1e3, "changed", changed);
}

static json_t *tune_family(tuner *t, const struct family *family) {
    const workload_spec *workload = workload_named(family->workload);
    const bool software = wpl_device_get_info(t->device)->kind == WPL_DEVICE_SOFTWARE;
    const size_t usual =
        software ? workload->software_size / workload->sweep_factor : workload->gpu_size;
    workload_problem timed = {0}, odd = {0};
    json_t *row = NULL;
    find_knobs(t, family);
    if (problem_create(&timed, workload, (size_t[3]){size ? (size_t)size : usual}) == WPL_OK &&
        problem_create(&odd, workload, (size_t[3]){ODD_SIZE}) == WPL_OK) {
        t->timed = job_open(&timed, BACKEND_VULKAN, NULL, wpl_device_stream(t->device));
        t->odd = job_open(&odd, BACKEND_VULKAN, NULL, wpl_device_stream(t->device));
        job_upload(&t->timed);
        job_upload(&t->odd);
        row = tune_jobs(t, family->workload);
        job_close(&t->timed);
        job_close(&t->odd);
    } else {
        cli_fail_engine();
    }
    problem_destroy(&timed);
    problem_destroy(&odd);
    return row;
}

static bool is_named(const char *name, const char **operands, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(operands[i], name) == 0) return true;
    return count == 0;
}

static int check_operands(const char **operands, size_t count) {
    const char *names[WPL_COUNT(families)];
    char choices[256] = "";
    for (size_t i = 0; i < WPL_COUNT(families); i++) {
        names[i] = families[i].workload;
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), " %s", names[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (!is_named(operands[i], names, WPL_COUNT(names)))
            return cli_usage("'%s' cannot be tuned; choose from:%s", operands[i], choices);
    if (size < 0 || (size && count != 1))
        return cli_usage("--size must be positive, and goes with one operation");
    return reset && count ? cli_usage("--reset forgets all tuning, and takes no operation")
                          : CLI_OK;
}

static int run_tune(const char **operands, size_t count) {
    if (check_operands(operands, count) != CLI_OK) return CLI_USAGE;
    static tuner t;
    t.device = cli_device();
    if (reset) wpl_clear_tuned(t.device);
    if (reset) return wpl_save_tuned(t.device) == WPL_OK ? CLI_OK : cli_fail_engine();
    t.timer = wpl_timer_create(t.device);
    if (!t.timer) return cli_fail_engine();

    cli_note("tuning for %s", wpl_device_get_info(t.device)->name);
    if (!as_json) printf("%-10s %11s %11s %11s  kept\n", "", "shipped us", "start us", "tuned us");
    t.scouts = scouts_open();
    json_t *rows = json_array();
    bool right = true;
    for (size_t i = 0; i < WPL_COUNT(families); i++)
        if (is_named(families[i].workload, operands, count))
            right &= json_array_append_new(rows, tune_family(&t, &families[i])) == 0;
    scouts_close(&t.scouts);
    if (as_json) right &= cli_print_json(json_pack("{sO}", "operations", rows)) == CLI_OK;
    json_decref(rows);
    if (!dry_run && wpl_save_tuned(t.device) != WPL_OK) return cli_fail_engine();
    return right ? CLI_OK : CLI_FAILED;
}

static const struct poptOption options[] = {
    {"size", 0, POPT_ARG_LONGLONG, &size, 0, "tune for this size, as `compare` counts it", "N"},
    {"from-portable", 0, POPT_ARG_NONE, &from_portable, 0, "start from the weakest GPU's values",
     NULL},
    {"dry-run", 0, POPT_ARG_NONE, &dry_run, 0, "save nothing", NULL},
    {"reset", 0, POPT_ARG_NONE, &reset, 0, "go back to the shipped values", NULL},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    POPT_TABLEEND};

const cli_command tune_command = {"tune", "[OPERATION...]",
                                  "find and save the operations' best tile sizes for this GPU",
                                  options, run_tune};
