/* Buffers, images and samplers as parameters. */
#include "layout.h"
#include "reflect.h"

#include <stdio.h>
#include <stdlib.h>

/* One variable. Several may alias a binding. */
typedef struct resource {
    uint32_t variable;
    const char *instance, *name; /* the second is for messages, and never empty */
    uint32_t length;             /* 0 unless it is an array of bindings */
    wpl_parameter parameter;
} resource;

typedef WPL_ARRAY(resource) resource_list;

static wpl_result unsupported(const resource *found, const char *what, const char *cure) {
    return wpl_fail(WPL_ERROR_UNSUPPORTED, "'%s' is %s, which the engine cannot bind; %s",
                    found->name, what, cure);
}

static wpl_result describe_format(resource *found, uint32_t declared) {
#define FORMAT(ours, theirs)                                                                       \
    { WPL_FORMAT_##ours, SpvImageFormat##theirs }
    static const struct {
        wpl_format format;
        SpvImageFormat spirv;
    } formats[] = {FORMAT(ANY, Unknown),       FORMAT(RGBA8, Rgba8),
                   FORMAT(RG8, Rg8),           FORMAT(R8, R8),
                   FORMAT(RGBA16, Rgba16),     FORMAT(RGBA8_SNORM, Rgba8Snorm),
                   FORMAT(RG16, Rg16),         FORMAT(R16, R16),
                   FORMAT(RGB10_A2, Rgb10A2),  FORMAT(RGBA16F, Rgba16f),
                   FORMAT(RG16F, Rg16f),       FORMAT(R16F, R16f),
                   FORMAT(RGBA32F, Rgba32f),   FORMAT(RG32F, Rg32f),
                   FORMAT(R32F, R32f),         FORMAT(RG32UI, Rg32ui),
                   FORMAT(RGBA32UI, Rgba32ui), FORMAT(R32UI, R32ui),
                   FORMAT(R16UI, R16ui),       FORMAT(RGBA16UI, Rgba16ui),
                   FORMAT(RGBA8UI, Rgba8ui),   FORMAT(R8UI, R8ui),
                   FORMAT(RGBA32I, Rgba32i),   FORMAT(RG32I, Rg32i),
                   FORMAT(R32I, R32i),         FORMAT(RGBA16I, Rgba16i),
                   FORMAT(RGBA8I, Rgba8i),     FORMAT(R11F_G11F_B10F, R11fG11fB10f)};
#undef FORMAT
    for (size_t i = 0; i < WPL_COUNT(formats); i++) {
        found->parameter.format = formats[i].format;
        if ((uint32_t)formats[i].spirv == declared) return WPL_OK;
    }
    return unsupported(found, "an image of a rare format", "declare one that wpl_format lists");
}

static wpl_result describe_image(spvc_compiler compiler, spvc_type type, resource *found) {
    const SpvDim dimension = spvc_type_get_image_dimension(type);
    if (dimension == SpvDimBuffer)
        return unsupported(found, "a texel buffer", "use a storage buffer");
    if (dimension == SpvDimCube) return unsupported(found, "a cube image", "use a 3D image");
    if (spvc_type_get_image_arrayed(type))
        return unsupported(found, "an arrayed image", "use a 3D image");
    if (dimension != SpvDim2D && dimension != SpvDim3D)
        return unsupported(found, "a 1D or other rare image",
                           "use a 2D image, of height 1 if need be");
    if (spvc_type_get_image_multisampled(type))
        return unsupported(found, "a multisampled image", "resolve it first");
    if (spvc_type_get_image_is_depth(type))
        return unsupported(found, "a shadow sampler", "sample a plain one and compare");
    found->parameter.dimensions = dimension == SpvDim3D ? 3 : 2;
    found->parameter.texel_type = wpl_declared_scalar(
        spvc_compiler_get_type_handle(compiler, spvc_type_get_image_sampled_type(type)));
    return describe_format(found, spvc_type_get_image_storage_format(type));
}

static wpl_result describe(wpl_reflector *reflector, const spvc_reflected_resource *declared,
                           wpl_parameter_kind kind, resource *found) {
    spvc_compiler compiler = reflector->declared.compiler;
    const char *instance = spvc_compiler_get_name(compiler, declared->id);
    const unsigned use = reflector->module->ids[declared->id].use;
    const bool writes = use & WPL_USE_WRITE && (kind == WPL_PARAMETER_STORAGE_BUFFER ||
                                                kind == WPL_PARAMETER_STORAGE_IMAGE);
    *found = (resource){declared->id, instance, *instance ? instance : declared->name, 0, {0}};
    found->parameter = (wpl_parameter){
        .kind = kind,
        .set = spvc_compiler_get_decoration(compiler, declared->id, SpvDecorationDescriptorSet),
        .binding = spvc_compiler_get_decoration(compiler, declared->id, SpvDecorationBinding),
        .reads =
            use & WPL_USE_READ || (use && !writes), /* asking for its size needs it bound too */
        .writes = writes};

    spvc_type type = spvc_compiler_get_type_handle(compiler, declared->type_id);
    const unsigned ranks = spvc_type_get_num_array_dimensions(type);
    if (ranks > 1) return unsupported(found, "an array of arrays of bindings", "flatten it");
    if (ranks == 1) found->length = spvc_type_get_array_dimension(type, 0);
    if (ranks == 1 && found->length == 0)
        return unsupported(found, "an open-ended array of bindings", "give it a length");
    if (kind == WPL_PARAMETER_SAMPLER) return WPL_OK;
    if (kind != WPL_PARAMETER_STORAGE_BUFFER && kind != WPL_PARAMETER_UNIFORM_BUFFER)
        return describe_image(compiler, type, found);
    found->parameter.layout =
        wpl_layout_reflect(&reflector->declared, declared->base_type_id, &reflector->program->heap);
    return found->parameter.layout ? WPL_OK : wpl_last_result();
}

static wpl_result collect(wpl_reflector *reflector, resource_list *resources) {
    static const spvc_resource_type kinds[] = {
        [WPL_PARAMETER_STORAGE_BUFFER] = SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
        [WPL_PARAMETER_UNIFORM_BUFFER] = SPVC_RESOURCE_TYPE_UNIFORM_BUFFER,
        [WPL_PARAMETER_STORAGE_IMAGE] = SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
        [WPL_PARAMETER_COMBINED_SAMPLER] = SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
        [WPL_PARAMETER_TEXTURE] = SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
        [WPL_PARAMETER_SAMPLER] = SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS};
    for (wpl_parameter_kind kind = 0; kind < WPL_COUNT(kinds); kind++) {
        const spvc_reflected_resource *declared;
        const size_t count = wpl_declared_resources(&reflector->declared, kinds[kind], &declared);
        WPL_TRY(WPL_RESERVE(*resources, count));
        for (size_t i = 0; i < count; i++) {
            /* A header shared with a renderer may declare what the kernel never touches. */
            const bool unused = !reflector->module->ids[declared[i].id].use;
            wpl_mute_errors(unused && kind >= WPL_PARAMETER_STORAGE_IMAGE);
            const wpl_result result =
                describe(reflector, &declared[i], kind, &resources->items[resources->count]);
            wpl_mute_errors(false);
            if (result == WPL_ERROR_UNSUPPORTED && unused) continue;
            WPL_TRY(result);
            resources->count++;
        }
    }
    return WPL_OK;
}

static bool is_used(const wpl_parameter *parameter) {
    return parameter->reads || parameter->writes;
}

/* By set and binding; among aliases, those in use first. */
static int compare_resources(const void *left, const void *right) {
    const resource *a = left, *b = right;
    const wpl_parameter *p = &a->parameter, *q = &b->parameter;
    if (p->set != q->set) return p->set < q->set ? -1 : 1;
    if (p->binding != q->binding) return p->binding < q->binding ? -1 : 1;
    if (is_used(p) != is_used(q)) return is_used(p) ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

static bool can_alias(const resource *a, const resource *b) {
    const wpl_parameter *p = &a->parameter, *q = &b->parameter;
    if (p->kind == WPL_PARAMETER_UNIFORM_BUFFER && q->layout && p->layout->size != q->layout->size)
        return false;
    return p->kind == q->kind && a->length == b->length && p->format == q->format &&
           p->dimensions == q->dimensions && p->texel_type == q->texel_type;
}

/* Adds a resource's uses and names to the parameters of its binding. */
static wpl_result merge(wpl_reflector *reflector, const resource *found, wpl_parameter *elements) {
    const bool indexed = found->length > 0;
    const wpl_layout *layout = found->parameter.layout;
    char number[32];
    snprintf(number, sizeof number, "%u:%u", elements->set, elements->binding);
    for (uint32_t i = 0; i < WPL_MAX(found->length, 1); i++) {
        wpl_parameter *element = &elements[i];
        element->reads |= found->parameter.reads;
        element->writes |= found->parameter.writes;
        wpl_name name = {.rank = WPL_NAME_NUMBER, .whole = true, .target = {element, layout, 0}};
        WPL_TRY(wpl_reflect_name(reflector, number, indexed, name));
        name.rank = WPL_NAME_GLOBAL;
        WPL_TRY(layout
                    ? wpl_reflect_block_names(reflector, found->instance, indexed, element, layout)
                    : wpl_reflect_name(reflector, found->instance, indexed, name));
    }
    return WPL_OK;
}

static wpl_result add_binding(wpl_reflector *reflector, const resource *found) {
    wpl_program *program = reflector->program;
    for (uint32_t i = 0; i < WPL_MAX(found->length, 1); i++) {
        if (program->binding_count == WPL_MAX_BINDINGS)
            return wpl_fail(WPL_ERROR_LIMIT,
                            "it declares more than %d buffers, images and "
                            "samplers; pack some into one",
                            WPL_MAX_BINDINGS);
        program->used_bindings |= (uint64_t)is_used(&found->parameter) << program->binding_count;
        reflector->parameters[program->binding_count] = found->parameter;
        reflector->parameters[program->binding_count++].array_index = i;
    }
    program->info.parameter_count = program->binding_count;
    return WPL_OK;
}

static wpl_result add_bindings(wpl_reflector *reflector, const resource_list *resources) {
    const resource *first = NULL; /* at the present binding */
    wpl_parameter *elements = NULL;
    for (size_t i = 0; i < resources->count; i++) {
        const resource *found = &resources->items[i];
        if (!first || first->parameter.set != found->parameter.set ||
            first->parameter.binding != found->parameter.binding) {
            first = found;
            elements = &reflector->parameters[reflector->program->binding_count];
            WPL_TRY(add_binding(reflector, found));
        }
        if (can_alias(first, found))
            WPL_TRY(merge(reflector, found, elements));
        else if (is_used(&found->parameter))
            return wpl_fail(WPL_ERROR_COMPILE,
                            "'%s' and '%s' are different things at set %u, binding %u; in Vulkan "
                            "buffers and images share one numbering, so give each its own binding",
                            first->name, found->name, elements->set, elements->binding);
    }
    return WPL_OK;
}

wpl_result wpl_reflect_bindings(wpl_reflector *reflector) {
    resource_list resources = {0};
    wpl_result result = collect(reflector, &resources);
    if (result == WPL_OK && resources.count > 0) {
        qsort(resources.items, resources.count, sizeof *resources.items, compare_resources);
        result = add_bindings(reflector, &resources);
    }
    free(resources.items);
    return result;
}
