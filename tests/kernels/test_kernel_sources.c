/* Each kind of source, includes in memory, and what a device cannot run. */
#include "making.h"

#include "answer.comp.h"

#include <stdio.h>

#define INCLUDES(...)                                                                              \
    .includes = (const wpl_include[]){__VA_ARGS__},                                                \
    .include_count = sizeof((const wpl_include[]){__VA_ARGS__}) / sizeof(wpl_include)

/* What the preprocessor made of N, read off the workgroup's size. */
#define SIZED_BY_N "\nlayout(local_size_x = N) in; void main() {}"
#define assert_n(n, ...)                                                                           \
    assert_int_equal(wpl_kernel_get_info(REFLECT(__VA_ARGS__))->group_size[0], n)

static uint32_t answer_of(wpl_kernel *kernel) {
    wpl_buffer *answer = device_array(NULL, 4);
    assert_ok(WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_buf("answer", answer)));
    return *(uint32_t *)download(answer);
}

static uint32_t *copy_of_spirv(void) {
    return memcpy(host_array(answer_kernel.spirv_size), answer_kernel.spirv,
                  answer_kernel.spirv_size);
}

TEST(embedded_and_run_time_glsl_agree_on_subgroups) {
    const uint32_t all = 2 * WPL_SUBGROUP_SHUFFLE_RELATIVE - 1;
    const uint32_t wanted = 40 + ((gpu_info->subgroup_operations & all) == all);
    assert_int_equal(answer_of(MAKE(.embedded = &answer_kernel)), wanted);
    assert_n(wanted, .source = GLSL("#define N 40 + WPL_SUBGROUPS" SIZED_BY_N));
}

TEST(takes_spirv_in_either_byte_order) {
    uint8_t *bytes = (uint8_t *)copy_of_spirv(),
            *swapped = host_array(answer_kernel.spirv_size + 1);
    for (size_t i = 0; i < answer_kernel.spirv_size; i++) swapped[1 + i] = bytes[i ^ 3];
    assert_int_equal(answer_of(MAKE(.spirv = bytes, .spirv_size = answer_kernel.spirv_size)), 41);
    assert_int_equal(answer_of(MAKE(.spirv = swapped + 1, .spirv_size = answer_kernel.spirv_size)),
                     41);
}

TEST(refuses_damaged_spirv) {
    const size_t size = answer_kernel.spirv_size;
    uint32_t *words = copy_of_spirv();
    assert_refused(WPL_ERROR_COMPILE, "cut short", .spirv = words);
    assert_refused(WPL_ERROR_COMPILE, "cut short", .spirv = words, .spirv_size = size - 1);
    assert_refused(WPL_ERROR_COMPILE, "goes in .source", .spirv = "#version 450", .spirv_size = 12);
    for (size_t kept = 24; kept < size; kept += 52)
        assert_refused(WPL_ERROR_COMPILE, "SPIR-V", .spirv = words, .spirv_size = kept);
    words[3] = 5; /* the bound of its ids */
    assert_refused(WPL_ERROR_COMPILE, "not valid", .spirv = words, .spirv_size = size);
}

TEST(refuses_other_stages) {
    /* An empty vertex shader. */
    static const uint32_t vertex[] = {
        0x07230203, 0x10000, 0, 5,          0, 0x20011, 1, 0x3000e, 0,      1,
        0x5000f,    0,       1, 0x6e69616d, 0, 0x20013, 2, 0x30021, 3,      2,
        0x50036,    2,       1, 0,          3, 0x200f8, 4, 0x100fd, 0x10038};
    assert_refused(WPL_ERROR_COMPILE, "not a compute shader", .spirv = vertex,
                   .spirv_size = sizeof vertex);
}

