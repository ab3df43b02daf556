/* GL to kernel to GL keeps every bit, on each path. */
#include "gl_host.h"
#include "support/kernels.h"

enum { WIDTH = 67, HEIGHT = 33, PICTURE = WIDTH * HEIGHT * 4, WORDS = 1001 };

/* What a GL programmer would pass for such texels, worked out apart from the engine's table. */
static void layout_of(wpl_format format, GLenum *layout, GLenum *type) {
    static const GLenum plain[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum integer[] = {GL_RED_INTEGER, GL_RG_INTEGER, 0, GL_RGBA_INTEGER};
    static const GLenum types[] = {[WPL_F32] = GL_FLOAT,
                                   [WPL_U32] = GL_UNSIGNED_INT,
                                   [WPL_I32] = GL_INT,
                                   [WPL_F16] = GL_HALF_FLOAT,
                                   [WPL_U16] = GL_UNSIGNED_SHORT,
                                   [WPL_I16] = GL_SHORT,
                                   [WPL_U8] = GL_UNSIGNED_BYTE,
                                   [WPL_I8] = GL_BYTE};
    const wpl_format_info *info = wpl_format_get_info(format);
    *layout = (info->seen == WPL_F32 ? plain : integer)[info->channels - 1];
    *type = format == WPL_FORMAT_RGB10_A2         ? GL_UNSIGNED_INT_2_10_10_10_REV
            : format == WPL_FORMAT_R11F_G11F_B10F ? GL_UNSIGNED_INT_10F_11F_11F_REV
                                                  : types[info->stored];
}

static void round_trip(wpl_gl *bridge, wpl_format format, uint32_t depth) {
    const wpl_format_info *info = wpl_format_get_info(format);
    const wpl_image_desc desc = {WIDTH, HEIGHT, depth, format, .label = info->name};
    wpl_gl_resource *from = wpl_gl_create_texture(bridge, &desc);
    wpl_gl_resource *to = wpl_gl_create_texture(bridge, &desc);
    assert_ok(created(from && to ? to : NULL));
    const size_t size = wpl_image_size(wpl_gl_image(from));
    const uint8_t *sent = random_bytes(format, size);
    const GLenum target = depth ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    GLenum layout, type;
    layout_of(format, &layout, &type);
    glBindTexture(target, wpl_gl_name(from));
    if (depth)
        glTexSubImage3D(target, 0, 0, 0, 0, WIDTH, HEIGHT, (GLsizei)depth, layout, type, sent);
    else
        glTexSubImage2D(target, 0, 0, 0, WIDTH, HEIGHT, layout, type, sent);

    wpl_buffer *between = device_array(NULL, size);
    const wpl_gl_use uses[] = {{from, WPL_GL_READ}, {to, WPL_GL_OVERWRITE}};
    wpl_stream *recorder = wpl_gl_begin(bridge, uses, WPL_COUNT(uses));
    wpl_copy_from_image(recorder, between, 0, wpl_gl_image(from));
    wpl_copy_to_image(recorder, wpl_gl_image(to), between, 0);
    assert_ok(wpl_gl_end(bridge));

    uint8_t *back = host_array(size);
    glBindTexture(target, wpl_gl_name(to));
    glGetTexImage(target, 0, layout, type, back);
    if (memcmp(download(between), sent, size) != 0)
        fail_msg("%s changed on its way in", info->name);
    if (memcmp(back, sent, size) != 0) fail_msg("%s changed on its way out", info->name);
    wpl_gl_resource_destroy(from);
    wpl_gl_resource_destroy(to);
}

TEST_ON_EACH_PATH(every_format_keeps_its_bits, false) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (wpl_format format = 0; format < WPL_FORMAT_ANY; format++)
        if (format != WPL_FORMAT_BGRA8) round_trip(bridge, format, 0);
    round_trip(bridge, WPL_FORMAT_R32F, 5);
}

TEST_ON_EACH_PATH(resources_start_with_their_data_or_zeros, false) {
    const void *data = random_bytes(1, PICTURE), *zeros = host_array(PICTURE);
    for (int given = 1; given >= 0; given--) {
        const void *start = given ? data : NULL;
        wpl_gl_resource *texture =
            wpl_gl_create_texture(bridge, &(wpl_image_desc){WIDTH, HEIGHT, .data = start});
        wpl_gl_resource *buffer =
            wpl_gl_create_buffer(bridge, &(wpl_buffer_desc){PICTURE - 1, .data = start});
        assert_int_equal(wpl_gl_resource_path(texture), wpl_gl_get_info(bridge)->path);
        assert_int_equal(wpl_gl_resource_path(buffer), wpl_gl_get_info(bridge)->path);
        assert_memory_equal(read_rgba8(wpl_gl_name(texture), PICTURE), given ? data : zeros,
                            PICTURE);
        assert_memory_equal(read_gl_buffer(wpl_gl_name(buffer), PICTURE - 1), given ? data : zeros,
                            PICTURE - 1);
        wpl_gl_resource_destroy(texture);
        wpl_gl_resource_destroy(buffer);
    }
}

