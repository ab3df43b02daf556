#include "repack.h"

#include <stdlib.h>

typedef struct place {
    uint64_t block, array;
} place;

/* `count` copies of `size` bytes. */
typedef struct repack_run {
    place start, stride;
    uint64_t size, count;
    bool is_bool; /* one byte in the array, four in the block */
} run;

static wpl_result add_run(repack_plan *plan, run added) {
    if (plan->count == plan->capacity) {
        run *grown = realloc(plan->runs, (2 * plan->capacity + 8) * sizeof *grown);
        if (!grown) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
        plan->runs = grown;
        plan->capacity = 2 * plan->capacity + 8;
    }
    plan->runs[plan->count++] = added;
    return WPL_OK;
}

static place moved(place start, place stride, uint64_t steps) {
    return (place){start.block + steps * stride.block, start.array + steps * stride.array};
}

/* Joins what lies end to end on both sides, from run `first` on. */
static void join_runs(repack_plan *plan, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < plan->count; i++) {
        run next = plan->runs[i], *last = kept > first ? &plan->runs[kept - 1] : NULL;
        if (next.stride.block == next.size && next.stride.array == next.size)
            next = (run){.start = next.start, .size = next.size * next.count, .count = 1};
        if (last && last->count == 1 && next.count == 1 && !last->is_bool && !next.is_bool &&
            last->start.block + last->size == next.start.block &&
            last->start.array + last->size == next.start.array)
            last->size += next.size;
        else if (next.count > 0)
            plan->runs[kept++] = next;
    }
    plan->count = kept;
}

/* Turns the runs of one element into those of `length`. A run has one stride, so where it repeats
 * already, the shorter of the two repetitions is written out. */
static wpl_result repeat_runs(repack_plan *plan, size_t first, uint64_t length, place stride) {
    join_runs(plan, first);
    for (size_t i = first, end = plan->count; i < end; i++) {
        run *longer = &plan->runs[i], shorter = {.count = length, .stride = stride};
        if (longer->count <= length || length == 0) {
            shorter = *longer;
            longer->count = length;
            longer->stride = stride;
        }
        for (uint64_t copy = 1; copy < shorter.count; copy++) {
            run added = plan->runs[i];
            added.start = moved(added.start, shorter.stride, copy);
            WPL_TRY(add_run(plan, added));
        }
    }
    return WPL_OK;
}

/* An array is counted in records, or in scalars, of which a complex number has two. */
static array_dtype unit_dtype(const array_type *type) {
    return array_dtype_get_info(type->dtype)->part;
}

static uint64_t unit_size(const array_type *type) {
    return type->dtype == ARRAY_RECORD ? type->size : array_dtype_get_info(unit_dtype(type))->size;
}

static uint64_t units_of(const wpl_layout *layout, const array_type *type) {
    if (type->dtype != ARRAY_RECORD) return block_scalar_count(layout);
    return layout->element ? layout->length * units_of(layout->element, type) : 1;
}

static wpl_result wrong_count(const wpl_layout *layout, uint64_t wanted, uint64_t given) {
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' (%s) takes %s%llu values, and the array has %llu",
                    layout->name, block_type_text(layout).text,
                    !block_open_array(layout) ? ""
                    : layout->element         ? "a multiple of "
                                              : "at least ",
                    (unsigned long long)wanted, (unsigned long long)given);
}

static wpl_result wrong_type(const wpl_layout *layout, const array_type *type) {
    const array_dtype_info *given = array_dtype_get_info(type->dtype);
    const array_dtype_info *wanted = array_dtype_get_info(block_dtype(layout->type));
    if (type->dtype == ARRAY_RECORD)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is %s in the shader, but the array is structured",
                        layout->name, block_type_text(layout).text);
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "'%s' is %s (%s) in the shader, but the array is %s (%s); convert it with "
                    "astype('%s')",
                    layout->name, block_type_text(layout).text, wanted->name, given->numpy_name,
                    given->name, wanted->numpy_name);
}

static wpl_result plan_units(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                             uint64_t count, place at);
static wpl_result plan_shaped(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                              const array_shape *shape, place at);

