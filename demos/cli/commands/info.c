#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static int as_json;

static void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key,
                        json_integer(number > INT64_MAX ? INT64_MAX : (json_int_t)number));
}

static json_t *triple(const uint32_t *values) {
    return json_pack("[III]", (json_int_t)values[0], (json_int_t)values[1], (json_int_t)values[2]);
}

static json_t *limits_json(const wpl_limits *limits) {
    json_t *object = json_pack("{so so}", "group_size", triple(limits->group_size), "group_count",
                               triple(limits->group_count));
#define LIMIT(name) set_number(object, #name, limits->name)
    LIMIT(group_invocations);
    LIMIT(shared_memory);
    LIMIT(push_constants);
    LIMIT(descriptor_sets);
    LIMIT(storage_buffers);
    LIMIT(uniform_buffers);
    LIMIT(storage_images);
    LIMIT(sampled_images);
    LIMIT(samplers);
    LIMIT(storage_alignment);
    LIMIT(uniform_alignment);
    LIMIT(storage_range);
    LIMIT(uniform_range);
    LIMIT(buffer_size);
    LIMIT(image_size_2d);
    LIMIT(image_size_3d);
#undef LIMIT
    return object;
}

static json_t *subgroups_json(const wpl_device_info *info) {
    static const char *const names[] = {"basic",     "vote",    "arithmetic",
                                        "ballot",    "shuffle", "shuffle_relative",
                                        "clustered", "quad",    "partitioned"};
    json_t *operations = json_array();
    for (size_t bit = 0; bit < WPL_COUNT(names); bit++)
        if (info->subgroup_operations >> bit & 1)
            json_array_append_new(operations, json_string(names[bit]));
    return json_pack("{si si si so}", "size", (int)info->subgroup_size, "min_size",
                     (int)info->subgroup_size_min, "max_size", (int)info->subgroup_size_max,
                     "operations", operations);
}

static json_t *device_json(const wpl_device_info *info, bool chosen) {
    static const char *const kinds[] = {"other", "integrated", "discrete", "virtual", "software"};
    json_t *features = json_object(), *shapes = json_array();
    for (wpl_feature feature = 0; feature < WPL_FEATURE_COUNT; feature++)
        json_object_set_new(features, wpl_feature_name(feature), json_boolean(info->has[feature]));
    for (uint32_t i = 0; i < info->matrix_shape_count; i++) {
        const wpl_matrix_shape *shape = &info->matrix_shapes[i];
        json_array_append_new(shapes,
                              json_pack("{si si si ss ss}", "m", (int)shape->m, "n", (int)shape->n,
                                        "k", (int)shape->k, "input", wpl_type_name(shape->input),
                                        "accumulator", wpl_type_name(shape->accumulator)));
    }
    json_t *device =
        json_pack("{si ss ss ss so sb sb sb}", "index", (int)info->index, "name", info->name,
                  "kind", kinds[info->kind], "driver", info->driver, "vulkan",
                  json_sprintf("%u.%u", info->vulkan_major, info->vulkan_minor), "usable",
                  info->usable, "chosen", chosen, "minimum_profile", info->minimum_profile);
    set_number(device, "vendor_id", info->vendor_id);
    set_number(device, "device_id", info->device_id);
    set_number(device, "memory", info->memory);
    set_number(device, "compute_units", info->compute_units);
    set_number(device, "compute_queues", info->compute_queues);
    set_number(device, "transfer_queues", info->transfer_queues);
    json_object_update_new(
        device,
        json_pack("{sb sf so so so so}", "unified_memory", info->unified_memory, "timestamp_period",
                  info->timestamp_period, "subgroups", subgroups_json(info), "features", features,
                  "cooperative_matrices", shapes, "limits", limits_json(&info->limits)));
    return device;
}

/* Words that follow a title, in lines that fit a terminal. */
typedef struct paragraph {
    int column;
} paragraph;

enum { TITLE_WIDTH = 24, LINE_WIDTH = 100 };

static paragraph start(const char *title) {
    printf("  %-*s", TITLE_WIDTH - 2, title);
    return (paragraph){TITLE_WIDTH};
}

static void add_word(paragraph *text, const char *word) {
    if (text->column > TITLE_WIDTH) text->column += printf(",");
    if (text->column + 2 + (int)strlen(word) > LINE_WIDTH)
        text->column = printf("\n%*s", TITLE_WIDTH, "") - 1;
    text->column += printf("%s%s", text->column > TITLE_WIDTH ? " " : "", word);
}

