/* Where an #include looks: the texts in memory, then beside the includer, then in include_dirs. */
#include "source.h"

#include <errno.h>

static const wpl_include library[] = {
#define TEXT(name, text) {name, text},
#include "glsl_library.texts"
#undef TEXT
    {"", ""}};

static bool is_separator(char c) { return c == '/' || c == '\\'; }

static int folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !is_separator(path[length - 1])) length--;
    return (int)length;
}

/* Texts in memory have no file system to resolve their "./" and "../". */
static char *text_beside(wpl_heap *heap, const char *includer, const char *name) {
    int kept = folder_length(includer);
    while (strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0) {
        if (name[1] == '.' && kept > 0)
            for (kept--; kept > 0 && !is_separator(includer[kept - 1]);) kept--;
        name = strchr(name, '/') + 1;
    }
    return wpl_heap_print(heap, "%.*s%s", kept, includer, name);
}

static bool find_among(const wpl_include *texts, size_t count, const char *name,
                       wpl_found_text *found) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(texts[i].name, name) != 0) continue;
        *found = (wpl_found_text){texts[i].name, texts[i].text, strlen(texts[i].text), false, {0}};
        return true;
    }
    return false;
}

static bool find_text(const wpl_kernel_desc *desc, const char *name, wpl_found_text *found) {
    return find_among(desc->includes, desc->include_count, name, found) ||
           find_among(library, WPL_COUNT(library) - 1, name, found);
}

/* Sets neither `found` nor `problem` where there is no such file. */
static wpl_result try_file(wpl_glsl *glsl, const char *path, wpl_found_text *found,
                           const char **problem) {
    int error;
    WPL_TRY(wpl_glsl_read(glsl, path, &found->storage, &error));
    if (error == ENOENT || error == ENOTDIR || error == EISDIR) return WPL_OK;
    if (error) {
        *problem = wpl_heap_print(&glsl->heap, "cannot read '%s': %s", path, strerror(error));
        return *problem ? WPL_OK : WPL_ERROR_MEMORY;
    }
    *found =
        (wpl_found_text){path, found->storage.items, found->storage.count, true, found->storage};
    return WPL_OK;
}

wpl_result wpl_find_include(const wpl_kernel_desc *desc, const wpl_found_text *from,
                            const char *name, bool quoted, wpl_glsl *glsl, wpl_found_text *found,
                            const char **problem) {
    wpl_heap *heap = &glsl->heap;
    if (quoted && !from->is_file) {
        const char *beside = text_beside(heap, from->name, name);
        if (!beside) return WPL_ERROR_MEMORY;
        if (find_text(desc, beside, found)) return WPL_OK;
    }
    if (find_text(desc, name, found)) return WPL_OK;

    const bool absolute = is_separator(name[0]) || (name[0] && name[1] == ':');
    const int beside = absolute || !from->is_file ? 0 : folder_length(from->name);
    if (quoted || absolute)
        WPL_TRY(try_file(glsl, wpl_heap_print(heap, "%.*s%s", beside, from->name, name), found,
                         problem));
    for (const char *const *dir = desc->include_dirs; dir && *dir; dir++)
        if (!found->text && !*problem)
            WPL_TRY(try_file(glsl, wpl_heap_print(heap, "%s/%s", **dir ? *dir : ".", name), found,
                             problem));
    if (found->text || *problem) return WPL_OK;
    *problem = wpl_heap_print(heap,
                              "cannot find the include '%s' %s; add its folder to "
                              "include_dirs (-I)",
                              name,
                              quoted ? "beside this file or in the include folders"
                                     : "in Warpline's library or the include folders");
    return *problem ? WPL_OK : WPL_ERROR_MEMORY;
}
