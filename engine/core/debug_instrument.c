/* Finds the sites: each debugPrintfEXT, and for bounds checks each index into an array. */
#include "debug.h"

#include "spirv_tools.h"

#include <stdlib.h>

/* As in <warpline/debug.glsl>. */
static const char ASSERT_FORMAT[] = "assertion failed at line %d";

typedef struct instrumenter {
    const wpl_spirv *module;
    const wpl_glsl *glsl;
    wpl_heap *heap; /* the program's */
    wpl_debug_level level;
    bool prints, exact_buffer_bounds;
    wpl_editor editor;
    wpl_note_writer notes;
    uint32_t *types; /* of each id */
    WPL_ARRAY(wpl_site) sites;
    const uint32_t *line; /* the OpLine in force */
} instrumenter;

typedef struct record {
    wpl_site site;
    uint32_t words[WPL_MAX_PRINTED_WORDS + 2], count;
} record;

static const char *string_of(const wpl_spirv *module, uint32_t id) {
    return (const char *)&wpl_spirv_find(module, id)[2];
}

/* The engine's own #line directives name each file by its number. */
static const char *file_name(const instrumenter *pass) {
    const char *name = string_of(pass->module, pass->line[1]);
    char *end;
    const unsigned long number = strtoul(name, &end, 10);
    return !*end && number < pass->glsl->files.count ? pass->glsl->files.items[number] : name;
}

static wpl_result add_site(instrumenter *pass, record *noted, uint32_t condition) {
    wpl_site *site = &noted->site;
    site->text = wpl_heap_print(pass->heap, "%s", site->text);
    if (pass->line) {
        site->file = wpl_heap_print(pass->heap, "%s", file_name(pass));
        site->line = pass->line[2];
    }
    if (!site->text || (pass->line && !site->file)) return WPL_ERROR_MEMORY;
    WPL_TRY(WPL_RESERVE(pass->sites, 1));
    wpl_note_call(&pass->notes, site->kind == WPL_SITE_PRINT, condition,
                  (uint32_t)pass->sites.count, noted->words, noted->count);
    pass->sites.items[pass->sites.count++] = *site;
    return WPL_OK;
}

/* Widens a scalar to 32 bits or leaves it at 64, and adds its words. */
static wpl_result add_scalar(instrumenter *pass, record *noted, uint32_t value, wpl_type type) {
    wpl_editor *editor = &pass->editor;
    const uint32_t word = wpl_edit_uint_type(editor);
    if (type == WPL_BOOL) {
        value =
            WPL_OP(editor, Select, word, value, wpl_edit_uint(editor, 1), wpl_edit_uint(editor, 0));
        type = WPL_U32;
    } else if (type == WPL_F16) {
        value = WPL_OP(editor, FConvert, WPL_TYPE(editor, Float, 32), value);
        type = WPL_F32;
    } else if (type == WPL_I16 || type == WPL_I8) {
        value = WPL_OP(editor, SConvert, WPL_TYPE(editor, Int, 32, 1), value);
        type = WPL_I32;
    } else if (type == WPL_U16 || type == WPL_U8) {
        value = WPL_OP(editor, UConvert, word, value);
        type = WPL_U32;
    }
    if (wpl_type_size(type) == 8) {
        const uint32_t halves = WPL_OP(editor, Bitcast, WPL_TYPE(editor, Vector, word, 2), value);
        for (uint32_t half = 0; half < 2; half++)
            noted->words[noted->count++] = WPL_OP(editor, CompositeExtract, word, halves, half);
    } else {
        noted->words[noted->count++] =
            type == WPL_U32 ? value : WPL_OP(editor, Bitcast, word, value);
    }
    if (noted->count > WPL_MAX_PRINTED_WORDS)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "a print takes at most %d numbers of 32 bits; split \"%s\"",
                        WPL_MAX_PRINTED_WORDS, noted->site.text);
    noted->site.values[noted->site.value_count++].type = type;
    return WPL_OK;
}

static wpl_result add_value(instrumenter *pass, record *noted, uint32_t value, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(pass->module, type);
    if (wpl_opcode(op) == SpvOpTypeVector || wpl_opcode(op) == SpvOpTypeMatrix) {
        for (uint32_t i = 0; i < op[3]; i++)
            WPL_TRY(add_value(pass, noted, WPL_OP(&pass->editor, CompositeExtract, op[2], value, i),
                              op[2]));
        return WPL_OK;
    }
    const wpl_type scalar = wpl_spirv_scalar(pass->module, type);
    if (scalar != WPL_STRUCT && scalar != WPL_ADDRESS)
        return add_scalar(pass, noted, value, scalar);
    return wpl_fail(WPL_ERROR_COMPILE,
                    "a print takes scalars, vectors and matrices only; see \"%s\"",
                    noted->site.text);
}

