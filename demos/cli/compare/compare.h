/* `warpline compare`: the measurements, and the three ways to show them. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "cli/cli.h"
#include "workloads/workload.h"

#include <stdio.h>

enum {
    COMPARE_MAX_TRIALS = 8,
    COMPARE_MAX_ENTRIES = 32,
    COMPARE_MAX_NOTES = 8,
    COMPARE_MAX_RUNS = 1000
};

typedef enum compare_outcome {
    OUTCOME_ABSENT,
    OUTCOME_RIGHT,
    OUTCOME_WRONG,
    OUTCOME_FAILED
} compare_outcome;

/* One problem on one back end. What was not measured is NaN. */
typedef struct measurement {
    compare_outcome outcome;
    char reason[1024]; /* why it is absent or failed */
    double seconds;    /* the median, on the device's clock */
    double spread;     /* the interquartile range over the median */
    double with_transfers, error;
    size_t runs;
    uint64_t passes;
} measurement;

/* One problem on all of them. */
typedef struct compare_trial {
    size_t size[3];
    double flops, bytes, items;
    measurement on[BACKEND_COUNT];
} compare_trial;

/* The main trial, and then those of the sweep, ever smaller. */
typedef struct compare_entry {
    const workload_spec *workload;
    const char *source; /* of a user's kernel */
    compare_trial trials[COMPARE_MAX_TRIALS];
    size_t trial_count;
} compare_entry;

/* The back ends that are there. */
typedef struct compare_rig {
    wpl_device *gpu;
    wpl_device *software; /* the CPU, for a workload without a runner for it */
    lgl_context *gl;
    char missing[BACKEND_COUNT][1024]; /* why one is not; or empty */
    char cpu[128];
    bool same_device, any_software;
    char notes[COMPARE_MAX_NOTES][1200];
    size_t note_count;
} compare_rig;

typedef struct comparison {
    compare_rig rig;
    size_t runs;
    compare_trial memory, arithmetic; /* the ceilings */
    compare_entry entries[COMPARE_MAX_ENTRIES];
    size_t entry_count;
} comparison;

/* A back end that is missing is no failure, unless the user named its device. */
int rig_open(compare_rig *rig, bool needs_software_device);
void rig_close(compare_rig *rig);

/* Times up to `runs` runs on each back end, or as many as fit in `budget` seconds. */
wpl_result trial_run(compare_trial *trial, compare_rig *rig, const workload_spec *workload,
                     const size_t size[3], size_t runs, double budget);

/* What follows from the measurements: NaN where one is missing. */

typedef struct ceiling {
    double bytes, flops; /* a second */
} ceiling;

/* What this back end reached, and the most that any did on its device. */
ceiling backend_ceiling(const comparison *all, backend_id which);
ceiling device_ceiling(const comparison *all, backend_id which);

/* The least time that the device's ceilings allow, over the time taken. */
double ceiling_share(const comparison *all, const compare_trial *trial, backend_id which);

/* In the workload's unit. */
double throughput(const compare_trial *trial, backend_id which);

/* How many times faster `after` is. */
double gain(const compare_trial *trial, backend_id before, backend_id after);

/* The smallest size from which the back end stays ahead of the CPU; 0 if there is none. */
size_t overtakes_from(const compare_entry *entry, backend_id which, bool with_transfers);

/* The same in words, for the table and the page. */

typedef struct phrase {
    char text[320];
} phrase;

enum { COMPARE_COLUMNS = 7 };
extern const char *const column_titles[COMPARE_COLUMNS];

phrase phrase_format(const char *format, ...) WPL_PRINTF(1, 2);
phrase phrase_number(double value); /* three digits */
phrase phrase_size(const compare_entry *entry);
phrase phrase_cell(const comparison *all, const compare_entry *entry, backend_id which, int column);
phrase phrase_gain(const compare_entry *entry);      /* empty without the back ends for one */
phrase phrase_crossover(const compare_entry *entry); /* empty without a sweep */
phrase phrase_device(const comparison *all, backend_id which);

void compare_print_devices(const comparison *all);
void compare_print_entry(const comparison *all, const compare_entry *entry);
json_t *compare_json(const comparison *all);
void compare_write_page(FILE *out, const comparison *all);
void compare_write_summary(FILE *out, const comparison *all, bool standalone);

#endif
