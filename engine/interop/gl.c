/* The bridge, and the choice of its path. */
#include "gl_bridge.h"

#include <stdio.h>
#include <stdlib.h>

wpl_device *wpl_gl_device_open(const wpl_device_desc *desc, wpl_gl_loader get_proc_address) {
    wpl_gl_calls calls;
    if (wpl_gl_load(&calls, get_proc_address) != WPL_OK) return NULL;
    wpl_device *best = wpl_device_open(desc);
    const char *chosen = desc && desc->name ? desc->name : getenv("WARPLINE_DEVICE");
    if (!best || (chosen && chosen[0]) || !calls.has_memory_objects ||
        wpl_gl_runs_on(&calls, &best->info))
        return best;

    /* A real GPU with copies is faster than a software one without. */
    wpl_device_info *infos = wpl_allocate(WPL_MAX_DEVICES * sizeof *infos);
    uint32_t count = 0, index = 0;
    if (infos) wpl_device_list(infos, WPL_MAX_DEVICES, &count);
    while (index < count && !(infos[index].usable && infos[index].kind != WPL_DEVICE_SOFTWARE &&
                              wpl_gl_runs_on(&calls, &infos[index])))
        index++;
    free(infos);
    if (index == count) return best;

    wpl_device_close(best);
    char name[16];
    snprintf(name, sizeof name, "%u", index);
    wpl_device_desc matching = desc ? *desc : (wpl_device_desc){0};
    matching.name = name;
    return wpl_device_open(&matching);
}

#define COPIED(reason) ((wpl_gl_info){WPL_GL_COPIED, "copying through host memory: " reason})
#define WAITING(reason)                                                                            \
    ((wpl_gl_info){WPL_GL_SHARED_WAITING, "sharing memory, with waits on the CPU: " reason})

static wpl_gl_info choose_path(wpl_gl *gl, wpl_gl_path best) {
    const wpl_device_info *device = &gl->device->info;
    if (best == WPL_GL_COPIED) return COPIED("as asked");
    if (!gl->calls.has_memory_objects) return COPIED("OpenGL lacks GL_EXT_memory_object_fd");
    if (!device->has[WPL_FEATURE_EXTERNAL_MEMORY] || !gl->device->vk.vkGetMemoryFdKHR)
        return COPIED("the device was opened without VK_KHR_external_memory_fd");
    if (!wpl_gl_runs_on(&gl->calls, device))
        return COPIED("OpenGL runs on another GPU or driver than the device");

    if (best == WPL_GL_SHARED_WAITING) return WAITING("as asked");
    if (!gl->calls.has_semaphores) return WAITING("OpenGL lacks GL_EXT_semaphore_fd");
    if (!device->has[WPL_FEATURE_EXTERNAL_SEMAPHORES] ||
        !wpl_gl_share_semaphore(gl, &gl->gl_done) || !wpl_gl_share_semaphore(gl, &gl->kernels_done))
        return WAITING("the device cannot export semaphores");
    return (wpl_gl_info){WPL_GL_SHARED, "sharing memory and semaphores"};
}

wpl_gl *wpl_gl_create(wpl_device *device, const wpl_gl_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_given(desc, "desc") != WPL_OK) return NULL;
    if ((unsigned)desc->best_path > WPL_GL_COPIED) {
        wpl_fail(WPL_ERROR_ARGUMENT, "'best_path' is not one of wpl_gl_path's");
        return NULL;
    }
    wpl_gl *gl = wpl_allocate(sizeof *gl);
    if (gl && wpl_gl_load(&gl->calls, desc->get_proc_address) == WPL_OK)
        gl->stream = wpl_stream_create(device, &(wpl_stream_desc){.label = "the OpenGL bridge"});
    if (!gl || !gl->stream) {
        free(gl);
        return NULL;
    }
    gl->device = device;
    gl->info = choose_path(gl, desc->best_path);
    return gl;
}

void wpl_gl_destroy(wpl_gl *gl) {
    if (!gl) return;
    wpl_gl_settle(gl);
    while (gl->resources) wpl_gl_resource_destroy(gl->resources);
    wpl_stream_destroy(gl->stream);
    wpl_gl_unshare_semaphore(gl, &gl->kernels_done);
    wpl_gl_unshare_semaphore(gl, &gl->gl_done);
    free(gl);
}

const wpl_gl_info *wpl_gl_get_info(const wpl_gl *gl) { return gl ? &gl->info : NULL; }
