/* Writes a caller's numbers into a block, as the kernel lays them out. */
#include "kernel.h"
#include "layout.h"

static bool suits(wpl_type given, wpl_type wanted) {
    /* SPIR-V stores a block's bools as unsigned integers. */
    return given == wanted || (given == WPL_BOOL && wanted == WPL_U32) ||
           (given == WPL_U64 && wanted == WPL_ADDRESS);
}

/* Counts the scalars of a layout, and finds one that a value of `type` does not suit. */
static uint64_t count_scalars(const wpl_layout *layout, wpl_type type, const wpl_layout **misfit) {
    if (layout->element) return layout->length * count_scalars(layout->element, type, misfit);
    uint64_t count = (uint64_t)layout->rows * layout->columns;
    if (layout->type != WPL_STRUCT && !suits(type, layout->type)) *misfit = layout;
    for (uint32_t i = 0; i < layout->member_count; i++)
        count += count_scalars(&layout->members[i], type, misfit);
    return count;
}

/* Returns the end of what it took from `packed`. */
static const uint8_t *spread(const wpl_layout *layout, const uint8_t *packed, uint8_t *to) {
    const uint32_t size = wpl_type_size(layout->type);
    for (size_t i = 0; i < layout->length; i++)
        packed = spread(layout->element, packed, to + i * layout->stride);
    for (uint32_t i = 0; i < layout->member_count; i++)
        packed = spread(&layout->members[i], packed, to + layout->members[i].offset);
    for (uint32_t column = 0; column < layout->columns; column++)
        for (uint32_t row = 0; row < layout->rows; row++, packed += size)
            memcpy(to + wpl_layout_scalar_offset(layout, column, row), packed, size);
    return packed;
}

static wpl_result store_scalars(const wpl_layout *layout, const wpl_arg *arg, const void *values,
                                size_t count, uint8_t *to) {
    const wpl_layout *misfit = NULL;
    const uint64_t wanted = count_scalars(layout, arg->type, &misfit);
    if (misfit && layout->type == WPL_STRUCT && wanted > 1)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' was given as %s, but its member '%s' is %s; give its members one by "
                        "one, or all with wpl_bytes",
                        arg->name, wpl_type_name(arg->type), misfit->name,
                        wpl_type_name(misfit->type));
    if (misfit)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is %s in the kernel, but was given as %s",
                        arg->name, wpl_type_name(misfit->type), wpl_type_name(arg->type));
    if (count != wanted)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' takes %llu value%s, but was given %zu", arg->name,
                        (unsigned long long)wanted, wanted == 1 ? "" : "s", count);
    spread(layout, values, to);
    return WPL_OK;
}

static wpl_result store_bytes(const wpl_layout *layout, const wpl_arg *arg, uint8_t *to) {
    enum { STRUCT_ALIGNMENT = 16 }; /* the caller's struct may be padded out to this */
    const size_t size = arg->as.array.count, extent = wpl_layout_extent(layout);
    const bool padded = layout->type == WPL_STRUCT || layout->rows == 3;
    if (size < extent || size > wpl_align_up(layout->size, padded ? STRUCT_ALIGNMENT : 1))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' is %u bytes in the kernel, but was given %zu; `warpline inspect` "
                        "shows its layout",
                        arg->name, layout->size, size);
    memcpy(to, arg->as.array.data, extent);
    return WPL_OK;
}

wpl_result wpl_store_value(const wpl_target *target, const wpl_arg *arg, uint8_t *block) {
    const wpl_layout *layout = target->layout;
    uint8_t *to = block + target->offset;
    if (arg->kind == WPL_ARG_SCALAR) return store_scalars(layout, arg, arg->as.scalar, 1, to);
    if (arg->kind != WPL_ARG_VALUES && arg->kind != WPL_ARG_BYTES)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' is a value; give it with wpl_f32, wpl_values, wpl_bytes or the like",
                        arg->name);
    if (!arg->as.array.data)
        return wpl_fail(WPL_ERROR_ARGUMENT, "the data of '%s' is NULL", arg->name);
    if (arg->kind == WPL_ARG_BYTES) return store_bytes(layout, arg, to);
    return store_scalars(layout, arg, arg->as.array.data, arg->as.array.count, to);
}

const wpl_arg *wpl_copy_arguments(wpl_heap *heap, const wpl_arg *args, size_t count) {
    wpl_arg *copy = wpl_heap_allocate(heap, count * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        if (args[i].kind == WPL_ARG_NONE) continue;
        copy[i] = args[i];
        copy[i].name = wpl_heap_copy_text(heap, args[i].name);
        if (args[i].kind < WPL_ARG_VALUES || !args[i].as.array.data) continue;
        const size_t size = args[i].as.array.count * wpl_type_size(args[i].type);
        void *data = wpl_heap_allocate(heap, size);
        copy[i].as.array.data = data ? memcpy(data, args[i].as.array.data, size) : NULL;
    }
    return copy;
}
