/* What reflection finds, after specialization. */
#include "making.h"

static void assert_use(const wpl_kernel *kernel, const char *name, bool reads, bool writes) {
    const wpl_parameter *parameter = target_of(kernel, name).parameter;
    if (parameter->reads != reads || parameter->writes != writes)
        fail_msg("'%s' reads %d and writes %d", name, parameter->reads, parameter->writes);
}

TEST(uses_come_from_the_code_not_from_qualifiers) {
    const wpl_kernel *kernel =
        REFLECT(.source = GLSL("layout(binding = 0) buffer A { float loaded[]; };"
                               "layout(binding = 1) buffer B { vec4 stored[]; };"
                               "layout(binding = 2) buffer C { uint counted; };"
                               "layout(binding = 3) buffer D { float measured[]; };"
                               "layout(binding = 4) buffer E { float idle[]; };"
                               "layout(binding = 5) buffer F { float passed_out[]; };"
                               "layout(binding = 6) buffer G { float split[]; };"
                               "layout(binding = 7, r32f) uniform image2D drawn;"
                               "layout(binding = 8, r32f) uniform image2D seen;"
                               "layout(binding = 9, r32ui) uniform uimage2D tallied;"
                               "layout(binding = 10) uniform sampler2D sampled;"
                               "layout(binding = 11) uniform samplerCube sky;"
                               "void never() { idle[0] = 1; }"
                               "void set(out float x) { x = 1; }"
                               "vec4 fetch(sampler2D s) { return texelFetch(s, ivec2(0), 0); }"
                               "void main() {"
                               "  stored[measured.length()].y = pow(loaded[0], fetch(sampled).x) + "
                               "modf(1.5, split[0]);"
                               "  atomicAdd(counted, 1u); set(passed_out[0]);"
                               "  imageStore(drawn, imageSize(drawn), imageLoad(seen, ivec2(0)));"
                               "  imageAtomicAdd(tallied, ivec2(0), 1u); }"));
    assert_use(kernel, "loaded", true, false);
    assert_use(kernel, "stored", false, true);
    assert_use(kernel, "counted", true, true);
    assert_use(kernel, "measured", true, false);
    assert_use(kernel, "idle", false, false);
    assert_use(kernel, "passed_out", false, true);
    assert_true(target_of(kernel, "split").parameter->writes);
    assert_use(kernel, "drawn", false, true);
    assert_use(kernel, "seen", true, false);
    assert_use(kernel, "tallied", true, true);
    assert_use(kernel, "sampled", true, false);
    assert_int_equal(wpl_kernel_get_info(kernel)->parameter_count, 11);
}

TEST(aliases_are_one_parameter) {
    const wpl_kernel *kernel =
        REFLECT(.source = GLSL("layout(binding = 0) readonly buffer A { float scalars[]; };"
                               "layout(binding = 0) writeonly buffer B { vec4 v[]; };"
                               "void main() { v[0].x = scalars[9]; }"));
    assert_int_equal(wpl_kernel_get_info(kernel)->parameter_count, 1);
    assert_use(kernel, "scalars", true, true);
    assert_int_equal(target_of(kernel, "scalars").layout->members->stride, 4);
    assert_int_equal(target_of(kernel, "B").layout->members->stride, 16);
}

static const char SPECIALIZED[] =
    GLSL("layout(local_size_x_id = 0, local_size_y = 2) in;"
         "layout(constant_id = 1) const int N = 2;"
         "layout(constant_id = 2) const bool WIDE = false;"
         "layout(constant_id = 3) const float GAIN = 0.5;"
         "const int M = WIDE ? (N << 2) - 12 / N : -N % 3;"
         "shared bool flag; shared vec3 tile[gl_WorkGroupSize.x * N]; shared float unused[99];"
         "layout(binding = 0) buffer B { int head; float tail[M]; };"
         "void main() { flag = true; tile[0].x = tail[0] * GAIN; }");

TEST(sizes_follow_the_constants) {
    const wpl_kernel *plain = REFLECT(.source = SPECIALIZED);
    assert_int_equal(target_of(plain, "B").layout->size, 4 + 4 * 1);
    assert_true(target_of(plain, "GAIN").parameter->constant_value == 0.5);

    const wpl_kernel *kernel =
        REFLECT(.source = SPECIALIZED, CONSTANTS(wpl_u32("local_size_x", 5), wpl_i32("#1", 3),
                                                 wpl_no_arg(), wpl_bool("WIDE", true)));
    const wpl_kernel_info *info = wpl_kernel_get_info(kernel);
    assert_memory_equal(info->group_size, ((uint32_t[]){5, 2, 1}), sizeof info->group_size);
    assert_int_equal(info->shared_memory, 16 + 5 * 3 * 16);
    assert_int_equal(target_of(kernel, "B").layout->size, 4 + 4 * 8);
    assert_true(target_of(kernel, "N").parameter->constant_value == 3);
}

