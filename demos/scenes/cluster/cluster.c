#include "cluster.h"

#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static int merit(const wpl_device_info *info) {
    if (!info->usable) return 0;
    return info->kind == WPL_DEVICE_DISCRETE ? 3 : info->kind == WPL_DEVICE_SOFTWARE ? 1 : 2;
}

const char *cluster_device_name(void) {
    enum { MAX_DEVICES = 32 };
    static wpl_device_info infos[MAX_DEVICES];
    static char name[16];
    uint32_t count = 0, best[MAX_DEVICES], best_count = 0;
    wpl_device_list(infos, MAX_DEVICES, &count); /* opening the device will say what is wrong */
    for (uint32_t i = 0; i < WPL_MIN(count, MAX_DEVICES); i++) {
        if (best_count > 0 && merit(&infos[i]) > merit(&infos[best[0]])) best_count = 0;
        if (best_count == 0 || merit(&infos[i]) == merit(&infos[best[0]])) best[best_count++] = i;
    }
    if (best_count > 1) snprintf(name, sizeof name, "%u", best[ranks.on_node % best_count]);
    return name;
}

static wpl_result follow_checkpoint(player_options *options, checkpoint *last) {
    const char *folder = options->checkpoint;
    WPL_TRY(checkpoint_find(folder, options->scene, last));
    if (last->exists && !options->resume)
        return wpl_fail(WPL_ERROR_FILE,
                        "%s holds a checkpoint; add --resume, or name another folder", folder);
    if (ranks_agree(last->exists) != last->exists)
        return wpl_fail(WPL_ERROR_FILE, "%s must be a folder that all ranks share", folder);
    if (!last->exists && options->resume && ranks.own == 0)
        cli_note("%s holds no checkpoint yet, so this starts from the beginning", folder);
    if (!last->exists) return WPL_OK;
    if ((options->setup.size && options->setup.size != last->size) ||
        (options->setup.f64 && !last->f64))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the checkpoint has --size %u%s; leave those options out", last->size,
                        last->f64 ? " --f64" : " in f32");
    options->setup.size = last->size;
    options->setup.f64 = last->f64;
    return WPL_OK;
}

wpl_result cluster_open(player *play, const player_options *given, wpl_device *device,
                        checkpoint *last) {
    player_options options = *given;
    *play = (player){.scene = options.scene};
    *last = (checkpoint){0};
    if (!device) return wpl_last_result();
    if (options.checkpoint) WPL_TRY(follow_checkpoint(&options, last));
    options.setup.size = ranks_agree(player_complete_setup(&options, device).size);
    WPL_TRY(player_open(play, &options, device));
    return last->exists ? checkpoint_load(options.checkpoint, last, play) : WPL_OK;
}

static wpl_result make_whole(const scene_array *part, wpl_stream *stream) {
    const size_t row_size = (size_t)part->columns * wpl_type_size(part->type);
    const row_span own = rows_of_rank(part->rows, ranks.own);
    uint8_t *all = malloc(part->rows * row_size);
    if (!all) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for the %s", part->name);
    if (wpl_read(stream, part->buffer, own.first * row_size, all + own.first * row_size,
                 own.count * row_size) == WPL_OK)
        ranks_gather(all, part->rows, row_size, 0, 1);
    if (ranks.own == 0) wpl_write(stream, part->buffer, 0, all, part->rows * row_size);
    free(all);
    return wpl_stream_error(stream);
}

wpl_result cluster_frame(player *play, const player_options *options, checkpoint *last,
                         bool is_last, bool shown) {
    WPL_TRY(player_step(play));
    const bool saved = options->checkpoint &&
                       (is_last || (play->frame.index + 1) % options->checkpoint_every == 0);
    const scene_arrays all = play->scene->arrays(play->state);
    for (size_t i = 0; i < all.count && ranks.count > 1 && (saved || shown); i++)
        if (all.parts[i].buffer) WPL_TRY(make_whole(&all.parts[i], play->setup.stream));
    WPL_TRY(player_end_frame(play, shown && ranks.own == 0));
    return saved && ranks.own == 0 ? checkpoint_save(options->checkpoint, last, play) : WPL_OK;
}
