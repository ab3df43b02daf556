/* Timestamps around each command, turned into totals and a trace when their recording retires. */
#include "profile.h"

#include "recording.h"
#include "trace.h"

#include <stdlib.h>

enum { POOL_STAMPS = 64, MAX_ROWS = 1024 };

static const double CALIBRATION_SECONDS = 0.05; /* the clocks drift by under a microsecond */

struct wpl_profile {
    wpl_lock lock;
    wpl_trace trace;
    uint64_t calibration_ticks; /* the GPU's clock at the time below */
    double calibration_time;
    WPL_ARRAY(wpl_profile_row) rows;
};

wpl_result wpl_profile_start(wpl_device *device, const char *trace_path) {
    WPL_TRY(wpl_check_device(device));
    if (!device->timestamp_mask)
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "%s has no timestamps to profile with",
                        device->info.name);
    if (!device->profile) device->profile = wpl_allocate(sizeof *device->profile);
    if (!device->profile) return WPL_ERROR_MEMORY;
    if (!trace_path) return WPL_OK;
    wpl_trace_close(&device->profile->trace);
    WPL_TRY(wpl_trace_open(&device->profile->trace, trace_path, device->info.name));
    for (uint32_t i = 0; i < device->queue_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s queue %u",
                 device->queues[i].transfers_only ? "copy" : "compute", i);
        wpl_trace_name_track(&device->profile->trace, i, name);
    }
    return WPL_OK;
}

wpl_result wpl_profile_open(wpl_device *device) {
    static atomic_uint traced_devices; /* so that a second device does not overwrite the first's */
    char path[4096];
    if (!wpl_get_environment("WARPLINE_TRACE", path, sizeof path - 16) || !path[0]) return WPL_OK;
    const unsigned number = ++traced_devices;
    if (number > 1) snprintf(path + strlen(path), 16, ".%u", number);
    return wpl_profile_start(device, path);
}

void wpl_profile_close(wpl_device *device) {
    if (!device->profile) return;
    wpl_trace_close(&device->profile->trace);
    free(device->profile->rows.items);
    free(device->profile);
}

void wpl_profile_host_span(wpl_device *device, const char *call, const char *detail, double start) {
    const double end = wpl_now();
    wpl_lock_acquire(&device->profile->lock);
    wpl_trace_host(&device->profile->trace, call, detail, start, end);
    wpl_lock_release(&device->profile->lock);
}

/* The host resets queries faster, and a copy queue cannot; but a host's recording may run again. */
static wpl_result start_pool(wpl_recording *recording, size_t index) {
    wpl_device *device = recording->device;
    wpl_timings *timings = &recording->timings;
    if (index == timings->pools.count) {
        const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                            .queryCount = POOL_STAMPS};
        WPL_TRY(WPL_RESERVE(timings->pools, 1));
        WPL_TRY(WPL_VK(device, vkCreateQueryPool, &info, NULL, &timings->pools.items[index]));
        timings->pools.count++;
    }
    VkQueryPool pool = timings->pools.items[index];
    if (!timings->is_hosts && device->info.has[WPL_FEATURE_HOST_QUERY_RESET])
        device->vk.vkResetQueryPool(device->handle, pool, 0, POOL_STAMPS);
    else
        device->vk.vkCmdResetQueryPool(recording->commands, pool, 0, POOL_STAMPS);
    return WPL_RESERVE(timings->ticks, (index + 1) * POOL_STAMPS);
}

static wpl_result stamp(wpl_recording *recording) {
    wpl_timings *timings = &recording->timings;
    const uint32_t pool = timings->stamps / POOL_STAMPS, query = timings->stamps % POOL_STAMPS;
    if (query == 0) WPL_TRY(start_pool(recording, pool));
    recording->device->vk.vkCmdWriteTimestamp(recording->commands,
                                              VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                              timings->pools.items[pool], query);
    timings->stamps++;
    return WPL_OK;
}

/* NULL for what is no work of its own. */
static const char *label_of(const wpl_command *command) {
    switch (command->kind) {
    case WPL_COMMAND_DISPATCH: return command->as.dispatch.kernel->object.label;
    case WPL_COMMAND_COPY:
        if (command->accesses[0].resource->host_reads) return "upload";
        return command->accesses[1].resource->host_reads ? "download" : "copy";
    case WPL_COMMAND_FILL: return "fill";
    case WPL_COMMAND_COPY_TO_IMAGE: return "copy to image";
    case WPL_COMMAND_COPY_FROM_IMAGE: return "copy from image";
    default: return NULL;
    }
}

wpl_result wpl_emit_timed(wpl_recording *recording, const wpl_command *command) {
    wpl_timings *timings = &recording->timings;
    const char *label = label_of(command);
    if (!label) return wpl_emit_untimed(recording, command);
    WPL_TRY(WPL_RESERVE(timings->commands, 1));
    /* One command's end serves as the next one's start. */
    if (timings->stamps == 0 || timings->is_hosts) WPL_TRY(stamp(recording));
    WPL_TRY(wpl_emit_untimed(recording, command));
    WPL_TRY(stamp(recording));
    timings->commands.items[timings->commands.count++] = (wpl_timed_command){
        label, command->kind == WPL_COMMAND_DISPATCH ? command->as.dispatch.program : NULL,
        timings->stamps - 2, timings->stamps - 1};
    return WPL_OK;
}

