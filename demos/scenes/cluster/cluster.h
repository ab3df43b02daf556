/* A headless run of a scene that can be shared among ranks, saved and resumed. */
#ifndef CLUSTER_CLUSTER_H
#define CLUSTER_CLUSTER_H

#include "checkpoint.h"
#include "ranks.h"

/* The GPUs of the best kind on this rank's machine take turns. "" where there is no choice. */
const char *cluster_device_name(void);

/* player_open, with one size on all ranks, and from the checkpoint if the options resume. */
wpl_result cluster_open(player *play, const player_options *given, wpl_device *device,
                        checkpoint *last);

/* Takes one step, and saves if that is due. If `shown`, the first rank draws too. */
wpl_result cluster_frame(player *play, const player_options *options, checkpoint *last,
                         bool is_last, bool shown);

#endif
