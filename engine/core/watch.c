#include "watch.h"

#include <stdlib.h>

struct wpl_watch {
    wpl_lock lock;
    wpl_kernel_desc desc;
    wpl_heap heap; /* holds the description */
    wpl_glsl read; /* its heap and its list of reads */
    const wpl_program *passed_over;
};

static const char *const *copy_list(wpl_heap *heap, const char *const *texts) {
    size_t count = 0;
    while (texts && texts[count]) count++;
    const char **copy = wpl_heap_allocate(heap, (count + 1) * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) copy[i] = wpl_heap_copy_text(heap, texts[i]);
    return copy;
}

static const wpl_include *copy_includes(wpl_heap *heap, const wpl_kernel_desc *desc) {
    wpl_include *copy = wpl_heap_allocate(heap, desc->include_count * sizeof *copy);
    for (size_t i = 0; copy && i < desc->include_count; i++)
        copy[i] = (wpl_include){wpl_heap_copy_text(heap, desc->includes[i].name),
                                wpl_heap_copy_text(heap, desc->includes[i].text)};
    return copy;
}

struct wpl_watch *wpl_watch_create(const wpl_kernel_desc *desc) {
    struct wpl_watch *watch = wpl_allocate(sizeof *watch);
    if (!watch) return NULL;
    wpl_heap *heap = &watch->heap;
    watch->desc = *desc;
    watch->desc.path = wpl_heap_copy_text(heap, desc->path);
    watch->desc.source = wpl_heap_copy_text(heap, desc->source);
    watch->desc.label = wpl_heap_copy_text(heap, desc->label);
    watch->desc.defines = copy_list(heap, desc->defines);
    watch->desc.include_dirs = copy_list(heap, desc->include_dirs);
    watch->desc.includes = copy_includes(heap, desc);
    watch->desc.constants = wpl_copy_arguments(heap, desc->constants, desc->constant_count);
    if (!heap->failed) return watch;
    wpl_watch_destroy(watch);
    return NULL;
}

void wpl_watch_destroy(struct wpl_watch *watch) {
    if (!watch) return;
    wpl_glsl_free(&watch->read);
    wpl_heap_free(&watch->heap);
    free(watch);
}

void wpl_watch_files(struct wpl_watch *watch, wpl_glsl *glsl) {
    if (glsl->reads.count == 0) return; /* the build failed before it read any */
    const wpl_glsl older = watch->read;
    watch->read = *glsl;
    *glsl = older;
}

/* A file's time is coarse, so it vouches for the contents only once it lies well in the past. */
static bool has_changed(wpl_file_read *file) {
    const wpl_file_stamp stamp = wpl_stamp_file(file->path);
    if (file->stamp.is_old && stamp.size == file->stamp.size &&
        stamp.modified == file->stamp.modified && stamp.identity == file->stamp.identity)
        return false;
    wpl_text text = {0};
    const bool same = wpl_digests_equal(file->contents, wpl_read_file(file->path, &text, NULL));
    free(text.items);
    if (same) file->stamp = stamp;
    return !same;
}

static wpl_result reload(wpl_kernel *kernel) {
    struct wpl_watch *watch = kernel->watch;
    wpl_lock_acquire(&watch->lock);
    bool changed = false;
    for (size_t i = 0; i < watch->read.reads.count && !changed; i++)
        changed = has_changed(&watch->read.reads.items[i]);
    const wpl_result result = changed ? wpl_kernel_add_program(kernel, &watch->desc) : WPL_PENDING;
    wpl_lock_release(&watch->lock);
    return result;
}

wpl_result wpl_kernel_reload(wpl_kernel *kernel) {
    if (!kernel) return wpl_fail_null("kernel");
    if (kernel->watch) return reload(kernel);
    return wpl_fail(WPL_ERROR_ARGUMENT, "%s: only a kernel made with `watch` can be reloaded",
                    kernel->object.label);
}

static wpl_listener listener_of(const wpl_kernel *kernel) {
    return wpl_listener_of(kernel->object.device, &kernel->watch->desc);
}

void wpl_kernel_refresh(wpl_kernel *kernel) {
    if (reload(kernel) > WPL_PENDING)
        wpl_tell(listener_of(kernel), "%s\n(the earlier code of %s goes on running)",
                 wpl_last_error(), kernel->object.label);
}

void wpl_watch_passed_over(wpl_kernel *kernel, const wpl_program *program) {
    struct wpl_watch *watch = kernel->watch;
    wpl_lock_acquire(&watch->lock);
    const bool is_news = watch->passed_over != program;
    watch->passed_over = program;
    wpl_lock_release(&watch->lock);
    if (is_news)
        wpl_tell(listener_of(kernel),
                 "%s: %s\n(its new code does not suit this launch, so the "
                 "earlier code goes on running)",
                 kernel->object.label, wpl_last_error());
}
