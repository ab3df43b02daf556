#include "hazards.h"

#include <stdlib.h>

enum { FIRST_TABLE_SIZE = 64 };

typedef struct interval {
    uint64_t begin, end;
    uint64_t read[WPL_STAGE_COUNT], written[WPL_STAGE_COUNT];
} interval;

typedef struct wpl_history {
    uint64_t key;                  /* 0: the slot is empty */
    uint64_t last;                 /* position of any access */
    WPL_ARRAY(interval) intervals; /* in order, and disjoint */
} wpl_history;

static size_t home_of(const wpl_hazards *hazards, uint64_t key) {
    return (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & (hazards->size - 1);
}

/* The key's slot, or the empty one where it would go. */
static wpl_history *slot_of(const wpl_hazards *hazards, uint64_t key) {
    size_t slot = home_of(hazards, key);
    while (hazards->histories[slot].key && hazards->histories[slot].key != key)
        slot = (slot + 1) & (hazards->size - 1);
    return &hazards->histories[slot];
}

/* Rebuilds the table from what is unfinished, so its size follows the work in flight. */
static wpl_result rebuild(wpl_hazards *hazards, size_t room) {
    wpl_history *old = hazards->histories;
    const size_t old_size = hazards->size;
    size_t live = 0, size = FIRST_TABLE_SIZE;
    for (size_t i = 0; i < old_size; i++) live += old[i].last > hazards->finished;
    while (size < 4 * (live + room)) size *= 2;
    wpl_history *histories = wpl_allocate(size * sizeof *histories);
    if (!histories) return WPL_ERROR_MEMORY;
    hazards->histories = histories;
    hazards->size = size;
    hazards->used = live;
    for (size_t i = 0; i < old_size; i++) {
        if (old[i].last > hazards->finished)
            *slot_of(hazards, old[i].key) = old[i];
        else
            free(old[i].intervals.items);
    }
    free(old);
    return WPL_OK;
}

/* The first interval that ends after `offset`. */
static size_t first_after(const wpl_history *history, uint64_t offset) {
    size_t low = 0, high = history->intervals.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (history->intervals.items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The intervals that an access meets, unless all of its resource's past is finished. */
typedef struct overlap {
    const interval *first, *end;
} overlap;

static overlap overlap_of(const wpl_hazards *hazards, const wpl_access *access) {
    const wpl_history *history = slot_of(hazards, access->resource->key);
    if (history->last <= hazards->finished || history->intervals.count == 0)
        return (overlap){NULL, NULL};
    const interval *all = history->intervals.items;
    overlap met = {all + first_after(history, access->begin), NULL};
    for (met.end = met.first;
         met.end < all + history->intervals.count && met.end->begin < access->end;)
        met.end++;
    return met;
}

uint64_t wpl_hazards_last_conflict(const wpl_hazards *hazards, const wpl_access *accesses,
                                   size_t count) {
    uint64_t latest = 0;
    for (size_t i = 0; i < count && hazards->size; i++)
        for (overlap met = overlap_of(hazards, &accesses[i]); met.first != met.end; met.first++)
            for (size_t stage = 0; stage < WPL_STAGE_COUNT; stage++) {
                latest = WPL_MAX(latest, met.first->written[stage]);
                if (accesses[i].writes) latest = WPL_MAX(latest, met.first->read[stage]);
            }
    return latest > hazards->finished ? latest : 0;
}

/* The stages that `access` must wait for. */
static uint32_t sources_of(const wpl_hazards *hazards, const wpl_access *access) {
    const uint64_t *ordered = hazards->ordered[access->stage],
                   *visible = hazards->visible[access->stage];
    const uint64_t finished = hazards->finished;
    uint32_t sources = 0;
    for (size_t from = 0; from < WPL_STAGE_COUNT && hazards->unknown > finished; from++)
        if (hazards->unknown > visible[from]) sources |= 1U << from;
    for (overlap met = overlap_of(hazards, access); met.first != met.end; met.first++)
        for (size_t from = 0; from < WPL_STAGE_COUNT; from++) {
            const uint64_t written = met.first->written[from], read = met.first->read[from];
            if ((written > finished && written > visible[from]) ||
                (access->writes && read > finished && read > ordered[from]))
                sources |= 1U << from;
        }
    return sources;
}

/* Barriers chain: what was ordered before a source stage is now ordered before the targets.
 * The indirect stage comes logically before the shader's, which orders more for nothing. */
static void note_barrier(wpl_hazards *hazards, wpl_barrier barrier) {
    const uint32_t compute = 1U << WPL_STAGE_COMPUTE, indirect = 1U << WPL_STAGE_INDIRECT;
    const uint32_t before = barrier.from | (barrier.from & compute ? indirect : 0);
    const uint32_t after = barrier.to | (barrier.to & indirect ? compute : 0);
    uint64_t reach[WPL_STAGE_COUNT] = {0};
    for (size_t via = 0; via < WPL_STAGE_COUNT; via++) {
        if (!(before >> via & 1)) continue;
        for (size_t from = 0; from < WPL_STAGE_COUNT; from++)
            reach[from] = WPL_MAX(reach[from], hazards->ordered[via][from]);
        reach[via] = hazards->position;
    }
    for (size_t to = 0; to < WPL_STAGE_COUNT; to++)
        for (size_t from = 0; from < WPL_STAGE_COUNT && after >> to & 1; from++) {
            hazards->ordered[to][from] = WPL_MAX(hazards->ordered[to][from], reach[from]);
            if (barrier.to >> to & 1)
                hazards->visible[to][from] = WPL_MAX(hazards->visible[to][from], reach[from]);
        }
}

static bool is_finished(const interval *span, uint64_t finished) {
    for (size_t stage = 0; stage < WPL_STAGE_COUNT; stage++)
        if (span->read[stage] > finished || span->written[stage] > finished) return false;
    return true;
}

/* Before the row grows, so that its length too follows the work in flight. */
static wpl_result make_room(wpl_history *history, uint64_t finished) {
    if (history->intervals.count + 2 <= history->intervals.capacity) return WPL_OK;
    size_t kept = 0;
    for (size_t i = 0; i < history->intervals.count; i++)
        if (!is_finished(&history->intervals.items[i], finished))
            history->intervals.items[kept++] = history->intervals.items[i];
    history->intervals.count = kept;
    return WPL_RESERVE(history->intervals, kept + 2);
}

static void insert(wpl_history *history, size_t index, interval added) {
    interval *place = &history->intervals.items[index];
    memmove(place + 1, place, (history->intervals.count++ - index) * sizeof *place);
    *place = added;
}

static void split(wpl_history *history, size_t index, uint64_t offset) {
    interval *whole = &history->intervals.items[index];
    insert(history, index + 1, *whole);
    whole[0].end = whole[1].begin = offset;
}

/* Makes and returns the index of an interval that starts at `begin` and stops by `end`. */
static size_t carve(wpl_history *history, uint64_t begin, uint64_t end) {
    size_t index = first_after(history, begin);
    const interval *items = history->intervals.items;
    const uint64_t next = index < history->intervals.count ? items[index].begin : UINT64_MAX;
    if (next > begin) insert(history, index, (interval){.begin = begin, .end = WPL_MIN(end, next)});
    if (next < begin) split(history, index++, begin);
    if (items[index].end > end) split(history, index, end);
    return index;
}

static void mark(interval *span, const wpl_access *access, uint64_t position) {
    /* A write was ordered after all earlier accesses, so whoever follows it follows them. */
    for (size_t stage = 0; stage < WPL_STAGE_COUNT && access->writes; stage++) {
        if (span->read[stage] < position) span->read[stage] = 0;
        if (span->written[stage] < position) span->written[stage] = 0;
    }
    (access->writes ? span->written : span->read)[access->stage] = position;
}

/* Joins an interval to the one before if nothing tells them apart. */
static void join(wpl_history *history, size_t index) {
    interval *second = &history->intervals.items[index];
    if (index == 0 || second[-1].end != second->begin ||
        memcmp(second[-1].read, second->read, sizeof second->read) != 0 ||
        memcmp(second[-1].written, second->written, sizeof second->written) != 0)
        return;
    second[-1].end = second->end;
    memmove(second, second + 1, (--history->intervals.count - index) * sizeof *second);
}

static wpl_result note_access(wpl_hazards *hazards, const wpl_access *access) {
    wpl_history *history = slot_of(hazards, access->resource->key);
    hazards->used += !history->key;
    history->key = access->resource->key;
    if (history->last <= hazards->finished) history->intervals.count = 0;
    history->last = hazards->position;
    interval *only = history->intervals.count == 1 ? history->intervals.items : NULL;
    if (only && only->begin == access->begin && only->end == access->end) { /* the usual case */
        mark(only, access, hazards->position);
        return WPL_OK;
    }
    for (uint64_t begin = access->begin; begin < access->end;) {
        WPL_TRY(make_room(history, hazards->finished));
        const size_t index = carve(history, begin, access->end);
        mark(&history->intervals.items[index], access, hazards->position);
        begin = history->intervals.items[index].end;
        join(history, index);
    }
    return WPL_OK;
}

wpl_result wpl_hazards_add(wpl_hazards *hazards, const wpl_access *accesses, size_t count,
                           wpl_barrier *barrier) {
    *barrier = (wpl_barrier){0, 0};
    if (2 * (hazards->used + count) > hazards->size) WPL_TRY(rebuild(hazards, count));
    for (const wpl_access *access = accesses; access < accesses + count; access++) {
        const uint32_t sources = sources_of(hazards, access);
        barrier->from |= sources;
        if (sources) barrier->to |= 1U << access->stage;
    }
    if (barrier->from) note_barrier(hazards, *barrier);
    hazards->position++;
    for (size_t i = 0; i < count; i++) WPL_TRY(note_access(hazards, &accesses[i]));
    return WPL_OK;
}

void wpl_hazards_assume_unknown(wpl_hazards *hazards) { hazards->unknown = ++hazards->position; }

void wpl_hazards_free(wpl_hazards *hazards) {
    for (size_t i = 0; i < hazards->size; i++) free(hazards->histories[i].intervals.items);
    free(hazards->histories);
}