TEST(refuses_wrong_constants) {
#define GIVEN(says, ...)                                                                           \
    assert_refused(WPL_ERROR_ARGUMENT, says, .source = SPECIALIZED, CONSTANTS(__VA_ARGS__))
    GIVEN("there is no 'n'; the choices are: ", wpl_i32("n", 1));
    GIVEN("'N' is i32 in the kernel, but was given as u32", wpl_u32("N", 1));
    GIVEN("given twice", wpl_i32("N", 1), wpl_i32("#1", 1));
    GIVEN("comes to 0", wpl_u32("#0", 0));
    GIVEN("comes to -8", wpl_i32("N", 1), wpl_bool("WIDE", true));
    GIVEN("'N' is a value", wpl_buf("N", NULL));
#undef GIVEN
    assert_refused(WPL_ERROR_ARGUMENT, "division by zero", CONSTANTS(wpl_i32("N", 0)),
                   .source = GLSL("layout(constant_id = 0) const int N = 1; shared int s[4 / N];"
                                  "void main() { s[0] = 0; }"));
    assert_refused(WPL_ERROR_ARGUMENT, "'a' in block 'B' runs into", CONSTANTS(wpl_i32("N", 2)),
                   .source = GLSL("layout(constant_id = 0) const int N = 1;"
                                  "layout(binding = 0) buffer B { int a[N], b; }; void main() {}"));
}

TEST(folds_the_grid_only_if_the_code_asks) {
#define WITH_GRID(body)                                                                            \
    .source = GLSL("#include <warpline/grid.glsl>\nshared uint s; void main() {" body "}")
    const wpl_kernel_info *folding =
        wpl_kernel_get_info(REFLECT(WITH_GRID("s = wpl_group_index();")));
    assert_true(folding->folds_grid);
    assert_int_equal(folding->parameter_count, 0);
    assert_false(wpl_kernel_get_info(REFLECT(WITH_GRID("s = gl_WorkGroupID.x;")))->folds_grid);
#undef WITH_GRID
}

TEST(resolves_every_kind_of_name) {
    const wpl_kernel *kernel =
        REFLECT(.label = "k",
                .source = GLSL("struct Camera { mat3 turn; vec3 pos; };"
                               "layout(set = 1, binding = 3) uniform Scene { Camera camera; vec4 "
                               "planes[3]; float t; } ubo;"
                               "layout(binding = 0) buffer In { float data[]; } source;"
                               "layout(binding = 1) buffer Out { float data[]; } target;"
                               "layout(binding = 2) buffer List { uint count; uint items[]; };"
                               "layout(binding = 3) uniform sampler2D maps[2];"
                               "layout(push_constant) uniform Push { float t; uint source; } pc;"
                               "void main() {}"));
    const wpl_parameter *all = wpl_kernel_get_info(kernel)->parameters;
    static const struct {
        const char *name;
        int parameter;
        uint32_t offset;
    } names[] = {{"In", 0, 0},         {"source", 0, 0},          {"target.data", 1, 0},
                 {"0:2", 2, 0},        {"maps[1]", 4, 0},         {"0:3[0]", 3, 0},
                 {"1:3", 5, 0},        {"ubo.camera.pos", 5, 48}, {"camera.pos", 5, 48},
                 {"planes[2]", 5, 96}, {"Scene.t", 5, 112},       {"pc.source", 6, 4}};
    for (size_t i = 0; i < WPL_COUNT(names); i++) {
        const wpl_target target = target_of(kernel, names[i].name);
        assert_ptr_equal(target.parameter, &all[names[i].parameter]);
        assert_int_equal(target.offset, names[i].offset);
    }
    static const char *const mistakes[][2] = {
        {"dta", "k: there is no 'dta'; the choices are: In, Out, List, maps[0], maps[1], camera, "
                "planes, ubo.t, pc.t, pc.source"},
        {"data", "'data' is ambiguous; say 'In' or 'Out'"},
        {"t", "say 'ubo.t' or 'pc.t'"},
        {"items", "part of the buffer 'List'"},
        {"List.count", "part of the buffer 'List'"},
        {"camera.at", "'camera' has the members turn, pos"},
        {"planes[3]", "from 0 to 2"},
        {"planes[]", "from 0 to 2"},
        {"ubo.t[0]", "is not an array"},
        {"maps[0].x", "has no parts"},
        {"", "there is no ''"},
        {NULL, "name is NULL"}};
    wpl_target target;
    for (size_t i = 0; i < WPL_COUNT(mistakes); i++)
        assert_fails(wpl_kernel_resolve(kernel, mistakes[i][0], &target), WPL_ERROR_ARGUMENT,
                     mistakes[i][1]);
}

GPU_MAIN(GPU_TEST(uses_come_from_the_code_not_from_qualifiers), GPU_TEST(aliases_are_one_parameter),
         GPU_TEST(sizes_follow_the_constants), GPU_TEST(refuses_wrong_constants),
         GPU_TEST(folds_the_grid_only_if_the_code_asks), GPU_TEST(resolves_every_kind_of_name))
