#ifndef LGL_KERNEL_H
#define LGL_KERNEL_H

#include "array.h"

/* The control's workgroup. */
enum { LGL_GROUP_WIDTH = 16, LGL_GROUP_HEIGHT = 8 };

typedef struct lgl_uniform_type {
    GLenum type;
    const char *name;
    lgl_arg_kind kind;
    size_t components;
} lgl_uniform_type;

typedef struct lgl_uniform {
    char name[LGL_LABEL_SIZE];
    const lgl_uniform_type *type;
    GLint location, length;
    bool is_array;
    GLuint unit; /* of a sampler */
} lgl_uniform;

typedef struct lgl_program {
    GLuint name;
    GLint region, add; /* the locations of the wrapper's own uniforms */
    lgl_uniform *uniforms;
    size_t uniform_count;
} lgl_program;

struct lgl_kernel {
    lgl_object object;
    char label[LGL_LABEL_SIZE];
    char *source, *defines;
    int outputs;
    bool scatter;
    lgl_program programs[2];      /* for each lgl_mode, linked at its first use */
    char variant[LGL_LABEL_SIZE]; /* the defines of a built-in kernel */
};

/* The kernel's program for the context's mode; NULL on failure. */
const lgl_program *lgl_program_for(lgl_kernel *kernel);
void lgl_program_release(lgl_context *gl, lgl_program *program);

/* The text of a file of shaders/legacy. */
const char *lgl_shader_text(const char *file);

/* The context's one kernel for a file of shaders/legacy and its defines, given as "A=1 B=2".
 * The number of outputs is `outputs`, or LGL_SCATTERS. */
enum { LGL_SCATTERS = 0 };
lgl_kernel *lgl_builtin(lgl_context *gl, const char *file, int outputs, const char *defines);

#endif
