/* The sum of saxpy.c as it was written in 2005: OpenGL 2.1, rectangle textures,
 * EXT_framebuffer_object and one quad. Only the window is of today: it would have been GLUT's.
 * The kernel is shaders/examples/saxpy_2005.frag. */
#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <stdio.h>

/* Four floats to a texel, so four values are an array of 1 x 1. */
enum { WIDTH = 1, HEIGHT = 1, COUNT = 4 * WIDTH * HEIGHT };

static const char *const sources[] = {
#define TEXT(file, text) text
#include "saxpy_2005.texts"
};

/* There is no context without a window. */
static bool open_window(void) {
    if (!glfwInit()) return false;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 2);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwMakeContextCurrent(glfwCreateWindow(1, 1, "saxpy", NULL, NULL));
    return glfwGetCurrentContext() && epoxy_has_gl_extension("GL_EXT_framebuffer_object") &&
           epoxy_has_gl_extension("GL_ARB_texture_rectangle") &&
           epoxy_has_gl_extension("GL_ARB_texture_float");
}

/* An array is a texture. A rectangle texture is addressed in texels, not from 0 to 1. */
static GLuint create_array(GLenum unit, const float *values) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_RECTANGLE_ARB, texture);
    glTexParameteri(GL_TEXTURE_RECTANGLE_ARB, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_RECTANGLE_ARB, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_RECTANGLE_ARB, 0, GL_RGBA32F_ARB, WIDTH, HEIGHT, 0, GL_RGBA, GL_FLOAT,
                 values);
    return texture;
}

/* The output is a texture too, and never one of the inputs. */
static bool draw_into(GLuint texture) {
    GLuint framebuffer;
    glGenFramebuffersEXT(1, &framebuffer);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, framebuffer);
    glFramebufferTexture2DEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT,
                              GL_TEXTURE_RECTANGLE_ARB, texture, 0);
    return glCheckFramebufferStatusEXT(GL_FRAMEBUFFER_EXT) == GL_FRAMEBUFFER_COMPLETE_EXT;
}

/* A kernel is a fragment shader. */
static void use_kernel(float a) {
    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, sources, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "x"), 0);
    glUniform1i(glGetUniformLocation(program, "y"), 1);
    glUniform1f(glGetUniformLocation(program, "a"), a);
}

/* A launch is a quad that covers one pixel for each texel. */
static void draw_quad(void) {
    static const GLint corners[4][2] = {{0, 0}, {WIDTH, 0}, {WIDTH, HEIGHT}, {0, HEIGHT}};
    glViewport(0, 0, WIDTH, HEIGHT);
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, WIDTH, 0, HEIGHT, -1, 1);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        glTexCoord2iv(corners[i]);
        glVertex2iv(corners[i]);
    }
    glEnd();
}

static bool saxpy(float a, const float *x, float *y) {
    create_array(0, x);
    create_array(1, y);
    if (!draw_into(create_array(2, NULL))) return false;
    use_kernel(a);
    draw_quad();
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, y);
    return glGetError() == GL_NO_ERROR;
}

int main(void) {
    float x[COUNT] = {1, 2, 3, 4}, y[COUNT] = {10, 20, 30, 40};
    const bool done = open_window() && saxpy(2, x, y);
    if (done)
        printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
    else
        fputs("this needs a display, and OpenGL 2.1 that can draw into float textures\n", stderr);
    glfwTerminate();
    return !done;
}
