/* The bridge works in any GL state, leaves that state alone, and names each misuse. */
#include "gl_host.h"
#include "support/kernels.h"

enum { SIDE = 19, PICTURE = SIDE * SIDE * 4 };

static const GLenum STORE[] = {GL_PACK_SWAP_BYTES,    GL_PACK_ROW_LENGTH,    GL_PACK_SKIP_ROWS,
                               GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_IMAGES,   GL_PACK_IMAGE_HEIGHT,
                               GL_UNPACK_SWAP_BYTES,  GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_ROWS,
                               GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT,
                               GL_PACK_ALIGNMENT,     GL_UNPACK_ALIGNMENT};
static const GLenum TRANSFER[] = {GL_MAP_COLOR,   GL_RED_SCALE,   GL_RED_BIAS,
                                  GL_GREEN_SCALE, GL_GREEN_BIAS,  GL_BLUE_SCALE,
                                  GL_BLUE_BIAS,   GL_ALPHA_SCALE, GL_ALPHA_BIAS};
static const GLenum BUFFER_TARGETS[] = {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,
                                        GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER};
static const GLenum BINDINGS[] = {GL_PIXEL_PACK_BUFFER_BINDING,
                                  GL_PIXEL_UNPACK_BUFFER_BINDING,
                                  GL_COPY_READ_BUFFER_BINDING,
                                  GL_COPY_WRITE_BUFFER_BINDING,
                                  GL_TEXTURE_BINDING_2D,
                                  GL_TEXTURE_BINDING_3D,
                                  GL_ACTIVE_TEXTURE,
                                  GL_ARRAY_BUFFER_BINDING};

typedef struct gl_state {
    float store[WPL_COUNT(STORE)], transfer[WPL_COUNT(TRANSFER)], bindings[WPL_COUNT(BINDINGS)];
    float filter, base_level; /* of the bound texture */
} gl_state;

static gl_state look(void) {
    gl_state state;
    for (size_t i = 0; i < WPL_COUNT(STORE); i++) glGetFloatv(STORE[i], &state.store[i]);
    for (size_t i = 0; i < WPL_COUNT(TRANSFER); i++) glGetFloatv(TRANSFER[i], &state.transfer[i]);
    for (size_t i = 0; i < WPL_COUNT(BINDINGS); i++) glGetFloatv(BINDINGS[i], &state.bindings[i]);
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &state.filter);
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, &state.base_level);
    return state;
}

static void make_a_mess(GLuint texture) {
    for (size_t i = 0; i < WPL_COUNT(STORE); i++) glPixelStorei(STORE[i], 8);
    for (size_t i = 0; i < WPL_COUNT(TRANSFER); i++) glPixelTransferf(TRANSFER[i], 0.25F);
    for (size_t i = 0; i < WPL_COUNT(BUFFER_TARGETS); i++)
        glBindBuffer(BUFFER_TARGETS[i], host_gl_buffer(4, NULL));
    glActiveTexture(GL_TEXTURE5);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_RASTERIZER_DISCARD);
    glEnable(0); /* an error that the host has yet to collect */
}

TEST_ON_EACH_PATH(any_state_will_do_and_stays, true) {
    const uint8_t *data = random_bytes(1, PICTURE);
    const GLuint texture = host_texture(GL_RGBA8, SIDE, SIDE, data);
    const GLuint buffer = host_gl_buffer(PICTURE, NULL);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
    make_a_mess(texture);
    const gl_state before = look();

    wpl_gl *second = wpl_gl_create(gpu, &(wpl_gl_desc){gl_loader, wpl_gl_get_info(bridge)->path});
    wpl_gl_resource *picture = wpl_gl_wrap_texture(second, texture);
    wpl_gl_resource *bytes = wpl_gl_wrap_buffer(second, buffer);
    wpl_gl_resource *volume = wpl_gl_create_texture(
        second, &(wpl_image_desc){SIDE, SIDE, 2, WPL_FORMAT_R16UI, .data = data});
    assert_ok(invert_texture(second, picture));
    const wpl_gl_use uses[] = {{volume, WPL_GL_READ}, {bytes, WPL_GL_OVERWRITE}};
    wpl_copy_from_image(wpl_gl_begin(second, uses, 2), wpl_gl_buffer(bytes), 0,
                        wpl_gl_image(volume));
    assert_ok(wpl_gl_end(second));
    wpl_gl_destroy(second);

    const gl_state after = look();
    assert_memory_equal(&after, &before, sizeof before);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glPopClientAttrib();
    glPopAttrib();
    assert_inverse(read_rgba8(texture, PICTURE), data, PICTURE);
    assert_memory_equal(read_gl_buffer(buffer, PICTURE), data, PICTURE);
}

