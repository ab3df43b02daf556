#include "workloads/workload.h"

const char *const backend_names[BACKEND_COUNT] = {"cpu", "legacy", "control", "vulkan"};

#define MODULE(name) extern const workload_spec name##_workload;
#include "workloads.list"
#undef MODULE

static const workload_spec *const workloads[] = {
#define MODULE(name) &name##_workload,
#include "workloads.list"
#undef MODULE
};

static const wpl_include shaders[] = {
#define TEXT(path, text) {path, text},
#include "workload_shaders.texts"
#undef TEXT
};

size_t workload_count(void) { return WPL_COUNT(workloads); }

const workload_spec *workload_at(size_t place) {
    for (size_t i = 0; i < WPL_COUNT(workloads); i++) {
        size_t earlier = 0;
        for (size_t j = 0; j < WPL_COUNT(workloads); j++)
            earlier += workloads[j]->place < workloads[i]->place;
        if (earlier == place) return workloads[i];
    }
    return NULL;
}

const workload_spec *workload_named(const char *name) {
    for (size_t i = 0; i < WPL_COUNT(workloads); i++)
        if (strcmp(workloads[i]->name, name) == 0) return workloads[i];
    return NULL;
}

const char *workload_shader(const char *path) {
    for (size_t i = 0; i < WPL_COUNT(shaders); i++)
        if (strcmp(shaders[i].name, path) == 0) return shaders[i].text;
    return NULL;
}
