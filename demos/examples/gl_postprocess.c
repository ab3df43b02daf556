/* An OpenGL application that draws into a texture of its own, has a Warpline kernel post-process
 * it, and shows the result. The calls are the same whether the drivers share memory or not. */
#include "example.h"

#include "neon.comp.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <warpline/gl.h>

#define TEXT(name, contents) contents,
static const char *const SCENE_SHADERS[] = {
#include "gl_scene.texts"
};

typedef struct application {
    example_options options;
    GLFWwindow *window;
    int width, height;
    GLuint program, scene_texture, scene_framebuffer, result_framebuffer;

    wpl_device *gpu;
    wpl_gl *bridge;
    wpl_kernel *neon;
    wpl_gl_resource *scene, *result;
} application;

static wpl_result open_window(application *app) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_VISIBLE, !app->options.headless);
        app->window =
            glfwCreateWindow(EXAMPLE_WIDTH, EXAMPLE_HEIGHT, "Warpline in OpenGL", NULL, NULL);
    }
    if (!app->window) return wpl_fail(WPL_ERROR_UNSUPPORTED, "cannot open an OpenGL 3.3 window");
    glfwMakeContextCurrent(app->window);
    glfwSwapInterval(1);
    return WPL_OK;
}

static void create_scene(application *app) {
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    app->program = glCreateProgram();
    for (size_t i = 0; i < WPL_COUNT(stages); i++) {
        const GLuint shader = glCreateShader(stages[i]);
        glShaderSource(shader, 1, &SCENE_SHADERS[i], NULL);
        glCompileShader(shader);
        glAttachShader(app->program, shader);
    }
    glLinkProgram(app->program);
    glUseProgram(app->program);

    GLuint no_attributes;
    glGenVertexArrays(1, &no_attributes);
    glBindVertexArray(no_attributes);
    glGenTextures(1, &app->scene_texture);
    glGenFramebuffers(1, &app->scene_framebuffer);
    glGenFramebuffers(1, &app->result_framebuffer);
}

static void on_message(const char *message, void *user) {
    (void)user;
    fprintf(stderr, "validation: %s\n", message);
}

static wpl_result start_warpline(application *app) {
    const wpl_device_desc desc = {.validate = app->options.validate, .on_message = on_message};
    app->gpu = wpl_gl_device_open(&desc, glfwGetProcAddress);
    app->neon = wpl_kernel_create(app->gpu, &(wpl_kernel_desc){.embedded = &neon_kernel});
    app->bridge = wpl_gl_create(app->gpu, &(wpl_gl_desc){.get_proc_address = glfwGetProcAddress});
    if (!app->neon || !app->bridge) return wpl_last_result();
    puts(wpl_gl_get_info(app->bridge)->explanation);
    return WPL_OK;
}

static void attach(GLuint framebuffer, GLuint texture) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
}

/* Shows both ways to a resource: a texture of the application's, and one that Warpline makes. */
static wpl_result follow_window_size(application *app) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(app->window, &width, &height);
    if ((width == app->width && height == app->height) || width == 0 || height == 0) return WPL_OK;
    app->width = width;
    app->height = height;
    wpl_gl_resource_destroy(app->scene);
    wpl_gl_resource_destroy(app->result);

    glBindTexture(GL_TEXTURE_2D, app->scene_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    app->scene = wpl_gl_wrap_texture(app->bridge, app->scene_texture);
    app->result = wpl_gl_create_texture(
        app->bridge, &(wpl_image_desc){.width = (uint32_t)width, .height = (uint32_t)height});
    if (!app->scene || !app->result) return wpl_last_result();
    attach(app->scene_framebuffer, app->scene_texture);
    attach(app->result_framebuffer, wpl_gl_name(app->result));
    return WPL_OK;
}

static void draw_scene(const application *app, float time) {
    glBindFramebuffer(GL_FRAMEBUFFER, app->scene_framebuffer);
    glViewport(0, 0, app->width, app->height);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform1f(glGetUniformLocation(app->program, "time"), time);
    glUniform1f(glGetUniformLocation(app->program, "aspect"),
                (float)app->width / (float)app->height);
    glUniform1i(glGetUniformLocation(app->program, "count"), (GLint)app->options.count);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, (GLsizei)app->options.count);
}

static wpl_result post_process(const application *app) {
    const wpl_gl_use uses[] = {{app->scene, WPL_GL_READ}, {app->result, WPL_GL_OVERWRITE}};
    wpl_stream *stream = wpl_gl_begin(app->bridge, uses, WPL_COUNT(uses));
    WPL_LAUNCH(stream, app->neon, wpl_threads2((uint64_t)app->width, (uint64_t)app->height),
               wpl_img("scene", wpl_gl_image(app->scene)),
               wpl_img("result", wpl_gl_image(app->result)));
    return wpl_gl_end(app->bridge);
}

static void show_result(const application *app) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, app->result_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, app->width, app->height, 0, 0, app->width, app->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glfwSwapBuffers(app->window);
}

static wpl_result save_result(const application *app) {
    const uint32_t width = (uint32_t)app->width, height = (uint32_t)app->height;
    uint8_t *texels = malloc((size_t)width * height * 4);
    if (!texels) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for a picture");
    glReadPixels(0, 0, app->width, app->height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return example_save(app->options.screenshot, texels, width, height, true);
}

static wpl_result run(application *app) {
    if (open_window(app) != WPL_OK || start_warpline(app) != WPL_OK) return wpl_last_result();
    create_scene(app);
    for (uint64_t frame = 0; !app->options.frames || frame < app->options.frames; frame++) {
        if (follow_window_size(app) != WPL_OK) return wpl_last_result();
        draw_scene(app, (float)frame * app->options.step);
        if (post_process(app) != WPL_OK) return wpl_last_result();
        show_result(app);
        glfwPollEvents();
        if (glfwWindowShouldClose(app->window) || glfwGetKey(app->window, GLFW_KEY_ESCAPE)) break;
    }
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR) return wpl_fail(WPL_ERROR_DRIVER, "OpenGL error %#x", error);
    return app->options.screenshot ? save_result(app) : WPL_OK;
}

int main(int argc, const char **argv) {
    application app = {.options = example_parse(argc, argv, 9)};
    const wpl_result result = run(&app);
    wpl_gl_destroy(app.bridge);
    wpl_device_close(app.gpu);
    glfwTerminate();
    return example_exit_status(result == WPL_OK);
}