static wpl_result plan_numbers(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                               uint64_t count, place at) {
    const bool is_bool = type->dtype == ARRAY_BOOL; /* SPIR-V stores a bool as a uint */
    if (block_dtype(layout->type) != (is_bool ? ARRAY_U32 : unit_dtype(type)))
        return wrong_type(layout, type);
    if (count != block_scalar_count(layout))
        return wrong_count(layout, block_scalar_count(layout), count);
    const uint64_t size = wpl_type_size(layout->type), unit = unit_size(type);
    const place next_row = {layout->row_major ? layout->matrix_stride : size, unit};
    const place next_column = {layout->row_major ? size : layout->matrix_stride,
                               layout->rows * unit};
    for (uint32_t column = 0; column < layout->columns; column++)
        WPL_TRY(add_run(
            plan, (run){moved(at, next_column, column), next_row, unit, layout->rows, is_bool}));
    return WPL_OK;
}

static wpl_result plan_elements(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                                uint64_t count, place at) {
    const uint64_t each = units_of(layout->element, type);
    const size_t first = plan->count;
    WPL_TRY(plan_units(plan, layout->element, type, each, at));
    const uint64_t length = layout->length || each == 0 ? layout->length : count / each;
    if (count != length * each)
        return wrong_count(layout, layout->length ? length * each : each, count);
    if (layout->length == 0) plan->block_size = at.block + length * layout->stride;
    return repeat_runs(plan, first, length, (place){layout->stride, each * unit_size(type)});
}

/* Scalars of one type fill a struct's members in order. */
static wpl_result plan_row(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                           uint64_t count, place at) {
    const uint64_t fixed = block_scalar_count(layout), rest = count > fixed ? count - fixed : 0;
    for (uint32_t i = 0; i < layout->member_count; i++) {
        const wpl_layout *member = &layout->members[i];
        const uint64_t taken = block_open_array(member) ? rest : block_scalar_count(member);
        if (i > 0 && member->type != member[-1].type && member->type != WPL_STRUCT &&
            member[-1].type != WPL_STRUCT)
            return wpl_fail(WPL_ERROR_ARGUMENT,
                            "'%s' mixes types ('%s' is %s, '%s' is %s), so it "
                            "takes a structured array with its members as fields",
                            layout->name, member[-1].name, wpl_type_name(member[-1].type),
                            member->name, wpl_type_name(member->type));
        WPL_TRY(
            plan_units(plan, member, type, taken, (place){at.block + member->offset, at.array}));
        at.array += taken * unit_size(type);
    }
    const bool fits = count == fixed || (count > fixed && block_open_array(layout));
    return fits ? WPL_OK : wrong_count(layout, fixed, count);
}

static const array_field *find_field(const array_type *type, const char *name) {
    for (size_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0) return &type->fields[i];
    return NULL;
}

static bool is_padding(const char *name) {
    const char *rest = name + strspn(name, "_");
    if (strncmp(rest, "pad", 3) != 0) return false;
    rest += strncmp(rest, "padding", 7) == 0 ? 7 : 3;
    return rest[strspn(rest, "0123456789_")] == '\0';
}

static wpl_result missing_field(const wpl_layout *member, const array_type *type) {
    wpl_fail(WPL_ERROR_ARGUMENT, "the array has no field '%s' (%s); its fields are:", member->name,
             block_type_text(member).text);
    for (size_t i = 0; i < type->field_count; i++)
        wpl_fail(WPL_ERROR_ARGUMENT, "%s %s", wpl_last_error(), type->fields[i].name);
    return WPL_ERROR_ARGUMENT;
}

static wpl_result plan_record(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                              uint64_t count, place at) {
    for (uint32_t i = 0; i < layout->member_count; i++) {
        const wpl_layout *member = &layout->members[i];
        const array_field *field = find_field(type, member->name);
        if (!field && is_padding(member->name)) continue;
        if (!field) return missing_field(member, type);
        WPL_TRY(plan_shaped(plan, member, &field->type, &field->shape,
                            (place){at.block + member->offset, at.array + field->offset}));
    }
    return count == 1 ? WPL_OK : wrong_count(layout, 1, count);
}

static wpl_result plan_units(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                             uint64_t count, place at) {
    if (layout->element) return plan_elements(plan, layout, type, count, at);
    if (layout->type != WPL_STRUCT) return plan_numbers(plan, layout, type, count, at);
    return (type->dtype == ARRAY_RECORD ? plan_record : plan_row)(plan, layout, type, count, at);
}

