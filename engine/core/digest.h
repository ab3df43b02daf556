/* 128-bit fingerprints: wide enough to stand for what they were taken of. */
#ifndef WPL_DIGEST_H
#define WPL_DIGEST_H

#include <warpline/warpline.h>

typedef struct wpl_digest {
    uint64_t low, high;
} wpl_digest;

wpl_digest wpl_digest_of(const void *data, size_t size);

static inline bool wpl_digests_equal(wpl_digest a, wpl_digest b) {
    return a.low == b.low && a.high == b.high;
}

/* Gathers the parts of a key, so that a short one is hashed in one go. Start with size = 0. */
typedef struct wpl_key {
    size_t size;
    uint8_t bytes[240];
} wpl_key;

/* Replaces what the key holds by its digest, and adds that of `data`. */
void wpl_key_fold(wpl_key *key, const void *data, size_t size);

static inline void wpl_key_add(wpl_key *key, const void *data, size_t size) {
    if (size > sizeof key->bytes - key->size) {
        wpl_key_fold(key, data, size);
    } else {
        memcpy(key->bytes + key->size, data, size);
        key->size += size;
    }
}

static inline void wpl_key_add_number(wpl_key *key, uint64_t number) {
    wpl_key_add(key, &number, sizeof number);
}

/* NULL differs from every text. */
static inline void wpl_key_add_text(wpl_key *key, const char *text) {
    if (text)
        wpl_key_add(key, text, strlen(text) + 1);
    else
        wpl_key_add(key, "\377", 1);
}

static inline wpl_digest wpl_key_digest(const wpl_key *key) {
    return wpl_digest_of(key->bytes, key->size);
}

#endif
