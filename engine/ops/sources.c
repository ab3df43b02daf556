#include "sources.h"

#include <warpline/warpline.h>

static const wpl_include sources[] = {
#define TEXT(path, text) {path, text},
#include "glsl_operations.texts"
#undef TEXT
};

const char *wpl_operation_source(const char *path) {
    for (size_t i = 0; i < WPL_COUNT(sources); i++)
        if (strcmp(sources[i].name, path) == 0) return sources[i].text;
    return NULL;
}