static void misuse_resources(wpl_gl *bridge) {
    const wpl_result argument = WPL_ERROR_ARGUMENT, unsupported = WPL_ERROR_UNSUPPORTED;
    wpl_image_desc image = {SIDE, SIDE, .format = WPL_FORMAT_BGRA8};
    assert_fails(created(wpl_gl_create_texture(bridge, &image)), unsupported, "try rgba8");
    image = (wpl_image_desc){.width = 1 << 20, .height = 1};
    assert_fails(created(wpl_gl_create_texture(bridge, &image)), WPL_ERROR_LIMIT, "texels a side");
    image.width = 0;
    assert_fails(created(wpl_gl_create_texture(bridge, &image)), argument, "at least 1");
    assert_fails(created(wpl_gl_create_texture(bridge, NULL)), argument, "'desc' is NULL");
    assert_fails(created(wpl_gl_create_buffer(bridge, &(wpl_buffer_desc){0})), argument, "empty");

    assert_fails(created(wpl_gl_wrap_texture(bridge, 999)), argument, "999 is not a texture");
    assert_fails(created(wpl_gl_wrap_buffer(bridge, 999)), argument, "999 is not a buffer");
    assert_fails(created(wpl_gl_wrap_texture(bridge, host_texture(GL_RGB8, 4, 4, NULL))),
                 unsupported, "internal format 0x8051");
    assert_fails(created(wpl_gl_wrap_texture(bridge, host_texture(GL_RGBA8, 0, 0, NULL))), argument,
                 "no storage");
    const GLuint buffer = host_gl_buffer(16, NULL);
    wpl_gl_resource *wrapped = wpl_gl_wrap_buffer(bridge, buffer);
    assert_fails(created(wpl_gl_image(wrapped)), argument, "call wpl_gl_buffer");
    glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
    assert_fails(created(wpl_gl_wrap_buffer(bridge, buffer)), argument, "glUnmapBuffer");
}

static wpl_result hand_over(wpl_gl *bridge, const wpl_gl_use *uses, size_t count) {
    wpl_gl_begin(bridge, uses, count);
    return wpl_gl_end(bridge);
}

static void misuse_hand_overs(wpl_gl *bridge) {
    const wpl_result argument = WPL_ERROR_ARGUMENT;
    wpl_gl_resource *texture = wpl_gl_wrap_texture(bridge, host_texture(GL_RGBA8, 4, 4, NULL));
    const wpl_gl_use twice[] = {{texture, WPL_GL_READ}, {texture, WPL_GL_READ}};
    assert_fails(created(wpl_gl_buffer(texture)), argument, "call wpl_gl_image");
    assert_fails(wpl_gl_end(bridge), argument, "without wpl_gl_begin");
    assert_fails(hand_over(bridge, twice, 2), argument, "uses[1] repeats uses[0]");
    assert_fails(hand_over(bridge, twice, WPL_GL_MAX_USES + 1), WPL_ERROR_LIMIT, "at most 64");
    assert_fails(hand_over(bridge, &(wpl_gl_use){texture, 7}, 1), argument, "no wpl_gl_access");

    wpl_gl *other = wpl_gl_create(gpu, &(wpl_gl_desc){.get_proc_address = gl_loader});
    assert_fails(hand_over(other, twice, 1), argument, "another bridge's");
    wpl_gl_destroy(other);

    wpl_gl_begin(bridge, twice, 1);
    assert_fails(created(wpl_gl_wrap_texture(bridge, 1)), argument, "before wpl_gl_begin");
    assert_fails(hand_over(bridge, twice, 1), argument, "came twice");
    assert_ok(hand_over(bridge, twice, 1));

    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 400, 400, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    assert_fails(hand_over(bridge, twice, 1), argument, "wrap it again");

    texture = wpl_gl_create_texture(bridge, &(wpl_image_desc){.width = 4, .height = 4});
    wpl_gl_begin(bridge, &(wpl_gl_use){texture, WPL_GL_READ_WRITE}, 1);
    wpl_gl_resource_destroy(texture);
    assert_fails(wpl_gl_end(bridge), argument, "destroyed between");
}