static wpl_result replace_print(instrumenter *pass, const uint32_t *op) {
    wpl_editor *editor = &pass->editor;
    record noted = {.site.text = string_of(pass->module, op[5])};
    if (strcmp(noted.site.text, ASSERT_FORMAT) == 0) noted.site.kind = WPL_SITE_ASSERT;
    if (pass->level == WPL_DEBUG_OFF || (noted.site.kind == WPL_SITE_PRINT && !pass->prints))
        return WPL_OK;
    for (uint32_t i = 6; i < wpl_word_count(op); i++) {
        const uint32_t first = noted.site.value_count;
        WPL_TRY(add_value(pass, &noted, op[i], pass->types[op[i]]));
        noted.site.values[first].starts_argument = true;
    }
    const uint32_t boolean = wpl_edit_type(editor, SpvOpTypeBool, NULL, 0);
    return add_site(pass, &noted,
                    wpl_edit_value(editor, &editor->globals, SpvOpConstantTrue, boolean, NULL, 0));
}

/* An access chain, and how far along it the walk has come. */
typedef struct chain {
    uint32_t words[64], count, at;
    const uint32_t *variable;
    uint32_t block_type; /* the struct that the walk last stood on */
    const char *name;
} chain;

static uint32_t length_of(instrumenter *pass, const chain *walk, const uint32_t *array) {
    wpl_editor *editor = &pass->editor;
    if (wpl_opcode(array) == SpvOpTypeArray) return array[3];
    uint32_t block = walk->variable[2];
    if (walk->at > 5) /* one of an array of bindings */
        block = WPL_OP(editor, AccessChain,
                       WPL_TYPE(editor, Pointer, walk->variable[3], walk->block_type), block,
                       walk->words[4]);
    const uint32_t member = (uint32_t)pass->module->ids[walk->words[walk->at - 1]].lanes[0];
    return WPL_OP(editor, ArrayLength, wpl_edit_uint_type(editor), block, member);
}

static wpl_result check_index(instrumenter *pass, chain *walk, const uint32_t *array) {
    const wpl_spirv *module = pass->module;
    wpl_editor *editor = &pass->editor;
    const uint32_t index = walk->words[walk->at], id = walk->variable[2];
    const wpl_type type = wpl_spirv_scalar(module, pass->types[index]);
    const uint32_t length = length_of(pass, walk, array);
    const wpl_type length_type =
        length < module->id_bound ? wpl_spirv_scalar(module, pass->types[length]) : WPL_U32;
    const bool fixed = wpl_opcode(wpl_spirv_find(module, index)) == SpvOpConstant &&
                       wpl_opcode(wpl_spirv_find(module, length)) == SpvOpConstant;
    if (fixed || wpl_type_size(type) != 4 || wpl_type_size(length_type) != 4) return WPL_OK;

    record noted = {
        .site = {.kind = module->ids[walk->words[2]].use & WPL_USE_WRITE ? WPL_SITE_WRITE
                                                                         : WPL_SITE_READ,
                 .text = walk->name,
                 .in_binding =
                     wpl_spirv_decoration(module, id, WPL_ITSELF, SpvDecorationBinding) != NULL,
                 .set = wpl_spirv_decorated(module, id, WPL_ITSELF, SpvDecorationDescriptorSet),
                 .binding = wpl_spirv_decorated(module, id, WPL_ITSELF, SpvDecorationBinding)}};
    WPL_TRY(add_scalar(pass, &noted, index, type));
    WPL_TRY(add_scalar(pass, &noted, length, length_type));
    const uint32_t boolean = wpl_edit_type(editor, SpvOpTypeBool, NULL, 0);
    const uint32_t outside =
        WPL_OP(editor, UGreaterThanEqual, boolean, noted.words[0], noted.words[1]);
    /* Where the device would not stop it, the access is turned on its own array's start. */
    if (!pass->exact_buffer_bounds || wpl_opcode(array) != SpvOpTypeRuntimeArray)
        walk->words[walk->at] = WPL_OP(editor, Select, wpl_edit_uint_type(editor), outside,
                                       wpl_edit_uint(editor, 0), noted.words[0]);
    return add_site(pass, &noted, outside);
}