TEST(refuses_wrong_descriptions) {
    const char *const source = GLSL("void main() {}");
    assert_fails(created(wpl_kernel_create(gpu, NULL)), WPL_ERROR_ARGUMENT, "description is NULL");
    assert_refused(WPL_ERROR_ARGUMENT, "exactly one of", .label = "none");
    assert_refused(WPL_ERROR_ARGUMENT, "exactly one of", .path = "a", .source = source);
    assert_refused(WPL_ERROR_FILE, "cannot read 'no/such.comp'", .path = "no/such.comp");
    assert_refused(WPL_ERROR_ARGUMENT, "constants is NULL", .source = source, .constant_count = 1);
    assert_refused(WPL_ERROR_ARGUMENT, "includes[0] lacks", .source = source,
                   INCLUDES({"a", NULL}));
    assert_refused(WPL_ERROR_ARGUMENT, "on one line", .source = source,
                   .defines = (const char *[]){"A=1\n#error", NULL});
    assert_refused(WPL_ERROR_ARGUMENT, "can have no effect", .embedded = &answer_kernel,
                   .defines = (const char *[]){"A", NULL});
    assert_fails(wpl_launch(stream, REFLECT(.source = source), wpl_groups(1), NULL, 0),
                 WPL_ERROR_ARGUMENT, "reflect_only");
}

TEST(defines_and_includes) {
    assert_n(7, .source = GLSL("#define N A + TWICE(B)" SIZED_BY_N),
             .defines = (const char *[]){"A", "B=3", "TWICE(x)=2*x", NULL});
    assert_n(
        5,
        .source = GLSL("#extension GL_GOOGLE_include_directive : require\n"
                       " # /* */ include \"lib/a\" // why\n#include <lib/a>\n"
                       "/*\n#include \"absent\"\n*/ // \\\n#include \"absent\"\n"
                       "#if 0\n#include \"absent\"\n#endif" SIZED_BY_N),
        INCLUDES({"lib/a", "\xef\xbb\xbf#pragma once\r\n#include \"../b\"\r\nconst int N = B;"},
                 {"b", "const int B = 5; // no line break"}));
}

TEST(guards_hold_across_branches_and_cycles) {
    const wpl_include includes[] = {
        {"a", "// a\n#ifndef A\n#define A\n#include \"b\"\nconst int N = M;\n#endif\n"},
        {"b", "#ifndef B\n#define B\n#include \"a\"\nconst int M = 3;\n#endif\n"},
        {"once", "#pragma once\nconst int N = 4;"},
        {"again", "#ifndef G\n#define G\n+ 1\n#endif"},
        {"loop", "#include \"loop\""}};
#define WITH(text) .source = GLSL(text SIZED_BY_N), .includes = includes, .include_count = 5
    assert_n(3, WITH("#if 0\n#include \"a\"\n#else\n#include \"a\"\n#endif\n#include \"b\""));
    assert_n(3, WITH("#define A\n#include \"a\"\n#include \"b\"\nconst int N = M;"));
    assert_n(4, WITH("#ifdef X\n#include \"once\"\n#endif\n#include \"once\"\n#include \"once\""));
    assert_n(2, WITH("const int N = 0\n#include \"again\"\n#undef G\n#include \"again\"\n;"));
    assert_refused(WPL_ERROR_COMPILE, "loop:1: 'loop' includes itself", WITH("#include \"loop\""));
#undef WITH
}

/* Each header includes all before it: spliced naively, that is 2^40 copies. */
TEST(guarded_headers_cost_their_size_and_unguarded_ones_meet_a_limit) {
    enum { COUNT = 40, ROOM = 1024 };
    wpl_include includes[COUNT];
    for (int guarded = 0; guarded < 2; guarded++) {
        for (int i = 0; i < COUNT; i++) {
            char *name = host_array(8), *text = host_array(ROOM), *end = text;
            sprintf(name, "h%d", i);
            if (guarded) end += sprintf(end, "#ifndef H%d_H\n#define H%d_H\n", i, i);
            for (int j = i - 1; j >= 0; j--) end += sprintf(end, "#include \"h%d\"\n", j);
            if (guarded) sprintf(end, "const int N%d = %d;\n#endif\n", i, i);
            includes[i] = (wpl_include){name, text};
        }
#define ALL                                                                                        \
    .source = GLSL("#include \"h39\"\n#define N N2" SIZED_BY_N), .includes = includes,             \
    .include_count = COUNT
        if (guarded)
            assert_n(2, ALL);
        else
            assert_refused(WPL_ERROR_LIMIT, "more than 4096 includes", ALL);
#undef ALL
    }
}

