/* The comparison as JSON. What was not measured is null. */
#include "compare.h"

#include <math.h>

static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

/* File names and drivers' messages need not be UTF-8. */
static json_t *string(const char *text) {
    json_t *valid = json_string(text);
    if (valid) return valid;
    phrase plain = phrase_format("%s", text);
    for (char *letter = plain.text; *letter; letter++)
        if ((unsigned char)*letter > 127) *letter = '?';
    return json_string(plain.text);
}

static json_t *result_json(const comparison *all, const compare_trial *trial, backend_id which) {
    const measurement *result = &trial->on[which];
    return json_pack("{ss so so sb so sI so so so sI so*}", "backend", backend_names[which], "ms",
                     number(1e3 * result->seconds), "error", number(result->error), "ok",
                     result->outcome == OUTCOME_RIGHT, "spread", number(result->spread), "runs",
                     (json_int_t)result->runs, "ms_with_transfers",
                     number(1e3 * result->with_transfers), "throughput",
                     number(throughput(trial, which)), "ceiling_share",
                     number(ceiling_share(all, trial, which)), "passes", (json_int_t)result->passes,
                     "failure", *result->reason ? string(result->reason) : NULL);
}

static json_t *trial_json(const comparison *all, const compare_trial *trial) {
    json_t *results = json_array(), *absent = json_object();
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        if (trial->on[which].outcome == OUTCOME_ABSENT)
            json_object_set_new(absent, backend_names[which], string(trial->on[which].reason));
        else
            json_array_append_new(results, result_json(all, trial, which));
    }
    return json_pack("{sI sf sf so so}", "size", (json_int_t)trial->size[0], "flops", trial->flops,
                     "bytes", trial->bytes, "results", results, "absent", absent);
}

static json_t *crossover_json(const compare_entry *entry, bool with_transfers) {
    json_t *sizes = json_object();
    for (backend_id which = BACKEND_LEGACY; which < BACKEND_COUNT; which++) {
        const size_t size = overtakes_from(entry, which, with_transfers);
        json_object_set_new(sizes, backend_names[which],
                            size ? json_integer((json_int_t)size) : json_null());
    }
    return sizes;
}

static json_t *entry_json(const comparison *all, const compare_entry *entry) {
    const compare_trial *main = entry->trials;
    const phrase shape = phrase_size(entry);
    json_t *object = json_pack("{so ss ss sf s{so so so}}", "name", string(entry->workload->name),
                               "shape", shape.text, "unit", entry->workload->unit, "tolerance",
                               entry->workload->tolerance, "gain", "total",
                               number(gain(main, BACKEND_LEGACY, BACKEND_VULKAN)), "hardware",
                               number(gain(main, BACKEND_LEGACY, BACKEND_CONTROL)), "model",
                               number(gain(main, BACKEND_CONTROL, BACKEND_VULKAN)));
    json_object_update_new(object, trial_json(all, main));
    if (entry->trial_count == 1) return object;
    json_t *sweep = json_array();
    for (size_t i = entry->trial_count; i-- > 0;)
        json_array_append_new(sweep, trial_json(all, &entry->trials[i]));
    json_object_update_new(object, json_pack("{so so so}", "sweep", sweep, "overtakes_cpu_from",
                                             crossover_json(entry, false),
                                             "overtakes_cpu_with_transfers_from",
                                             crossover_json(entry, true)));
    return object;
}

static json_t *devices_json(const compare_rig *rig) {
    const wpl_device_info *vulkan = wpl_device_get_info(rig->gpu);
    const lgl_context_info *gl = lgl_context_get_info(rig->gl);
    return json_pack("{ss so? so? sb}", "cpu", rig->cpu, "gl",
                     gl ? json_pack("{ss ss sb}", "name", gl->renderer, "driver", gl->version,
                                    "software", gl->software)
                        : NULL,
                     "vulkan",
                     vulkan
                         ? json_pack("{ss ss sb}", "name", vulkan->name, "driver", vulkan->driver,
                                     "software", vulkan->kind == WPL_DEVICE_SOFTWARE)
                         : NULL,
                     "same_device", rig->same_device);
}

json_t *compare_json(const comparison *all) {
    json_t *workloads = json_array(), *notes = json_array(), *ceilings = json_object();
    for (size_t i = 0; i < all->entry_count; i++)
        json_array_append_new(workloads, entry_json(all, &all->entries[i]));
    for (size_t i = 0; i < all->rig.note_count; i++)
        json_array_append_new(notes, string(all->rig.notes[i]));
    for (backend_id which = BACKEND_LEGACY; which < BACKEND_COUNT; which++) {
        const ceiling reached = backend_ceiling(all, which);
        json_object_set_new(ceilings, backend_names[which],
                            json_pack("{so so}", "gb_per_s", number(1e-9 * reached.bytes),
                                      "gflop_per_s", number(1e-9 * reached.flops)));
    }
    return json_pack("{so so so so}", "devices", devices_json(&all->rig), "notes", notes,
                     "ceilings", ceilings, "workloads", workloads);
}
