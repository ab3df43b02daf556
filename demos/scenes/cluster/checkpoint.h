/* A scene's state in a folder: one .npy file for each array, and checkpoint.json, which names them
 * and is replaced last. Whenever the program dies, the folder holds a whole checkpoint or none. */
#ifndef CLUSTER_CHECKPOINT_H
#define CLUSTER_CHECKPOINT_H

#include "viewer/player.h"

typedef struct checkpoint {
    bool exists;
    uint64_t frame;
    uint32_t size;
    bool f64;
} checkpoint;

/* Makes the folder if need be. It is an error if its checkpoint is of another demo. */
wpl_result checkpoint_find(const char *folder, const scene *demo, checkpoint *found);

wpl_result checkpoint_load(const char *folder, const checkpoint *found, player *play);

/* Replaces `last`, and makes it the new one. The state must be whole on this rank. */
wpl_result checkpoint_save(const char *folder, checkpoint *last, player *play);

#endif