/* Drivers name the figure differently: "Register Count", "VGPRs", "numUsedVgprs". */
static uint32_t count_registers(wpl_device *device, const wpl_program *program) {
    VkPipelineExecutableStatisticKHR statistics[32];
    uint32_t count = WPL_COUNT(statistics);
    for (uint32_t i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    const VkPipelineExecutableInfoKHR first = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                               program->pipeline, 0};
    if (!program->has_statistics || device->vk.vkGetPipelineExecutableStatisticsKHR(
                                        device->handle, &first, &count, statistics) < 0)
        return 0;
    for (const VkPipelineExecutableStatisticKHR *one = statistics; one < statistics + count; one++)
        if (one->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR &&
            (strstr(one->name, "Register") || strstr(one->name, "VGPRs") ||
             strstr(one->name, "Vgprs")))
            return (uint32_t)one->value.u64;
    return 0;
}

static void add_to_totals(wpl_device *device, const wpl_timed_command *command, double seconds) {
    struct wpl_profile *profile = device->profile;
    size_t index = 0;
    while (index < profile->rows.count &&
           strcmp(profile->rows.items[index].label, command->label) != 0)
        index++;
    if (index == profile->rows.count) {
        if (index == MAX_ROWS || WPL_RESERVE(profile->rows, 1) != WPL_OK) return;
        wpl_profile_row *added = &profile->rows.items[profile->rows.count++];
        *added = (wpl_profile_row){.shortest = seconds};
        snprintf(added->label, sizeof added->label, "%s", command->label);
        if (command->program) {
            added->shared_memory = command->program->info.shared_memory;
            added->registers = count_registers(device, command->program);
        }
    }
    wpl_profile_row *row = &profile->rows.items[index];
    row->count++;
    row->seconds += seconds;
    row->shortest = WPL_MIN(row->shortest, seconds);
    row->longest = WPL_MAX(row->longest, seconds);
}

static bool read_ticks(wpl_device *device, wpl_timings *timings) {
    for (uint32_t first = 0; first < timings->stamps; first += POOL_STAMPS) {
        const uint32_t count = WPL_MIN(timings->stamps - first, POOL_STAMPS);
        if (device->vk.vkGetQueryPoolResults(
                device->handle, timings->pools.items[first / POOL_STAMPS], 0, count,
                count * sizeof(uint64_t), timings->ticks.items + first, sizeof(uint64_t),
                VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return false;
    }
    return true;
}

/* Pairs the two clocks. Where the GPU's cannot be read, the work is taken to have only just ended.
 */
static void calibrate(wpl_device *device, uint64_t last_ticks) {
    struct wpl_profile *profile = device->profile;
    const VkCalibratedTimestampInfoEXT clock = {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
                                                NULL, VK_TIME_DOMAIN_DEVICE_EXT};
    const bool can_read = device->info.has[WPL_FEATURE_CALIBRATED_TIMESTAMPS];
    if (!profile->trace.file ||
        (can_read && wpl_now() - profile->calibration_time < CALIBRATION_SECONDS))
        return;
    uint64_t deviation;
    if (!can_read || device->vk.vkGetCalibratedTimestampsEXT(device->handle, 1, &clock,
                                                             &profile->calibration_ticks,
                                                             &deviation) != VK_SUCCESS)
        profile->calibration_ticks = last_ticks;
    profile->calibration_time = wpl_now();
}

/* The shorter way round a counter that wraps. */
static double seconds_between(const wpl_device *device, uint64_t from, uint64_t to) {
    const uint64_t forward = (to - from) & device->timestamp_mask,
                   back = (from - to) & device->timestamp_mask;
    return (forward <= back ? (double)forward : -(double)back) * device->info.timestamp_period;
}

static void report(wpl_device *device, const wpl_timings *timings) {
    struct wpl_profile *profile = device->profile;
    const uint64_t *ticks = timings->ticks.items;
    wpl_lock_acquire(&profile->lock);
    calibrate(device, ticks[timings->stamps - 1]);
    for (size_t i = 0; i < timings->commands.count; i++) {
        const wpl_timed_command *command = &timings->commands.items[i];
        const double seconds = seconds_between(device, ticks[command->start], ticks[command->end]);
        const double start =
            profile->calibration_time +
            seconds_between(device, profile->calibration_ticks, ticks[command->start]);
        add_to_totals(device, command, seconds);
        wpl_trace_gpu(&profile->trace, (size_t)(timings->queue - device->queues), command->label,
                      start, start + seconds);
    }
    wpl_lock_release(&profile->lock);
}

void wpl_profile_use_idle_time(wpl_device *device) {
    if (!device->profile) return;
    wpl_lock_acquire(&device->profile->lock);
    wpl_trace_write(&device->profile->trace);
    wpl_lock_release(&device->profile->lock);
}

void wpl_profile_collect(wpl_device *device, wpl_timings *timings, bool ran) {
    if (ran && timings->commands.count > 0 && read_ticks(device, timings)) report(device, timings);
    timings->commands.count = timings->stamps = 0;
}

void wpl_timings_free(const wpl_device *device, wpl_timings *timings) {
    for (size_t i = 0; i < timings->pools.count; i++)
        device->vk.vkDestroyQueryPool(device->handle, timings->pools.items[i], NULL);
    free(timings->pools.items);
    free(timings->commands.items);
    free(timings->ticks.items);
}

static int longer_first(const void *first, const void *second) {
    const wpl_profile_row *a = first, *b = second;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

uint32_t wpl_profile_take(wpl_device *device, wpl_profile_row *rows, uint32_t capacity) {
    struct wpl_profile *profile = device ? device->profile : NULL;
    if (!profile) return 0;
    wpl_lock_acquire(&profile->lock);
    const size_t count = rows ? WPL_MIN(profile->rows.count, capacity) : 0;
    if (count > 0) {
        qsort(profile->rows.items, profile->rows.count, sizeof *rows, longer_first);
        memcpy(rows, profile->rows.items, count * sizeof *rows);
    }
    profile->rows.count = 0;
    wpl_lock_release(&profile->lock);
    return (uint32_t)count;
}
