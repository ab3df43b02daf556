#include "gl_context.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <stdlib.h>

static GLFWwindow *window;

static lgl_context *open_in_hidden_window(void) {
    if (!glfwInit()) return NULL;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    window = glfwCreateWindow(1, 1, "warpline", NULL, NULL);
    glfwDefaultWindowHints();
    if (!window) return NULL;
    glfwMakeContextCurrent(window);
    return lgl_context_open(&(lgl_context_desc){.use_current = true});
}

lgl_context *gl_context_open(const wpl_device_info *vulkan) {
    const char *name = getenv("WARPLINE_GL_DEVICE");
    if (name && !*name) name = NULL;
    lgl_context *gl =
        lgl_context_open(&(lgl_context_desc){.name = name, .uuid = vulkan ? vulkan->uuid : NULL});
    return gl || name ? gl : open_in_hidden_window();
}

void gl_context_close(lgl_context *gl) {
    lgl_context_close(gl);
    if (window) glfwDestroyWindow(window);
    window = NULL;
}
