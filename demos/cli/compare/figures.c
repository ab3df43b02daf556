/* What follows from the measurements, in numbers and in words. */
#include "compare.h"

#include <math.h>
#include <stdarg.h>

/* A wrong result has no speed. */
static double seconds_of(const compare_trial *trial, backend_id which) {
    return trial->on[which].outcome == OUTCOME_RIGHT ? trial->on[which].seconds : NAN;
}

ceiling backend_ceiling(const comparison *all, backend_id which) {
    return (ceiling){all->memory.bytes / seconds_of(&all->memory, which),
                     all->arithmetic.flops / seconds_of(&all->arithmetic, which)};
}

static bool share_a_device(const compare_rig *rig, backend_id a, backend_id b) {
    if (a == BACKEND_CPU || b == BACKEND_CPU) return false;
    return rig->same_device || (a == BACKEND_VULKAN) == (b == BACKEND_VULKAN);
}

ceiling device_ceiling(const comparison *all, backend_id which) {
    ceiling most = {NAN, NAN};
    for (backend_id other = 0; other < BACKEND_COUNT; other++) {
        if (!share_a_device(&all->rig, which, other)) continue;
        const ceiling reached = backend_ceiling(all, other);
        most = (ceiling){fmax(most.bytes, reached.bytes), fmax(most.flops, reached.flops)};
    }
    return most;
}

double ceiling_share(const comparison *all, const compare_trial *trial, backend_id which) {
    const ceiling most = device_ceiling(all, which);
    return fmax(trial->bytes / most.bytes, trial->flops / most.flops) / seconds_of(trial, which);
}

double throughput(const compare_trial *trial, backend_id which) {
    return 1e-9 * trial->items / seconds_of(trial, which);
}

double gain(const compare_trial *trial, backend_id before, backend_id after) {
    return seconds_of(trial, before) / seconds_of(trial, after);
}

size_t overtakes_from(const compare_entry *entry, backend_id which, bool with_transfers) {
    size_t size = 0;
    for (const compare_trial *trial = entry->trials; trial < entry->trials + entry->trial_count;
         trial++) {
        const double lead = gain(trial, BACKEND_CPU, which);
        if (!(lead > 1) ||
            (with_transfers && trial->on[which].with_transfers >= trial->on[BACKEND_CPU].seconds))
            break;
        size = trial->size[0];
    }
    return size;
}

phrase phrase_format(const char *format, ...) {
    phrase words;
    va_list values;
    va_start(values, format);
    vsnprintf(words.text, sizeof words.text, format, values);
    va_end(values);
    return words;
}

static void append(phrase *words, const char *separator, phrase more) {
    *words = phrase_format("%s%s%s", words->text, *words->text ? separator : "", more.text);
}

phrase phrase_number(double value) {
    if (!isfinite(value)) return phrase_format("-");
    return phrase_format("%.*f", value > 0 ? (int)fmax(0, 2 - floor(log10(value * 1.0005))) : 0,
                         value);
}

static phrase with_unit(double value, const char *unit) {
    const phrase number = phrase_number(value);
    return isfinite(value) ? phrase_format("%s%s", number.text, unit) : number;
}

static phrase percentage(double share) {
    return isfinite(share)
               ? phrase_format("%.*f%%", share < 0.0995 ? 1 + (share < 0.001) : 0, 100 * share)
               : phrase_number(share);
}

phrase phrase_size(const compare_entry *entry) {
    const size_t *size = entry->trials[0].size;
    phrase words = phrase_format("%zu", *size);
    for (const char *letter = entry->workload->size_meaning; *letter; letter++)
        if (*letter == 'x') append(&words, " x ", phrase_format("%zu", *++size));
    return words;
}

const char *const column_titles[COMPARE_COLUMNS] = {
    "time", "spread", "with transfers", "throughput", "of ceiling", "passes", "error"};

phrase phrase_cell(const comparison *all, const compare_entry *entry, backend_id which,
                   int column) {
    const compare_trial *trial = entry->trials;
    const measurement *result = &trial->on[which];
    const phrase unit = phrase_format(" %s", entry->workload->unit);
    switch (column) {
    case 0: return with_unit(1e3 * result->seconds, " ms");
    case 1: return percentage(result->spread);
    case 2: return with_unit(which == BACKEND_CPU ? NAN : 1e3 * result->with_transfers, " ms");
    case 3: return with_unit(throughput(trial, which), unit.text);
    case 4: return percentage(ceiling_share(all, trial, which));
    case 5:
        return result->passes ? phrase_format("%zu", (size_t)result->passes) : phrase_number(NAN);
    default:
        return phrase_format(result->error == 0 ? "%.0f%s" : "%.1e%s", result->error,
                             result->outcome == OUTCOME_WRONG ? " WRONG" : "");
    }
}

phrase phrase_gain(const compare_entry *entry) {
    const double total = gain(entry->trials, BACKEND_LEGACY, BACKEND_VULKAN);
    const double hardware = gain(entry->trials, BACKEND_LEGACY, BACKEND_CONTROL);
    if (!isfinite(total)) return phrase_format("%s", "");
    const phrase all = phrase_number(total), first = phrase_number(hardware);
    const phrase second = phrase_number(total / hardware);
    if (!isfinite(hardware)) return phrase_format("Vulkan runs at %sx the legacy speed.", all.text);
    return phrase_format(
        "Vulkan runs at %sx the legacy speed: %sx is the hardware's share, %sx the model's.",
        all.text, first.text, second.text);
}

static phrase from_size(const compare_entry *entry, backend_id which, bool with_transfers) {
    const size_t size = overtakes_from(entry, which, with_transfers);
    if (size == 0) return phrase_format("at no size");
    if (size == entry->trials[entry->trial_count - 1].size[0])
        return phrase_format("at every size");
    return phrase_format("from %zu", size);
}

phrase phrase_crossover(const compare_entry *entry) {
    phrase words = {""};
    for (backend_id which = BACKEND_LEGACY; which < BACKEND_COUNT && entry->trial_count > 1;
         which++) {
        if (which == BACKEND_CONTROL || !isfinite(gain(entry->trials, BACKEND_CPU, which)))
            continue;
        const phrase alone = from_size(entry, which, false), moved = from_size(entry, which, true);
        append(&words, "; ",
               overtakes_from(entry, which, false) == 0
                   ? phrase_format("%s %s", backend_names[which], alone.text)
                   : phrase_format("%s %s (with transfers, %s)", backend_names[which], alone.text,
                                   moved.text));
    }
    return *words.text ? phrase_format("Ahead of the CPU: %s.", words.text) : words;
}

phrase phrase_device(const comparison *all, backend_id which) {
    const compare_rig *rig = &all->rig;
    if (*rig->missing[which]) return phrase_format("absent");
    if (which == BACKEND_CPU) return phrase_format("%s", rig->cpu);
    const ceiling reached = backend_ceiling(all, which);
    phrase words =
        phrase_format("%.200s", which == BACKEND_VULKAN ? wpl_device_get_info(rig->gpu)->name
                                                        : lgl_context_get_info(rig->gl)->renderer);
    append(&words, ": ", with_unit(1e-9 * reached.bytes, " GB/s"));
    append(&words, ", ", with_unit(1e-9 * reached.flops, " GFLOP/s"));
    return words;
}