/* A shape such as (N, 4) for vec3[] may hold a whole number of elements, and is still a mistake. */
static wpl_result check_shape(const wpl_layout *layout, const array_type *type,
                              const array_shape *shape) {
    const uint64_t each = block_scalar_count(layout->element);
    uint64_t row = type->size / unit_size(type);
    if (each % row != 0)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' is %s in the shader, but the array is %s; "
                        "declare a vec2 for each complex number",
                        layout->name, block_type_text(layout).text,
                        array_dtype_get_info(type->dtype)->numpy_name);
    if (shape->rank < 2 || each == row) return WPL_OK;
    /* Kernels load the rows of a matrix two or four at a time. */
    const bool vectorized = layout->element->columns == 1 && layout->element->rows % 2 == 0;
    if (vectorized && row * shape->size[shape->rank - 1] % each == 0) return WPL_OK;
    for (uint32_t axis = shape->rank; axis-- > 0;)
        if ((row *= shape->size[axis]) == each) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "'%s' is %s, so it takes an array of shape (N, %llu), not %s", layout->name,
                    block_type_text(layout).text, (unsigned long long)each,
                    array_shape_text(shape).text);
}

static wpl_result plan_shaped(repack_plan *plan, const wpl_layout *layout, const array_type *type,
                              const array_shape *shape, place at) {
    const bool is_record = type->dtype == ARRAY_RECORD;
    const uint64_t units_in_item = is_record ? 1 : type->size / unit_size(type);
    if (layout->element && !is_record) {
        const size_t planned = plan->count; /* a wrong type is the first thing to say */
        WPL_TRY(plan_units(plan, layout->element, type, block_scalar_count(layout->element), at));
        plan->count = planned;
        WPL_TRY(check_shape(layout, type, shape));
    }
    return plan_units(plan, layout, type, array_shape_count(shape) * units_in_item, at);
}

wpl_result repack_make_plan(const wpl_layout *block, const array *values, repack_plan *plan) {
    *plan = (repack_plan){0};
    /* A block of one member stands for that member, unless the array is a record of it. */
    const wpl_layout *layout = block_contents(block);
    if (values->count == 1 && values->type.field_count == 1 &&
        find_field(&values->type, layout->name) && layout->type != WPL_STRUCT)
        layout = block;
    const place start = {layout == block ? 0 : layout->offset, 0};
    WPL_TRY(plan_shaped(plan, layout, &values->type, &values->shape, start));
    join_runs(plan, 0);
    if (plan->block_size < block->size) plan->block_size = block->size;
    return WPL_OK;
}

void repack_free(repack_plan *plan) {
    free(plan->runs);
    *plan = (repack_plan){0};
}

bool repack_is_needless(const repack_plan *plan, const array *values) {
    return plan->count == 1 && plan->runs->count == 1 && plan->runs->size == plan->block_size &&
           plan->block_size == array_size(values);
}

void repack_to_block(const repack_plan *plan, const array *values, void *block) {
    for (size_t r = 0; r < plan->count; r++) {
        const run *copies = &plan->runs[r];
        for (uint64_t i = 0; i < copies->count; i++) {
            const place at = moved(copies->start, copies->stride, i);
            memcpy((char *)block + at.block, (const char *)values->data + at.array,
                   (size_t)copies->size);
        }
    }
}

wpl_result repack_to_array(const repack_plan *plan, const void *block, array *values) {
    for (size_t r = 0; r < plan->count; r++) {
        const run *copies = &plan->runs[r];
        for (uint64_t i = 0; i < copies->count; i++) {
            const place at = moved(copies->start, copies->stride, i);
            const char *from = (const char *)block + at.block;
            if (copies->is_bool && array_get(ARRAY_U32, from, 0) > 1)
                return wpl_fail(WPL_ERROR_ARGUMENT,
                                "the kernel stored %.0f where the array has a "
                                "bool; make that uint32",
                                array_get(ARRAY_U32, from, 0));
            memcpy((char *)values->data + at.array, from, (size_t)copies->size);
        }
    }
    return WPL_OK;
}
