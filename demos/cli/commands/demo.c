#include "cli/cli.h"
#include "io/array.h"
#include "io/y4m_write.h"
#include "scenes/cluster/cluster.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define NOT_GIVEN LLONG_MIN
enum { MAX_SIDE = 8192 };

static char *backend, *screenshot, *output, *input, *resolution, *keys, *watch, *checkpoint_folder;
static int headless, f64, resume;
static long long frames = NOT_GIVEN, size = NOT_GIVEN, checkpoint_every = 100;

static const scene *const scenes[] = {
#define MODULE(name) &name##_scene,
#include "scenes.list"
#undef MODULE
};

static int list_scenes(FILE *out, int status) {
    for (size_t i = 0; i < WPL_COUNT(scenes); i++)
        fprintf(out, "%-11s %s%s\n", scenes[i]->name, scenes[i]->summary,
                scenes[i]->enter_legacy ? " (legacy too)" : "");
    return status;
}

static bool parse_resolution(player_options *options) {
    char *end;
    const unsigned long width = strtoul(resolution, &end, 10);
    const unsigned long height = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return !*end && width - 1 < MAX_SIDE && height - 1 < MAX_SIDE;
}

static bool is_picture(const char *path) {
    return file_kind_of(path) == FILE_PNG || file_kind_of(path) == FILE_JPEG;
}

static int check_options(player_options *options) {
    const scene *chosen = options->scene;
    if (backend && !options->legacy && strcmp(backend, "vulkan") != 0)
        return cli_usage("--backend is vulkan or legacy, not '%s'", backend);
    if (options->legacy && !chosen->enter_legacy)
        return cli_usage("%s does not run on the legacy back end", chosen->name);
    if (f64 && (!chosen->has_f64 || options->legacy))
        return cli_usage("%s has no --f64%s", chosen->name,
                         options->legacy ? " on the legacy back end" : "");
    if (input && !chosen->takes_input) return cli_usage("%s takes no --input", chosen->name);
    if (frames != NOT_GIVEN && frames < 1) return cli_usage("--frames must be at least 1");
    if (size != NOT_GIVEN && !chosen->size_means)
        return cli_usage("%s takes no --size", chosen->name);
    if (size != NOT_GIVEN && (size < chosen->min_size || size > chosen->max_size))
        return cli_usage("--size (%s) must be from %u to %u", chosen->size_means, chosen->min_size,
                         chosen->max_size);
    if (resolution && !parse_resolution(options))
        return cli_usage("--resolution is WIDTHxHEIGHT, each from 1 to %d, not '%s'", MAX_SIDE,
                         resolution);
    if (screenshot && !is_picture(screenshot))
        return cli_usage("--screenshot must end in .png or .jpg");
    if (output && !is_picture(output) && !y4m_is_path(output))
        return cli_usage("--output must end in .png, .jpg or .y4m, or be -");
    return screenshot && output_check(screenshot) != WPL_OK ? cli_fail_engine() : CLI_OK;
}

static int check_cluster_options(const player_options *options) {
    if (resume && !checkpoint_folder) return cli_usage("--resume needs --checkpoint FOLDER");
    if (checkpoint_every < 1) return cli_usage("--checkpoint-every must be at least 1");
    if (!checkpoint_folder && ranks.count == 1) return CLI_OK;
    if (!options->scene->arrays || options->legacy)
        return cli_usage("only heat and nbody, on Vulkan, take a checkpoint or several ranks");
    return headless || output ? CLI_OK
                              : cli_usage("a checkpoint, or several ranks, needs --headless");
}

static int play_without_window(player_options *options) {
    static char name[64];
    if (!screenshot && !output) {
        snprintf(name, sizeof name, "%s.png", options->scene->name);
        options->screenshot = name;
        if (ranks.own == 0)
            cli_note("%sthe last frame goes to %s", headless ? "" : "there is no display, so ",
                     name);
    }
    if (ranks.count > 1) cli_suggest_device(cluster_device_name());
    wpl_device *device = cli_device_with_queues(input && output ? options->scene->queues : 0);
    const double start = cli_now();
    if (play_headless(options, device) != WPL_OK) return cli_fail_engine();
    if (ranks.count > 1)
        cli_note("rank %u on device %u: %.3f s, of which %.3f s in exchanges (quickest: %.0f us)",
                 ranks.own, wpl_device_get_info(device)->index, cli_now() - start,
                 ranks.exchange_seconds, ranks.quickest_exchange * 1e6);
    return CLI_OK;
}

