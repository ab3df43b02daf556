#include "layout.h"

#include "error.h"

enum { MAX_PARTS = 1 << 16, MAX_DEPTH = 64 };

typedef struct builder {
    const wpl_spirv *module;
    spvc_compiler compiler;
    wpl_heap *heap;
    const char *block;
    uint32_t parts, depth;
} builder;

static wpl_result describe(builder *build, uint32_t id, wpl_layout *layout);

static wpl_result set_size(const builder *build, wpl_layout *layout, uint64_t size) {
    if (size > UINT32_MAX)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "block '%s' declares 4 GiB or more; leave the length of "
                        "its last array open, as in data[]",
                        build->block);
    layout->size = WPL_MAX(layout->size, (uint32_t)size);
    return WPL_OK;
}

/* A specialization constant can lengthen an array, but moves nothing that comes after it. */
static wpl_result outgrown(const builder *build, const char *name) {
    return wpl_fail(
        WPL_ERROR_ARGUMENT,
        "with these constants, '%s' in block '%s' runs into what follows it, whose "
        "place was fixed at compilation; make it the last member, or size it by a define",
        name, build->block);
}

static wpl_result describe_array(builder *build, uint32_t id, spvc_type type, wpl_layout *layout) {
    wpl_layout *element = wpl_heap_allocate(build->heap, sizeof *element);
    if (!element) return WPL_ERROR_MEMORY;
    /* What a member says of matrices holds for those in its arrays. */
    *element = (wpl_layout){.name = layout->name,
                            .matrix_stride = layout->matrix_stride,
                            .row_major = layout->row_major};
    WPL_TRY(describe(build, wpl_spirv_find(build->module, id)[2], element));
    *layout = (wpl_layout){
        .name = layout->name,
        .type = element->type,
        .offset = layout->offset,
        .element = element,
        .length = spvc_type_get_array_dimension(type, spvc_type_get_num_array_dimensions(type) - 1),
        .stride = spvc_compiler_get_decoration(build->compiler, id, SpvDecorationArrayStride)};
    if (wpl_layout_extent(element) > layout->stride) return outgrown(build, layout->name);
    return set_size(build, layout, (uint64_t)layout->length * layout->stride);
}

static wpl_result describe_struct(builder *build, uint32_t id, spvc_type type, wpl_layout *layout) {
    spvc_compiler compiler = build->compiler;
    const uint32_t count = spvc_type_get_num_member_types(type);
    wpl_layout *members = wpl_heap_allocate(build->heap, count * sizeof *members);
    if (!members) return WPL_ERROR_MEMORY;
    layout->members = members;
    layout->member_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = spvc_compiler_get_member_name(compiler, id, i);
        wpl_layout *member = &members[i];
        member->name =
            *name ? wpl_heap_print(build->heap, "%s", name) : wpl_heap_print(build->heap, "m%u", i);
        if (!member->name) return WPL_ERROR_MEMORY;
        member->offset = spvc_compiler_get_member_decoration(compiler, id, i, SpvDecorationOffset);
        member->row_major =
            spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationRowMajor);
        if (spvc_compiler_has_member_decoration(compiler, id, i, SpvDecorationMatrixStride))
            spvc_compiler_type_struct_member_matrix_stride(compiler, type, i,
                                                           &member->matrix_stride);
        WPL_TRY(describe(build, spvc_type_get_member_type(type, i), member));
        WPL_TRY(set_size(build, layout, (uint64_t)member->offset + member->size));
        if (i > 0 && member[-1].offset < member->offset &&
            member[-1].offset + wpl_layout_extent(&member[-1]) > member->offset)
            return outgrown(build, member[-1].name);
    }
    return WPL_OK;
}

static void describe_numbers(spvc_type type, bool is_address, wpl_layout *layout) {
    layout->type = is_address ? WPL_ADDRESS : wpl_declared_scalar(type);
    layout->rows = is_address ? 1 : spvc_type_get_vector_size(type);
    layout->columns = is_address ? 1 : spvc_type_get_columns(type);
    if (layout->columns > 1) {
        layout->size = (layout->row_major ? layout->rows : layout->columns) * layout->matrix_stride;
    } else {
        layout->size = layout->rows * wpl_type_size(layout->type);
        layout->matrix_stride = 0;
        layout->row_major = false;
    }
}

