/* Assertions, prints and bounds checks. The SPIR-V is rewritten so that each such site calls a
 * function which appends a record to a status block, and the host turns records into text. */
#ifndef WPL_DEBUG_H
#define WPL_DEBUG_H

#include "source.h"
#include "spirv_editor.h"

/* The block, in words: a header, the failures' records, the prints' records. */
enum { WPL_DEBUG_ANY, WPL_DEBUG_FAILURES, WPL_DEBUG_PRINTS, WPL_DEBUG_HEADER };

/* A record, in words. */
enum { WPL_RECORD_SITE, WPL_RECORD_GROUP, WPL_RECORD_INVOCATION = 4, WPL_RECORD_VALUES = 7 };

enum {
    WPL_KEPT_FAILURES = 16,
    WPL_KEPT_PRINTS = 1024,
    WPL_MOST_COUNTED = 1000000, /* each count is an atomic operation on the host's memory */
    WPL_MAX_PRINTED_WORDS = 32
};

typedef enum wpl_site_kind {
    WPL_SITE_PRINT,
    WPL_SITE_ASSERT,
    WPL_SITE_READ,
    WPL_SITE_WRITE
} wpl_site_kind;

typedef struct wpl_site {
    wpl_site_kind kind;
    const char *file; /* NULL, with line 0, where the SPIR-V does not say */
    uint32_t line;
    const char *text; /* a print's format, or the name of the array that is indexed */
    bool in_binding;
    uint32_t set, binding;
    /* The scalars of the record, of 32 or 64 bits. A check's are the index and the length. */
    struct {
        wpl_type type;
        bool starts_argument;
    } values[WPL_MAX_PRINTED_WORDS];
    uint32_t value_count;
} wpl_site;

typedef struct wpl_debug {
    const wpl_program *program;
    wpl_site *sites;
    uint32_t site_count, record_words;
    uint32_t binding;   /* of the block, in set 0 */
    uint32_t parameter; /* its place among the program's */
    wpl_arg argument;
    wpl_listener listener;
} wpl_debug;

/* Where the prints' records start, or the failures'. */
static inline uint32_t wpl_debug_records(const wpl_debug *debug, bool prints) {
    return WPL_DEBUG_HEADER + (prints ? WPL_KEPT_FAILURES * debug->record_words : 0);
}

/* Rewrites `code` as desc->debug asks, and indexes `module` again. If any site is left, sets
 * program->debug, which wpl_debug_attach completes once the program is reflected. */
wpl_result wpl_instrument(const wpl_device *device, const wpl_kernel_desc *desc, wpl_code *code,
                          wpl_spirv *module, wpl_program *program);
void wpl_debug_attach(wpl_program *program);

/* Writes the functions that sites call: one for each kind of record and number of values. */
typedef struct wpl_note_writer {
    wpl_editor *editor;
    uint32_t functions[2][WPL_MAX_PRINTED_WORDS + 1];
} wpl_note_writer;

/* Records `words`, which are uint ids, if `condition` is true. */
void wpl_note_call(wpl_note_writer *writer, bool is_print, uint32_t condition, uint32_t site,
                   const uint32_t *words, uint32_t count);

/* After the last call. Sets debug->record_words and debug->binding. */
void wpl_note_define(wpl_note_writer *writer, wpl_debug *debug);

#endif