static void finish(const paragraph *text) { puts(text->column > TITLE_WIDTH ? "" : "none"); }

static void print_features(const char *title, const wpl_device_info *info, bool present) {
    paragraph text = start(title);
    for (wpl_feature feature = 0; feature < WPL_FEATURE_COUNT; feature++)
        if (info->has[feature] == present) add_word(&text, wpl_feature_name(feature));
    finish(&text);
}

static void print_limits(json_t *limits) {
    paragraph text = start("limits");
    for (void *at = json_object_iter(limits); at; at = json_object_iter_next(limits, at)) {
        char value[64] = "", word[128];
        json_dumpb(json_object_iter_value(at), value, sizeof value - 1, JSON_ENCODE_ANY);
        snprintf(word, sizeof word, "%s %s", json_object_iter_key(at), value);
        add_word(&text, word);
    }
    finish(&text);
}

static void print_capabilities(const wpl_device_info *info, const json_t *device) {
    const json_t *operations = json_object_get(json_object_get(device, "subgroups"), "operations");
    paragraph text = start("subgroup operations");
    for (size_t i = 0; i < json_array_size(operations); i++)
        add_word(&text, json_string_value(json_array_get(operations, i)));
    finish(&text);
    text = start("cooperative matrices");
    for (uint32_t i = 0; i < info->matrix_shape_count; i++) {
        const wpl_matrix_shape *shape = &info->matrix_shapes[i];
        char word[64];
        snprintf(word, sizeof word, "%ux%ux%u %s to %s", shape->m, shape->n, shape->k,
                 wpl_type_name(shape->input), wpl_type_name(shape->accumulator));
        add_word(&text, word);
    }
    finish(&text);
    print_features("features", info, true);
    print_features("lacks", info, false);
    print_limits(json_object_get(device, "limits"));
}

static void print_device(const wpl_device_info *info, const json_t *device) {
    printf("%s%u: %s (%s%s%s)\n", info->index ? "\n" : "", info->index, info->name,
           json_string_value(json_object_get(device, "kind")),
           json_is_true(json_object_get(device, "chosen")) ? ", chosen" : "",
           info->minimum_profile ? ", held to the minimum profile" : "");
    start("driver");
    printf("%s, Vulkan %u.%u\n", info->driver, info->vulkan_major, info->vulkan_minor);
    if (!info->usable) {
        puts("  It cannot be used: Warpline needs Vulkan 1.1 and a compute queue. Update the "
             "driver.");
        return;
    }
    start("memory");
    printf("%.1f GiB%s; %u KiB of shared memory a workgroup\n", (double)info->memory / (1 << 30),
           info->unified_memory ? ", unified with the host's" : "",
           info->limits.shared_memory >> 10);
    start("queues");
    printf("%u compute, %u transfer%s\n", info->compute_queues, info->transfer_queues,
           info->timestamp_period > 0 ? "" : "; no timestamps");
    if (info->compute_units) {
        start("compute units");
        printf("%u\n", info->compute_units);
    }
    start("subgroup size");
    printf("%u (from %u to %u)\n", info->subgroup_size, info->subgroup_size_min,
           info->subgroup_size_max);
    print_capabilities(info, device);
}

static int run_info(const char **operands, size_t count) {
    enum { MAX_DEVICES = 64 };
    if (count > 0) return cli_usage("info takes no operand such as '%s'", operands[0]);
    wpl_device_info *infos = calloc(MAX_DEVICES, sizeof *infos);
    uint32_t found = 0;
    if (!infos) return cli_fail("out of memory");
    if (wpl_device_list(infos, MAX_DEVICES, &found) != WPL_OK) {
        free(infos);
        return cli_fail_engine();
    }
    const wpl_device_info *chosen = wpl_device_get_info(cli_device());
    json_t *devices = json_array();
    for (uint32_t i = 0; i < found && i < MAX_DEVICES; i++) {
        json_t *device = device_json(&infos[i], chosen && chosen->index == i);
        if (!as_json) print_device(&infos[i], device);
        json_array_append_new(devices, device);
    }
    free(infos);
    json_t *all = json_pack("{ss so}", "version", wpl_version(), "devices", devices);
    if (!as_json) json_decref(all);
    if (as_json && cli_print_json(all) != CLI_OK) return CLI_FAILED;
    return chosen ? CLI_OK : cli_fail_engine();
}

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL}, POPT_TABLEEND};

const cli_command info_command = {"info", "", "list the Vulkan devices and what each can do",
                                  options, run_info};
