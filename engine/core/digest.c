#include "digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

wpl_digest wpl_digest_of(const void *data, size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(data, size);
    return (wpl_digest){hash.low64, hash.high64};
}

void wpl_key_fold(wpl_key *key, const void *data, size_t size) {
    const wpl_digest parts[] = {wpl_key_digest(key), wpl_digest_of(data, size)};
    memcpy(key->bytes, parts, sizeof parts);
    key->size = sizeof parts;
}