TEST(errors_give_file_and_line) {
    const wpl_include includes[] = {{"good", "// 1\n// 2\n// 3\n"}, {"bad", "\n\nint x = y;"}};
#define WITH(text) .source = GLSL(text), .label = "k", .includes = includes, .include_count = 2
    assert_refused(WPL_ERROR_COMPILE, "bad:3: 'y' : undeclared", WITH("#include \"bad\""));
    assert_refused(WPL_ERROR_COMPILE, "k:4: 'y'", WITH("#include \"good\"\r\n\rint x = y;"));
    assert_refused(WPL_ERROR_COMPILE, "k:7: 'y'",
                   WITH("#if 0\n#include \"good\"\n#endif\n/*\n*/\nint x = y;"));
    assert_refused(WPL_ERROR_COMPILE, "k:3: cannot find the include 'gone'",
                   WITH("\n#include <gone>"));
    assert_refused(WPL_ERROR_COMPILE, "k:2: #include takes", WITH("#include good"));
    assert_refused(WPL_ERROR_COMPILE, "k:2: this comment never ends", WITH("/* void main() {}"));
    assert_refused(WPL_ERROR_COMPILE, "k:3: GLSL is ASCII", WITH("// \xc2\xa0\nint\xc2\xa0x;"));
    assert_refused(WPL_ERROR_COMPILE, "Missing entry point", WITH(""));
#undef WITH
}

TEST(names_the_limit_that_a_kernel_passes) {
    wpl_device_desc desc = gpu_desc();
    desc.minimum_profile = true;
    wpl_device *weakest = wpl_device_open(&desc);
    static const struct {
        wpl_result code;
        const char *says, *source;
    } cases[] = {
        {WPL_ERROR_LIMIT, "256 threads in a workgroup, and the minimum profile allows 128",
         GLSL("layout(local_size_x = 16, local_size_y = 16) in; void main() {}")},
        {WPL_ERROR_LIMIT, "5000 threads along x",
         GLSL("layout(local_size_x = 5000) in; void main() {}")},
        {WPL_ERROR_LIMIT, "16388 bytes of shared memory",
         GLSL("shared float s[4097]; void main() { s[0] = 0; }")},
        {WPL_ERROR_LIMIT, "132 bytes of push constants",
         GLSL("layout(push_constant) uniform P { int p[33]; }; void main() {}")},
        {WPL_ERROR_LIMIT, "5 storage buffers",
         GLSL("layout(binding = 0) buffer B { int b; } b[5]; void main() { b[0].b = 0; }")},
        {WPL_ERROR_LIMIT, "5 descriptor sets",
         GLSL("layout(set = 4, binding = 0) buffer B { int b; }; void main() { b = 0; }")},
        {WPL_ERROR_LIMIT, "more than 64 buffers",
         GLSL("layout(binding = 0) buffer B { int b; } b[65]; void main() {}")},
        {WPL_ERROR_UNSUPPORTED, "the feature f64", GLSL("shared double d; void main() { d = 0; }")},
        {WPL_ERROR_UNSUPPORTED, "arithmetic subgroup operations",
         GLSL("#extension GL_KHR_shader_subgroup_arithmetic : require\n"
              "shared int s; void main() { s = subgroupAdd(1); }")},
        {WPL_ERROR_COMPILE, "scalar_layout",
         GLSL("#extension GL_EXT_scalar_block_layout : require\n"
              "layout(scalar, binding = 0) buffer B { vec3 v[]; }; void main() { v[0].x = 0; }")},
        {WPL_ERROR_UNSUPPORTED, "'t' is a texel buffer",
         GLSL("layout(binding = 0) uniform samplerBuffer t; void main() { textureSize(t); }")},
        {WPL_ERROR_UNSUPPORTED, "'t' is a cube image",
         GLSL("layout(binding = 0) uniform samplerCube t; void main() { textureSize(t, 0); }")},
        {WPL_ERROR_UNSUPPORTED, "'t' is an arrayed image",
         GLSL("layout(binding = 0, r32f) uniform image2DArray t; void main() { imageSize(t); }")},
        {WPL_ERROR_COMPILE, "give each its own binding",
         GLSL(
             "layout(binding = 0, r32f) uniform image2D t; layout(binding = 0) buffer B { int b; };"
             "void main() { b = imageSize(t).x; }")}};
    for (size_t i = 0; i < WPL_COUNT(cases); i++)
        assert_fails(
            created(wpl_kernel_create(weakest, &(wpl_kernel_desc){.source = cases[i].source})),
            cases[i].code, cases[i].says);

    uint32_t *words = copy_of_spirv();
    const wpl_embedded_kernel newer = {"newer", words, answer_kernel.spirv_size, NULL, 0};
    words[1] = 0x10500;
    assert_fails(created(wpl_kernel_create(weakest, &(wpl_kernel_desc){.embedded = &newer})),
                 WPL_ERROR_UNSUPPORTED, "newer: it is SPIR-V 1.5");
    assert_fails(created(wpl_kernel_create(
                     weakest, &(wpl_kernel_desc){.embedded = &answer_kernel, .subgroup_size = 1})),
                 WPL_ERROR_UNSUPPORTED, "subgroup_size needs");
    wpl_device_close(weakest);
}