TEST_ON_EACH_PATH(a_kernel_changes_the_hosts_own_texture, false) {
    const GLenum internal_formats[] = {GL_RGBA8, GL_RGBA};
    for (size_t i = 0; i < WPL_COUNT(internal_formats); i++) {
        const uint8_t *data = random_bytes(i, PICTURE);
        const GLuint texture = host_texture(internal_formats[i], WIDTH, HEIGHT, data);
        wpl_gl_resource *wrapped = wpl_gl_wrap_texture(bridge, texture);
        assert_int_equal(wpl_gl_name(wrapped), texture);
        assert_ok(invert_texture(bridge, wrapped));
        wpl_gl_resource_destroy(wrapped);
        assert_inverse(read_rgba8(texture, PICTURE), data, PICTURE);
    }
}

/* No read comes between the frames, so only the hand-overs keep them in order. */
TEST_ON_EACH_PATH(gl_and_kernels_take_turns_on_buffers, false) {
    enum { FRAMES = 50, SIZE = WORDS * 4 };
    const uint32_t *start = random_bytes(2, SIZE);
    wpl_gl_resource *made = wpl_gl_create_buffer(bridge, &(wpl_buffer_desc){SIZE, .data = start});
    wpl_gl_resource *wrapped = wpl_gl_wrap_buffer(bridge, host_gl_buffer(SIZE, NULL));
    glBindBuffer(GL_COPY_READ_BUFFER, wpl_gl_name(made));
    glBindBuffer(GL_COPY_WRITE_BUFFER, wpl_gl_name(wrapped));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, SIZE);
        const wpl_gl_use uses[] = {{made, WPL_GL_OVERWRITE}, {wrapped, WPL_GL_READ_WRITE}};
        wpl_stream *recorder = wpl_gl_begin(bridge, uses, WPL_COUNT(uses));
        launch_add(recorder, wpl_gl_buffer(wrapped), 3);
        wpl_copy(recorder, wpl_gl_buffer(made), 0, wpl_gl_buffer(wrapped), 0, SIZE);
        assert_ok(wpl_gl_end(bridge));
    }
    const uint32_t *got = read_gl_buffer(wpl_gl_name(wrapped), SIZE);
    for (size_t i = 0; i < WORDS; i++) assert_int_equal(got[i], start[i] + 3 * FRAMES);
}

TEST_ON_EACH_PATH(a_kernel_sees_what_gl_rendered, false) {
    wpl_gl_resource *target =
        wpl_gl_create_texture(bridge, &(wpl_image_desc){WIDTH, .height = HEIGHT});
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, wpl_gl_name(target), 0);
    for (int level = 1; level < 250; level += 31) {
        glClearColor((float)level / 255, 0, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_ok(invert_texture(bridge, target));
        uint8_t got[4];
        glReadPixels(WIDTH - 1, HEIGHT - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, got);
        assert_inverse(got, (const uint8_t[]){(uint8_t)level, 0, 255, 255}, sizeof got);
    }
}

TEST_ON_EACH_PATH(an_error_gives_the_resources_back_unharmed, false) {
    const uint8_t *data = random_bytes(3, PICTURE);
    const GLuint texture = host_texture(GL_RGBA8, WIDTH, HEIGHT, data);
    wpl_gl_resource *wrapped = wpl_gl_wrap_texture(bridge, texture);
    wpl_stream *recorder = wpl_gl_begin(bridge, &(wpl_gl_use){wrapped, WPL_GL_OVERWRITE}, 1);
    WPL_LAUNCH(recorder, test_kernel(gpu, "invert_image"), wpl_threads(1),
               wpl_img("misspelt", wpl_gl_image(wrapped)));
    assert_fails(wpl_gl_end(bridge), WPL_ERROR_ARGUMENT, "misspelt");
    assert_ok(invert_texture(bridge, wrapped));
    assert_inverse(read_rgba8(texture, PICTURE), data, PICTURE);
}

static void count_waits_and_staging(wpl_gl *bridge) {
    wpl_gl_resource *frame =
        wpl_gl_create_texture(bridge, &(wpl_image_desc){WIDTH, .height = HEIGHT});
    const wpl_device_stats before = wpl_device_get_stats(gpu);
    for (int i = 0; i < 10; i++) assert_ok(invert_texture(bridge, frame));
    const wpl_device_stats after = wpl_device_get_stats(gpu);
    assert_int_equal(after.waits, before.waits);
    assert_int_equal(after.staged_bytes, before.staged_bytes);
    assert_int_equal(after.submits, before.submits + 10);
}

TEST(with_semaphores_a_frame_is_one_submit_and_no_wait) {
    on_gl_path(WPL_GL_SHARED, false, count_waits_and_staging);
}

GPU_MAIN(GPU_TESTS_ON_EACH_PATH(every_format_keeps_its_bits),
         GPU_TESTS_ON_EACH_PATH(resources_start_with_their_data_or_zeros),
         GPU_TESTS_ON_EACH_PATH(a_kernel_changes_the_hosts_own_texture),
         GPU_TESTS_ON_EACH_PATH(gl_and_kernels_take_turns_on_buffers),
         GPU_TESTS_ON_EACH_PATH(a_kernel_sees_what_gl_rendered),
         GPU_TESTS_ON_EACH_PATH(an_error_gives_the_resources_back_unharmed),
         GPU_TEST(with_semaphores_a_frame_is_one_submit_and_no_wait))