/* SPIRV-Cross flattens arrays and pointers into the type that they are of, so the module tells how
 * they nest. */
static wpl_result describe(builder *build, uint32_t id, wpl_layout *layout) {
    if (++build->parts > MAX_PARTS || build->depth >= MAX_DEPTH)
        return wpl_fail(WPL_ERROR_LIMIT, "block '%s' has more than %d members or %d levels",
                        build->block, MAX_PARTS, MAX_DEPTH);
    spvc_type type = spvc_compiler_get_type_handle(build->compiler, id);
    const SpvOp code = wpl_opcode(wpl_spirv_find(build->module, id));
    wpl_result result = WPL_OK;
    build->depth++;
    layout->type = WPL_STRUCT;
    if (code == SpvOpTypeStruct)
        result = describe_struct(build, id, type, layout);
    else if (code == SpvOpTypeArray || code == SpvOpTypeRuntimeArray)
        result = describe_array(build, id, type, layout);
    else
        describe_numbers(type, code == SpvOpTypePointer, layout);
    build->depth--;
    return result;
}

const wpl_layout *wpl_layout_reflect(const wpl_declarations *declared, uint32_t type,
                                     wpl_heap *heap) {
    const char *name = wpl_heap_print(heap, "%s", spvc_compiler_get_name(declared->compiler, type));
    wpl_layout *layout = wpl_heap_allocate(heap, sizeof *layout);
    if (!name || !layout) return NULL;
    builder build = {declared->module, declared->compiler, heap, name, 0, 0};
    layout->name = name;
    return describe(&build, type, layout) == WPL_OK ? layout : NULL;
}

uint32_t wpl_layout_extent(const wpl_layout *layout) {
    if (layout->size == 0) return 0;
    if (layout->element)
        return (layout->length - 1) * layout->stride + wpl_layout_extent(layout->element);
    if (layout->type != WPL_STRUCT)
        return wpl_layout_scalar_offset(layout, layout->columns - 1, layout->rows - 1) +
               wpl_type_size(layout->type);
    uint32_t extent = 0;
    for (uint32_t i = 0; i < layout->member_count; i++) {
        const uint32_t end = layout->members[i].offset + wpl_layout_extent(&layout->members[i]);
        extent = WPL_MAX(extent, end);
    }
    return extent;
}

/* Follows an access chain's indices as far as they are constant, and marks all below that. */
static void mark_chain(const wpl_spirv *module, const wpl_layout *layout, const uint32_t *index,
                       const uint32_t *end, uint8_t *bytes) {
    const bool fixed = index < end && module->ids[*index].known;
    const uint32_t *rest = index < end ? index + 1 : end;
    if (!layout->element && layout->type != WPL_STRUCT) {
        bytes[0] = 1; /* a vector or matrix is given whole, so its first byte stands for it */
        return;
    }
    const uint64_t count = layout->element ? layout->length : layout->member_count;
    const uint64_t first = fixed ? module->ids[*index].lanes[0] : 0;
    for (uint64_t i = first; i < count && (!fixed || i == first); i++) {
        if (layout->element)
            mark_chain(module, layout->element, rest, end, bytes + i * layout->stride);
        else
            mark_chain(module, &layout->members[i], rest, end, bytes + layout->members[i].offset);
    }
}

void wpl_layout_mark_loaded(const wpl_spirv *module, uint32_t variable, const wpl_layout *layout,
                            uint8_t *block) {
    const uint32_t *type =
        wpl_spirv_find(module, wpl_spirv_pointee(module, wpl_spirv_find(module, variable)));
    const uint32_t first_index = wpl_opcode(type) == SpvOpTypeArray ? 5 : 4;
    for (uint32_t i = module->first_function; i < module->count; i++) {
        const uint32_t *op = module->instructions[i], *end = op + wpl_word_count(op);
        const SpvOp code = wpl_opcode(op);
        if (code == SpvOpAccessChain || code == SpvOpInBoundsAccessChain) {
            if (op[3] == variable && module->ids[op[2]].use)
                mark_chain(module, layout, WPL_MIN(op + first_index, end), end, block);
        } else if (((code == SpvOpLoad || code == SpvOpCopyObject) && op[3] == variable) ||
                   (code == SpvOpCopyMemory && op[2] == variable)) {
            mark_chain(module, layout, end, end, block);
        }
    }
}
