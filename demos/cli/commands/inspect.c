#include "cli/run/operand.h"
#include "cli/run/user_kernel.h"

static int as_json;

static const char *const kind_names[] = {[WPL_PARAMETER_STORAGE_BUFFER] = "storage buffer",
                                         [WPL_PARAMETER_UNIFORM_BUFFER] = "uniform block",
                                         [WPL_PARAMETER_STORAGE_IMAGE] = "storage image",
                                         [WPL_PARAMETER_COMBINED_SAMPLER] = "sampled image",
                                         [WPL_PARAMETER_TEXTURE] = "texture",
                                         [WPL_PARAMETER_SAMPLER] = "sampler",
                                         [WPL_PARAMETER_PUSH_BLOCK] = "push block",
                                         [WPL_PARAMETER_CONSTANT] = "constant"};

static const wpl_layout *innermost(const wpl_layout *layout) {
    while (layout->element) layout = layout->element;
    return layout;
}

static const char *format_name(const wpl_parameter *image) {
    return image->format == WPL_FORMAT_ANY ? "any" : wpl_format_get_info(image->format)->name;
}

static void print_members(const wpl_layout *whole, int indent) {
    for (uint32_t i = 0; i < whole->member_count; i++) {
        const wpl_layout *member = &whole->members[i], *base = innermost(member);
        printf("%*s%-*s %-14s offset %u", indent, "", 23 - indent, member->name,
               block_type_text(member).text, member->offset);
        if (member->size > 0) printf(", size %u", member->size);
        for (const wpl_layout *level = member; level->element; level = level->element)
            printf(", stride %u", level->stride);
        if (base->columns > 1)
            printf(", %s stride %u", base->row_major ? "row" : "column", base->matrix_stride);
        putchar('\n');
        print_members(base, indent + 2);
    }
}

static void print_parameter(const wpl_parameter *parameter) {
    static const char *const uses[] = {"unused", "read", "written", "read and written"};
    printf("%-23s %-14s ", parameter->name, kind_names[parameter->kind]);
    if (parameter->kind == WPL_PARAMETER_CONSTANT) {
        printf("id %u, %s = %.*g\n", parameter->constant_id,
               block_type_text(parameter->layout).text, parameter->layout->type == WPL_F32 ? 7 : 17,
               parameter->constant_value);
        return;
    }
    if (parameter->kind != WPL_PARAMETER_PUSH_BLOCK)
        printf("set %u, binding %u, ", parameter->set, parameter->binding);
    if (parameter->dimensions)
        printf("%uD, %s format, %s texels, ", parameter->dimensions, format_name(parameter),
               wpl_type_name(parameter->texel_type));
    if (parameter->layout && !block_open_array(parameter->layout))
        printf("%u bytes, ", parameter->layout->size);
    puts(uses[parameter->reads + 2 * parameter->writes]);
    if (parameter->layout) print_members(parameter->layout, 2);
}

static int print_kernel(const wpl_kernel_info *info) {
    printf("%s: workgroup size %u x %u x %u, %u bytes of shared memory%s\n\n", info->label,
           info->group_size[0], info->group_size[1], info->group_size[2], info->shared_memory,
           info->folds_grid ? ", folds long grids" : "");
    for (uint32_t i = 0; i < info->parameter_count; i++) print_parameter(&info->parameters[i]);
    return CLI_OK;
}

static void set_number(json_t *object, const char *key, uint32_t number) {
    json_object_set_new(object, key, json_integer(number));
}

static json_t *members_json(const wpl_layout *whole) {
    json_t *members = json_array();
    for (uint32_t i = 0; i < whole->member_count; i++) {
        const wpl_layout *member = &whole->members[i], *base = innermost(member);
        json_t *entry =
            json_pack("{ss ss ss}", "name", member->name, "type", block_type_text(member).text,
                      "dtype", wpl_type_name(member->type));
        set_number(entry, "offset", member->offset);
        set_number(entry, "size", member->size);
        if (member->element) set_number(entry, "length", member->length);
        if (member->element) set_number(entry, "stride", member->stride);
        if (base->columns > 1) set_number(entry, "matrix_stride", base->matrix_stride);
        if (base->columns > 1)
            json_object_set_new(entry, "row_major", json_boolean(base->row_major));
        if (base->members) json_object_set_new(entry, "members", members_json(base));
        json_array_append_new(members, entry);
    }
    return members;
}

