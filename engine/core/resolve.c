/* Names are looked up at every launch: one probe of a hash table, then a walk for any path. */
#include "resolve.h"

#include <stdio.h>
#include <stdlib.h>

enum { REMEMBERED_ARGUMENTS = 16 };

struct wpl_names {
    _Atomic(const wpl_name *) last_at[REMEMBERED_ARGUMENTS];
    const wpl_name *all;
    size_t count;
    const char *choices;
    uint32_t mask;
    wpl_name *slots[];
};

/* The slot of the name that `text` starts with, up to its end or `stop`. Sets `rest` to there. */
static inline uint32_t find_slot(const struct wpl_names *names, const char *text, char stop,
                                 const char **rest) {
    uint32_t hash = 0;
    size_t length = 0;
    while (text[length] && text[length] != '.' && text[length] != stop)
        hash = hash * 31 + (uint8_t)text[length++];
    *rest = text + length;
    for (uint32_t slot = hash * 0x9e3779b1u >> 8;; slot++) {
        const wpl_name *name = names->slots[slot & names->mask];
        if (!name) return slot & names->mask;
        size_t same = 0;
        while (same < length && name->text[same] == text[same]) same++;
        if (same == length && !name->text[length]) return slot & names->mask;
    }
}

static wpl_name *find(const struct wpl_names *names, const char *text, char stop,
                      const char **rest) {
    return names->slots[find_slot(names, text, stop, rest)];
}

static bool same_target(const wpl_name *a, const wpl_name *b) {
    return a->target.parameter == b->target.parameter &&
           (a->target.offset == b->target.offset || (a->whole && b->whole));
}

static void insert(struct wpl_names *names, wpl_name *name) {
    const char *rest;
    wpl_name **slot = &names->slots[find_slot(names, name->text, '.', &rest)];
    if (*rest) return; /* other compilers write names such as "type.Params", which read as paths */
    if (!*slot || (*slot)->rank < name->rank)
        *slot = name;
    else if ((*slot)->rank == name->rank && !same_target(*slot, name))
        (*slot)->ambiguous = true;
}

static bool resolves(const struct wpl_names *names, const wpl_name *name) {
    const char *rest;
    const wpl_name *found = find(names, name->text, '.', &rest);
    return found == name && !found->ambiguous;
}

static bool reads_better(const wpl_name *a, const wpl_name *b) {
    if ((a->rank == WPL_NAME_NUMBER) != (b->rank == WPL_NAME_NUMBER)) return a->rank > b->rank;
    if (a->rank == WPL_NAME_NUMBER) return false;
    const size_t a_length = strlen(a->text), b_length = strlen(b->text);
    return a_length < b_length || (a_length == b_length && a->rank > b->rank);
}

static const char *best_name(const struct wpl_names *names, const wpl_parameter *parameter) {
    const wpl_name *best = NULL;
    for (const wpl_name *name = names->all; name < names->all + names->count; name++)
        if (name->target.parameter == parameter && name->whole && resolves(names, name) &&
            (!best || reads_better(name, best)))
            best = name;
    return best ? best->text : "?";
}

static bool holds_values(const wpl_parameter *parameter) {
    return parameter->kind == WPL_PARAMETER_UNIFORM_BUFFER ||
           parameter->kind == WPL_PARAMETER_PUSH_BLOCK;
}

void wpl_name_member(const wpl_program *program, const wpl_parameter *block,
                     const wpl_layout *member, char *buffer, size_t size) {
    const char *rest;
    const wpl_name *name = find(program->names, member->name, '.', &rest);
    if (block->layout->member_count == 1)
        snprintf(buffer, size, "%s", block->name);
    else if (name && !name->ambiguous && name->target.parameter == block && !name->whole)
        snprintf(buffer, size, "%s", member->name);
    else
        snprintf(buffer, size, "%s.%s", block->name, member->name);
}

static wpl_result list_choices(const wpl_program *program, wpl_text *list) {
    for (uint32_t i = 0; i < program->info.parameter_count; i++) {
        const wpl_parameter *parameter = &program->info.parameters[i];
        if (program->debug && strcmp(parameter->name, "wpl_debug") == 0) continue;
        const uint32_t count = holds_values(parameter) ? parameter->layout->member_count : 1;
        for (uint32_t member = 0; member < count; member++) {
            char name[256];
            if (holds_values(parameter))
                wpl_name_member(program, parameter, &parameter->layout->members[member], name,
                                sizeof name);
            WPL_TRY(wpl_text_print(list, "%s%s", list->count ? ", " : "",
                                   holds_values(parameter) ? name : parameter->name));
        }
    }
    return list->count ? WPL_OK : wpl_text_print(list, "none");
}

const char *wpl_list_choices(const wpl_program *program) { return program->names->choices; }

wpl_result wpl_index_names(wpl_program *program, wpl_parameter *parameters,
                           const wpl_name_list *list) {
    uint32_t slots = 4;
    while (slots < 4 * list->count) slots *= 2;
    wpl_name *all = wpl_heap_allocate(&program->heap, list->count * sizeof *all);
    struct wpl_names *names =
        wpl_heap_allocate(&program->heap, sizeof *names + slots * sizeof(wpl_name *));
    if (!all || !names) return WPL_ERROR_MEMORY;
    names->all = all;
    names->count = list->count;
    names->mask = slots - 1;
    program->names = names;
    for (size_t i = 0; i < list->count; i++) {
        all[i] = list->items[i];
        insert(names, &all[i]);
    }
    for (uint32_t i = 0; i < program->info.parameter_count; i++)
        parameters[i].name = best_name(names, &parameters[i]);

    wpl_text choices = {0};
    if (list_choices(program, &choices) == WPL_OK)
        names->choices = wpl_heap_print(&program->heap, "%s", choices.items);
    free(choices.items);
    return names->choices ? WPL_OK : WPL_ERROR_MEMORY;
}

