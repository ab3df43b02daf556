/* The names that a kernel's parameters answer to. */
#ifndef WPL_RESOLVE_H
#define WPL_RESOLVE_H

#include "kernel.h"

/* Where two things share a name, the higher rank gets it; between equals it is ambiguous. */
typedef enum wpl_name_rank {
    WPL_NAME_INSIDE_BUFFER, /* one of several members of a storage buffer: known, but no argument */
    WPL_NAME_NUMBER,        /* "0:3", "#2", or made up for what has no name */
    WPL_NAME_MEMBER,        /* of a block that has an instance name */
    WPL_NAME_BLOCK,
    WPL_NAME_GLOBAL /* as the GLSL itself calls it */
} wpl_name_rank;

typedef struct wpl_name {
    const char *text;
    wpl_name_rank rank;
    bool whole; /* it stands for the whole parameter */
    bool ambiguous;
    wpl_target target;
} wpl_name;

typedef WPL_ARRAY(wpl_name) wpl_name_list;

/* Builds program->names, and gives each of `parameters` its name. */
wpl_result wpl_index_names(wpl_program *program, wpl_parameter *parameters,
                           const wpl_name_list *list);

/* wpl_resolve for a launch, which nearly always has the names that the last one had, in order. */
wpl_result wpl_resolve_argument(const wpl_program *program, size_t position, const char *name,
                                wpl_target *target);

/* The shortest name of a member of a uniform or push block, in `buffer`. */
void wpl_name_member(const wpl_program *program, const wpl_parameter *block,
                     const wpl_layout *member, char *buffer, size_t size);

/* "x, y, a, n": all that a launch or a description can give. */
const char *wpl_list_choices(const wpl_program *program);

#endif