static json_t *argument_json(const wpl_parameter *parameter) {
    json_t *entry =
        json_pack("{ss ss sb sb}", "name", parameter->name, "kind", kind_names[parameter->kind],
                  "reads", parameter->reads, "writes", parameter->writes);
    if (parameter->kind != WPL_PARAMETER_PUSH_BLOCK) {
        set_number(entry, "set", parameter->set);
        set_number(entry, "binding", parameter->binding);
    }
    if (parameter->dimensions)
        json_object_update_new(entry,
                               json_pack("{si ss ss}", "dimensions", (int)parameter->dimensions,
                                         "format", format_name(parameter), "dtype",
                                         wpl_type_name(parameter->texel_type)));
    if (parameter->layout)
        json_object_update_new(entry, json_pack("{ss sI so}", "block", parameter->layout->name,
                                                "size", (json_int_t)parameter->layout->size,
                                                "members", members_json(parameter->layout)));
    return entry;
}

static json_t *constant_json(const wpl_parameter *constant) {
    const double value = constant->constant_value;
    const wpl_type type = constant->layout->type;
    const bool whole = array_dtype_get_info(block_dtype(type))->kind != 'f' && value < 0x1p63;
    json_t *number = type == WPL_BOOL ? json_boolean(value != 0)
                     : whole          ? json_integer((json_int_t)value)
                                      : json_real(value); /* NULL, and so null, unless finite */
    return json_pack("{ss sI ss ss so?}", "name", constant->name, "id",
                     (json_int_t)constant->constant_id, "type",
                     block_type_text(constant->layout).text, "dtype", wpl_type_name(type), "value",
                     number);
}

static json_t *kernel_json(const wpl_kernel_info *info) {
    json_t *arguments = json_array(), *constants = json_array();
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const wpl_parameter *parameter = &info->parameters[i];
        if (parameter->kind == WPL_PARAMETER_CONSTANT)
            json_array_append_new(constants, constant_json(parameter));
        else
            json_array_append_new(arguments, argument_json(parameter));
    }
    const uint32_t *size = info->group_size;
    return json_pack("{so? s[III] sI sb so so}", "name", json_string(info->label), "workgroup_size",
                     (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2], "shared_memory",
                     (json_int_t)info->shared_memory, "folds_grid", info->folds_grid, "arguments",
                     arguments, "constants", constants);
}

static int check_constants(const wpl_kernel *kernel, const char **words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        operand given;
        if (!operand_parse(words[i], &given))
            return cli_usage("'%s' is not CONSTANT=NUMBER; inspect takes one kernel", words[i]);
        if (wpl_kernel_resolve(kernel, given.name, &given.target) != WPL_OK)
            return cli_fail_engine();
        if (given.target.parameter->kind != WPL_PARAMETER_CONSTANT)
            return cli_fail("'%s' is not a specialization constant", given.name);
    }
    return CLI_OK;
}

static int run_inspect(const char **operands, size_t count) {
    if (count == 0) return cli_usage("inspect needs a kernel: a GLSL or SPIR-V file");
    wpl_kernel *kernel = user_kernel_create(user_kernel_desc(operands[0]), operands + 1, count - 1);
    if (!kernel) return cli_fail_engine();
    const wpl_kernel_info *info = wpl_kernel_get_info(kernel);
    int status = check_constants(kernel, operands + 1, count - 1);
    if (status == CLI_OK) status = as_json ? cli_print_json(kernel_json(info)) : print_kernel(info);
    wpl_kernel_destroy(kernel);
    return status;
}

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)user_kernel_options, 0, NULL, NULL},
    POPT_TABLEEND};

const cli_command inspect_command = {
    "inspect", "KERNEL [CONSTANT=NUMBER]...",
    "show a kernel's arguments, their layout and its workgroup size", options, run_inspect};
