/* Opens the back ends, and notes what makes their comparison less than it seems. */
#include "compare.h"

#include "workloads/support/cpu.h"
#include "workloads/support/gl_context.h"

#include <stdlib.h>

#define NOTE(rig, ...)                                                                             \
    snprintf((rig)->notes[(rig)->note_count++], sizeof(rig)->notes[0], __VA_ARGS__)

static void mark_missing(compare_rig *rig, backend_id which, const char *reason) {
    snprintf(rig->missing[which], sizeof rig->missing[which], "%s", reason);
}

static wpl_device *open_software_device(wpl_device *gpu) {
    if (gpu && wpl_device_get_info(gpu)->kind == WPL_DEVICE_SOFTWARE) return gpu;
    wpl_device_info infos[16];
    uint32_t count = 0;
    wpl_device_list(infos, WPL_COUNT(infos), &count);
    for (uint32_t i = 0; i < count && i < WPL_COUNT(infos); i++) {
        if (infos[i].kind != WPL_DEVICE_SOFTWARE) continue;
        const phrase index = phrase_format("%u", i);
        return wpl_device_open(&(wpl_device_desc){.name = index.text});
    }
    return NULL;
}

static bool is_same_device(const wpl_device_info *vulkan, const lgl_context_info *gl) {
    static const uint8_t unknown[16];
    if (vulkan->kind == WPL_DEVICE_SOFTWARE || gl->software)
        return vulkan->kind == WPL_DEVICE_SOFTWARE && gl->software;
    if (memcmp(gl->uuid, unknown, sizeof unknown) == 0) return strstr(gl->renderer, vulkan->name);
    return memcmp(gl->uuid, vulkan->uuid, sizeof unknown) == 0;
}

static void take_notes(compare_rig *rig, const wpl_device_info *vulkan,
                       const lgl_context_info *gl) {
    const bool soft_vulkan = vulkan && vulkan->kind == WPL_DEVICE_SOFTWARE,
               soft_gl = gl && gl->software;
    rig->any_software = soft_vulkan || soft_gl || (!vulkan && !gl);
    rig->same_device = vulkan && gl && is_same_device(vulkan, gl);
    if (!vulkan) NOTE(rig, "Vulkan is absent: %s", rig->missing[BACKEND_VULKAN]);
    if (!gl)
        NOTE(rig, "The legacy back end and the control are absent: %s",
             rig->missing[BACKEND_LEGACY]);
    if (gl && !gl->has_control)
        NOTE(rig, "The control is absent: it needs OpenGL 4.3, and the context is %s.",
             gl->version);
    if (soft_vulkan || soft_gl)
        NOTE(rig, "%s on a software driver: such times are the CPU's, and say nothing of a GPU.",
             !soft_gl      ? "Vulkan runs"
             : soft_vulkan ? "OpenGL and Vulkan run"
                           : "OpenGL runs");
    if (vulkan && gl && !rig->same_device)
        NOTE(rig, "OpenGL and Vulkan are on different devices, so the model's share of a gain "
                  "includes the difference between them.");
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

int rig_open(compare_rig *rig, bool needs_software_device) {
    rig->gpu = cli_device();
    if (!rig->gpu && (cli_device_desc().name || is_set("WARPLINE_DEVICE")))
        return cli_fail_engine();
    if (!rig->gpu) mark_missing(rig, BACKEND_VULKAN, wpl_last_error());
    const wpl_device_info *vulkan = wpl_device_get_info(rig->gpu);

    rig->gl = gl_context_open(vulkan);
    if (!rig->gl && is_set("WARPLINE_GL_DEVICE")) return cli_fail("%s", lgl_last_error());
    const lgl_context_info *gl = lgl_context_get_info(rig->gl);
    if (!gl) mark_missing(rig, BACKEND_LEGACY, lgl_last_error());
    if (!gl || !gl->has_control) mark_missing(rig, BACKEND_CONTROL, "it needs OpenGL 4.3");

    if (needs_software_device) rig->software = open_software_device(rig->gpu);
    cpu_describe(rig->cpu, sizeof rig->cpu);
    take_notes(rig, vulkan, gl);
    return CLI_OK;
}

void rig_close(compare_rig *rig) {
    if (rig->software != rig->gpu) wpl_device_close(rig->software);
    gl_context_close(rig->gl);
}