TEST_ON_EACH_PATH(each_misuse_is_named, false) {
    misuse_resources(bridge);
    misuse_hand_overs(bridge);
}

static const char *posed_version;
static const char *get_posed_string(GLenum name) { return name == GL_VERSION ? posed_version : ""; }
static wpl_gl_proc find_posed(const char *name) {
    return strcmp(name, "glGetString") == 0 ? (wpl_gl_proc)get_posed_string : NULL;
}

static wpl_result bridge_to(const char *version) {
    posed_version = version;
    return created(wpl_gl_create(gpu, &(wpl_gl_desc){.get_proc_address = find_posed}));
}

TEST(an_unfit_context_is_named) {
    assert_fails(bridge_to(NULL), WPL_ERROR_ARGUMENT, "no OpenGL context is current");
    assert_fails(bridge_to("2.1 Mesa"), WPL_ERROR_UNSUPPORTED, "'2.1 Mesa', and sharing needs");
    assert_fails(bridge_to("OpenGL ES 3.2"), WPL_ERROR_UNSUPPORTED, "desktop OpenGL 3.3");
    assert_fails(bridge_to("4.6"), WPL_ERROR_ARGUMENT, "get_proc_address does not find gl");
    assert_fails(created(wpl_gl_create(gpu, &(wpl_gl_desc){0})), WPL_ERROR_ARGUMENT,
                 "'get_proc_address' is NULL");
}

static void get_foreign_uuid(GLenum name, GLuint index, GLubyte *uuid) {
    (void)name, (void)index;
    memset(uuid, 0xEE, GL_UUID_SIZE_EXT);
}

static wpl_gl_proc find_on_another_gpu(const char *name) {
    return strcmp(name, "glGetUnsignedBytei_vEXT") ? gl_loader(name)
                                                   : (wpl_gl_proc)get_foreign_uuid;
}

static void open_beside_the_context(wpl_gl *bridge) {
    (void)bridge;
    const wpl_device_desc desc = gpu_desc();
    wpl_device *device = wpl_gl_device_open(&desc, gl_loader);
    wpl_gl *same = wpl_gl_create(device, &(wpl_gl_desc){.get_proc_address = gl_loader});
    wpl_gl *foreign =
        wpl_gl_create(device, &(wpl_gl_desc){.get_proc_address = find_on_another_gpu});
    assert_ok(created(same && foreign ? same : NULL));
    assert_int_not_equal(wpl_gl_get_info(same)->path, WPL_GL_COPIED);
    assert_int_equal(wpl_gl_get_info(foreign)->path, WPL_GL_COPIED);
    assert_non_null(strstr(wpl_gl_get_info(foreign)->explanation, "another GPU"));
    wpl_gl_destroy(foreign);
    wpl_gl_destroy(same);
    wpl_device_close(device);
}

TEST(memory_is_shared_only_where_the_uuids_match) {
    on_gl_path(WPL_GL_SHARED_WAITING, false, open_beside_the_context);
}

GPU_MAIN(GPU_TESTS_ON_EACH_PATH(any_state_will_do_and_stays),
         GPU_TESTS_ON_EACH_PATH(each_misuse_is_named), GPU_TEST(an_unfit_context_is_named),
         GPU_TEST(memory_is_shared_only_where_the_uuids_match))
