/* The comparison for a terminal. */
#include "compare.h"

static const int widths[COMPARE_COLUMNS] = {12, 8, 16, 17, 12, 8, 9};

void compare_print_devices(const comparison *all) {
    puts("Back ends, and the ceilings measured on them:");
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        const phrase device = phrase_device(all, which);
        printf("  %-9s%s\n", backend_names[which], device.text);
    }
    for (size_t i = 0; i < all->rig.note_count; i++) printf("Note: %s\n", all->rig.notes[i]);
}

static void print_row(const comparison *all, const compare_entry *entry, backend_id which) {
    const measurement *result = &entry->trials[0].on[which];
    printf("  %-8s", backend_names[which]);
    if (*result->reason) {
        printf("  %s: %s\n", result->outcome == OUTCOME_FAILED ? "FAILED" : "absent",
               *all->rig.missing[which] ? "see the note" : result->reason);
        return;
    }
    for (int column = 0; column < COMPARE_COLUMNS; column++) {
        const phrase cell = phrase_cell(all, entry, which, column);
        printf(" %*s", widths[column] - 1, cell.text);
    }
    putchar('\n');
}

void compare_print_entry(const comparison *all, const compare_entry *entry) {
    const phrase size = phrase_size(entry),
                 remarks[] = {phrase_gain(entry), phrase_crossover(entry)};
    printf("\n%s, %s\n%10s", entry->workload->name, size.text, "");
    for (int column = 0; column < COMPARE_COLUMNS; column++)
        printf("%*s", widths[column], column_titles[column]);
    putchar('\n');
    for (backend_id which = 0; which < BACKEND_COUNT; which++) print_row(all, entry, which);
    for (size_t i = 0; i < WPL_COUNT(remarks); i++)
        if (*remarks[i].text) printf("  %s\n", remarks[i].text);
    fflush(stdout);
}