static wpl_result fail_ambiguous(const wpl_program *program, const wpl_name *found) {
    const struct wpl_names *names = program->names;
    wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is ambiguous; say", found->text);
    const char *separator = "";
    for (const wpl_name *name = names->all; name < names->all + names->count; name++) {
        if (name->rank != found->rank || strcmp(name->text, found->text) != 0) continue;
        wpl_fail(WPL_ERROR_ARGUMENT, "%s%s '%s%s%s'", wpl_last_error(), separator,
                 name->target.parameter->name, name->whole ? "" : ".",
                 name->whole ? "" : name->text);
        separator = " or";
    }
    return WPL_ERROR_ARGUMENT;
}

static wpl_result fail_inside_buffer(const char *name, const wpl_parameter *buffer) {
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "'%s' is a part of the buffer '%s', which can only be given whole", name,
                    buffer->name);
}

static wpl_result enter_element(const char *name, const char **path, wpl_target *target) {
    const wpl_layout *array = target->layout;
    const int before = (int)(*path - name);
    const char *digit = *path + 1;
    uint64_t index = 0;
    while (*digit >= '0' && *digit <= '9' && index <= UINT32_MAX)
        index = index * 10 + (uint64_t)(*digit++ - '0');
    if (!array->element)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s': '%.*s' is not an array", name, before, name);
    if (digit == *path + 1 || *digit != ']' || index >= array->length)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s': the index of '%.*s' must be from 0 to %u", name,
                        before, name, array->length - 1);
    target->layout = array->element;
    target->offset += (uint32_t)index * array->stride;
    *path = digit + 1;
    return WPL_OK;
}

static wpl_result enter_member(const char *name, const char **path, wpl_target *target) {
    const wpl_layout *whole = target->layout;
    const char *wanted = *path + 1;
    const size_t length = strcspn(wanted, ".[");
    for (uint32_t i = 0; **path == '.' && i < whole->member_count; i++) {
        const wpl_layout *member = &whole->members[i];
        if (strncmp(member->name, wanted, length) != 0 || member->name[length]) continue;
        target->layout = member;
        target->offset += member->offset;
        *path = wanted + length;
        return WPL_OK;
    }
    wpl_fail(WPL_ERROR_ARGUMENT, "there is no '%s'; '%.*s' has %s", name, (int)(*path - name), name,
             whole->member_count ? "the members "
             : whole->element    ? "elements, such as [0]"
                                 : "no members");
    for (uint32_t i = 0; i < whole->member_count; i++)
        wpl_fail(WPL_ERROR_ARGUMENT, "%s%s%s", wpl_last_error(), i ? ", " : "",
                 whole->members[i].name);
    return WPL_ERROR_ARGUMENT;
}

static wpl_result follow_path(const char *name, const char *path, wpl_target *target) {
    const wpl_parameter *parameter = target->parameter;
    if (!target->layout)
        return wpl_fail(WPL_ERROR_ARGUMENT, "there is no '%s'; '%s' has no parts", name,
                        parameter->name);
    const wpl_target whole = *target;
    if (parameter->kind != WPL_PARAMETER_STORAGE_BUFFER) {
        while (*path)
            WPL_TRY(*path == '[' ? enter_element(name, &path, target)
                                 : enter_member(name, &path, target));
        return WPL_OK;
    }
    if (*path == '.') WPL_TRY(enter_member(name, &path, target));
    *target = whole;
    return *path || whole.layout->member_count != 1 ? fail_inside_buffer(name, parameter) : WPL_OK;
}

wpl_result wpl_resolve(const wpl_program *program, const char *name, wpl_target *target) {
    if (!name) return wpl_fail(WPL_ERROR_ARGUMENT, "an argument's name is NULL");
    /* An element of an array of bindings is a name of its own; other brackets start a path. */
    const char *path;
    const wpl_name *found = find(program->names, name, '.', &path);
    if (!found) found = find(program->names, name, '[', &path);
    if (!found)
        return wpl_fail(WPL_ERROR_ARGUMENT, "there is no '%s'; the choices are: %s", name,
                        program->names->choices);
    if (found->ambiguous) return fail_ambiguous(program, found);
    if (found->rank == WPL_NAME_INSIDE_BUFFER)
        return fail_inside_buffer(name, found->target.parameter);
    *target = found->target;
    return *path ? follow_path(name, path, target) : WPL_OK;
}

wpl_result wpl_resolve_argument(const wpl_program *program, size_t position, const char *name,
                                wpl_target *target) {
    _Atomic(const wpl_name *) *last = &program->names->last_at[position % REMEMBERED_ARGUMENTS];
    const wpl_name *guess = atomic_load_explicit(last, memory_order_relaxed);
    if (guess && name && strcmp(guess->text, name) == 0) {
        *target = guess->target;
        return WPL_OK;
    }
    WPL_TRY(wpl_resolve(program, name, target));
    const char *path;
    guess = find(program->names, name, '.', &path);
    if (!*path) atomic_store_explicit(last, guess, memory_order_relaxed);
    return WPL_OK;
}
