/* The life of Warpline as a guest in a Vulkan renderer, which the Vulkan examples share. */
#ifndef EXAMPLES_VULKAN_GUEST_H
#define EXAMPLES_VULKAN_GUEST_H

#include "example.h"
#include "viewer/renderer.h"

typedef struct guest {
    example_options options;
    renderer *renderer;
    wpl_device *gpu; /* on the renderer's device; closing it frees all that was made from it */
} guest;

typedef struct guest_scene {
    const char *title;
    uint32_t default_count;
    float background[3];
    wpl_result (*create)(const guest *app, void *scene);
    void (*compute)(const guest *app, void *scene, wpl_stream *stream); /* before the pass */
    void (*draw)(const guest *app, void *scene);                        /* inside it */
} guest_scene;

/* Returns the exit status. */
int guest_main(int argc, const char **argv, const guest_scene *calls, void *scene);

#endif