TEST(gives_the_subgroup_size_asked_for) {
    if (!gpu_info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL]) skip();
    const uint32_t size = gpu_info->subgroup_size_max;
#define SIZED(threads, lanes)                                                                      \
    .source =                                                                                      \
        GLSL("#extension GL_KHR_shader_subgroup_basic : require\n"                                 \
             "layout(local_size_x_id = 0) in; layout(binding = 0) buffer A { uint answer; };"      \
             "void main() { answer = gl_SubgroupSize; }"),                                         \
    CONSTANTS(wpl_u32("#0", threads)), .subgroup_size = (lanes), .unchecked = true
    assert_int_equal(answer_of(MAKE(SIZED(size, size))), size);
    assert_refused(WPL_ERROR_ARGUMENT, "a multiple of", SIZED(size + 1, size));
    assert_refused(WPL_ERROR_UNSUPPORTED, "powers of two from", SIZED(2 * size, 2 * size));
#undef SIZED
}

static wpl_kernel *shared_with(const char *name, uint32_t base) {
    return wpl_kernel_shared(
        gpu, &(wpl_kernel_desc){.embedded = &answer_kernel, CONSTANTS(wpl_u32(name, base))});
}

TEST(shares_one_kernel_for_each_description) {
    wpl_kernel *found[8];
    int i;
#pragma omp parallel for num_threads(4)
    for (i = 0; i < 8; i++) found[i] = shared_with("BASE", i < 7 ? 100 : 200);
    for (i = 0; i < 7; i++) assert_ptr_equal(found[i], shared_with((char[]){"BASE"}, 100));
    wpl_kernel_destroy(found[0]); /* which is not the caller's to do, and does no harm */
    assert_int_equal(answer_of(found[7]) - answer_of(found[0]), 100);
    assert_fails(created(shared_with("BAS", 1)), WPL_ERROR_ARGUMENT, "there is no 'BAS'");

    char text[] = "#define N 1";
    const wpl_kernel_desc desc = {
        .source = GLSL("#include <n>" SIZED_BY_N), INCLUDES({"n", text}), .reflect_only = true};
    assert_int_equal(wpl_kernel_get_info(wpl_kernel_shared(gpu, &desc))->group_size[0], 1);
    text[sizeof text - 2] = '2';
    assert_int_equal(wpl_kernel_get_info(wpl_kernel_shared(gpu, &desc))->group_size[0], 2);
}

GPU_MAIN(GPU_TEST(embedded_and_run_time_glsl_agree_on_subgroups),
         GPU_TEST(takes_spirv_in_either_byte_order), GPU_TEST(refuses_damaged_spirv),
         GPU_TEST(refuses_other_stages), GPU_TEST(refuses_wrong_descriptions),
         GPU_TEST(defines_and_includes), GPU_TEST(guards_hold_across_branches_and_cycles),
         GPU_TEST(guarded_headers_cost_their_size_and_unguarded_ones_meet_a_limit),
         GPU_TEST(errors_give_file_and_line), GPU_TEST(names_the_limit_that_a_kernel_passes),
         GPU_TEST(gives_the_subgroup_size_asked_for),
         GPU_TEST(shares_one_kernel_for_each_description))