static int play(const scene *chosen) {
    player_options options = {.scene = chosen,
                              .setup = {.size = size < 0 ? 0 : (uint32_t)size,
                                        .f64 = f64,
                                        .input = input,
                                        .shaders = watch},
                              .frames = frames < 0 ? 0 : (uint64_t)frames,
                              .legacy = backend && strcmp(backend, "legacy") == 0,
                              .keys = keys,
                              .screenshot = screenshot,
                              .output = output,
                              .checkpoint = checkpoint_folder,
                              .checkpoint_every = (uint64_t)checkpoint_every,
                              .resume = resume};
    int status = check_options(&options);
    if (status == CLI_OK) status = check_cluster_options(&options);
    if (status != CLI_OK) return status;
    const wpl_device_desc device = cli_device_desc();
    if (!headless && !output && display_available())
        return play_in_window(&options, &device) == WPL_OK ? CLI_OK : cli_fail_engine();
    return play_without_window(&options);
}

static int play_on_each_rank(const scene *chosen) {
    const int status = ranks_start() == WPL_OK ? play(chosen) : cli_fail_engine();
    ranks_finish(status == CLI_FAILED);
    return status;
}

static int run_demo(const char **operands, size_t count) {
    if (count == 0) return list_scenes(stdout, CLI_OK);
    if (count > 1) return cli_usage("demo takes one name");
    for (size_t i = 0; i < WPL_COUNT(scenes); i++)
        if (strcmp(operands[0], scenes[i]->name) == 0) return play_on_each_rank(scenes[i]);
    return list_scenes(stderr, cli_usage("there is no demo '%s'; choose from:", operands[0]));
}

static const struct poptOption options[] = {
    {"backend", 0, POPT_ARG_STRING, &backend, 0, "what computes", "vulkan|legacy"},
    {"headless", 0, POPT_ARG_NONE, &headless, 0, "open no window", NULL},
    {"frames", 0, POPT_ARG_LONGLONG, &frames, 0, "stop after this many (headless: 60)", "N"},
    {"screenshot", 0, POPT_ARG_STRING, &screenshot, 0, "save the last frame", "FILE.png"},
    {"output", 'o', POPT_ARG_STRING, &output, 0, "save every frame, headless",
     "FILE.png|FILE.y4m|-"},
    {"input", 'i', POPT_ARG_STRING, &input, 0, "a picture or video to work on", "FILE|-"},
    {"resolution", 0, POPT_ARG_STRING, &resolution, 0, "of the window or the frames", "WxH"},
    {"size", 0, POPT_ARG_LONGLONG, &size, 0, "of the simulation (default: to suit the device)",
     "N"},
    {"f64", 0, POPT_ARG_NONE, &f64, 0, "simulate in double precision", NULL},
    {"keys", 0, POPT_ARG_STRING, &keys, 0, "press these before the first frame", "KEYS"},
    {"watch", 0, POPT_ARG_STRING, &watch, 0,
     "load the shaders from here, and again when they change", "FOLDER"},
    {"checkpoint", 0, POPT_ARG_STRING, &checkpoint_folder, 0,
     "save the state here, now and then and at the end", "FOLDER"},
    {"checkpoint-every", 0, POPT_ARG_LONGLONG, &checkpoint_every, 0,
     "frames between two (default: 100)", "N"},
    {"resume", 0, POPT_ARG_NONE, &resume, 0, "go on from the checkpoint, up to --frames in all",
     NULL},
    POPT_TABLEEND};

const cli_command demo_command = {"demo", "[NAME]", "list the demos, or run one", options,
                                  run_demo};