static wpl_result check_chain(instrumenter *pass, const uint32_t *op) {
    const wpl_spirv *module = pass->module;
    chain walk = {.count = wpl_word_count(op), .variable = wpl_spirv_find(module, op[3])};
    const bool checked = wpl_opcode(walk.variable) == SpvOpVariable && module->ids[op[2]].use &&
                         walk.count <= WPL_COUNT(walk.words);
    if (!checked) {
        wpl_edit_copy(&pass->editor, &pass->editor.code, op);
        return WPL_OK;
    }
    memcpy(walk.words, op, walk.count * sizeof *op);
    walk.name = wpl_spirv_name(module, op[3], WPL_ITSELF);
    const bool has_bindings =
        wpl_spirv_decoration(module, op[3], WPL_ITSELF, SpvDecorationBinding) != NULL;
    const uint32_t *type = wpl_spirv_find(module, wpl_spirv_pointee(module, walk.variable));
    for (walk.at = 4; walk.at < walk.count; walk.at++) {
        const SpvOp code = wpl_opcode(type);
        uint32_t member = 0;
        if (code == SpvOpTypeStruct) {
            member = (uint32_t)module->ids[op[walk.at]].lanes[0];
            walk.block_type = type[1];
            walk.name = wpl_spirv_name(module, type[1], member);
        } else if (code != SpvOpTypeArray && code != SpvOpTypeRuntimeArray) {
            break;
        } else if (!has_bindings || walk.at > 4) {
            WPL_TRY(check_index(pass, &walk, type));
        }
        type = wpl_spirv_find(module, type[2 + member]);
    }
    wpl_edit_copy(&pass->editor, &pass->editor.code, walk.words);
    return WPL_OK;
}

static wpl_result rewrite_code(instrumenter *pass) {
    const wpl_spirv *module = pass->module;
    for (uint32_t i = module->first_function; i < module->count; i++) {
        const uint32_t *op = module->instructions[i];
        const SpvOp code = wpl_opcode(op);
        if (code == SpvOpLine) pass->line = op;
        if (code == SpvOpNoLine) pass->line = NULL;
        if (code == SpvOpExtInst && op[3] == pass->editor.dropped_set)
            WPL_TRY(replace_print(pass, op));
        else if (pass->level == WPL_DEBUG_BOUNDS &&
                 (code == SpvOpAccessChain || code == SpvOpInBoundsAccessChain))
            WPL_TRY(check_chain(pass, op));
        else
            wpl_edit_copy(&pass->editor, &pass->editor.code, op);
    }
    return WPL_OK;
}

static wpl_result keep_sites(instrumenter *pass, wpl_listener listener, wpl_program *program) {
    if (pass->sites.count == 0) return WPL_OK;
    const size_t size = pass->sites.count * sizeof *pass->sites.items;
    wpl_debug *debug = wpl_heap_allocate(pass->heap, sizeof *debug);
    wpl_site *sites = wpl_heap_allocate(pass->heap, size);
    if (!debug || !sites) return WPL_ERROR_MEMORY;
    *debug = (wpl_debug){.program = program,
                         .sites = memcpy(sites, pass->sites.items, size),
                         .site_count = (uint32_t)pass->sites.count,
                         .listener = listener};
    wpl_note_define(&pass->notes, debug);
    program->debug = debug;
    return WPL_OK;
}

static uint32_t find_print_set(const wpl_spirv *module) {
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) == SpvOpExtInstImport &&
            strcmp((const char *)&op[2], "NonSemantic.DebugPrintf") == 0)
            return op[1];
    }
    return 0;
}

wpl_result wpl_instrument(const wpl_device *device, const wpl_kernel_desc *desc, wpl_code *code,
                          wpl_spirv *module, wpl_program *program) {
    const uint32_t print_set = find_print_set(module);
    if (!print_set && desc->debug != WPL_DEBUG_BOUNDS) return WPL_OK;
    const wpl_listener listener = wpl_listener_of(device, desc);
    instrumenter pass = {
        .module = module,
        .glsl = &code->glsl,
        .heap = &program->heap,
        .level = desc->debug,
        .prints = listener.on_message != NULL,
        .exact_buffer_bounds = device->info.has[WPL_FEATURE_ROBUST_RANGES],
        .editor = {.module = module, .dropped_set = print_set, .next_id = module->id_bound},
        .notes.editor = &pass.editor};
    wpl_spirv_specialize(module, NULL, 0);
    wpl_spirv_trace_uses(module);
    wpl_result result =
        pass.level == WPL_DEBUG_OFF ? WPL_OK : wpl_spirv_find_types(module, &pass.types);
    if (result == WPL_OK) result = rewrite_code(&pass);
    if (result == WPL_OK) result = keep_sites(&pass, listener, program);
    wpl_words rewritten = {0};
    const wpl_result finished = wpl_edit_finish(&pass.editor, &rewritten);
    free(pass.sites.items);
    wpl_heap_free(&module->heap);
    free(code->owned);
    code->words = code->owned = rewritten.items;
    code->word_count = rewritten.count;
    WPL_TRY(result == WPL_OK ? finished : result);
    if (program->debug) WPL_TRY(wpl_validate_spirv(device, code));
    return wpl_spirv_index(module, code->words, code->word_count);
}
