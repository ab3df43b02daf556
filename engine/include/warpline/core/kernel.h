/* Kernels: ordinary Vulkan compute shaders, and what reflection finds in them. */
#ifndef WARPLINE_CORE_KERNEL_H
#define WARPLINE_CORE_KERNEL_H

#include "argument.h"
#include "device.h"

/* A kernel that the build compiled and embedded: see warpline_embed_kernels in CMake. */
typedef struct wpl_embedded_kernel {
    const char *label;
    const uint32_t *spirv;
    size_t spirv_size;
    /* The same compiled with WPL_SUBGROUPS=0, or NULL. It runs where a device lacks any of the
     * vote, arithmetic, ballot and two shuffle operations. */
    const uint32_t *plain_spirv;
    size_t plain_spirv_size;
} wpl_embedded_kernel;

/* A text that #include finds by name, ahead of any file. */
typedef struct wpl_include {
    const char *name, *text;
} wpl_include;

/* What a kernel reports of itself. A failure becomes its stream's error, WPL_ERROR_KERNEL. */
typedef enum wpl_debug_level {
    WPL_DEBUG_DEFAULT,  /* as WARPLINE_DEBUG=off|messages|bounds says, or else messages */
    WPL_DEBUG_OFF,      /* wpl_assert and wpl_print are taken out of the code */
    WPL_DEBUG_MESSAGES, /* they work; a kernel that has neither pays nothing */
    WPL_DEBUG_BOUNDS    /* and each index into a buffer's or a shared array is checked */
} wpl_debug_level;

typedef struct wpl_kernel_desc {
    /* Exactly one of these four. */
    const char *path;   /* a GLSL or SPIR-V file */
    const char *source; /* GLSL text */
    const void *spirv;
    const wpl_embedded_kernel *embedded;
    size_t spirv_size;

    /* GLSL only. Each list of strings ends with NULL. <warpline/...> is always found. */
    const char *const *defines; /* "NAME" or "NAME=VALUE" */
    const char *const *include_dirs;
    const wpl_include *includes;
    size_t include_count;

    const wpl_arg *constants; /* specialization constants, as scalars */
    size_t constant_count;
    /* Asks for full subgroups of this size; an error where the device cannot promise them. */
    uint32_t subgroup_size;
    /* Turns bounds checking off, where the device allows, for a kernel that needs none. */
    bool unchecked;
    /* Only for asking about: it is held to none of the device's limits, and cannot be launched. */
    bool reflect_only;

    wpl_debug_level debug;
    /* Each launch and replay first looks whether `path` or an included file has changed, and if so
     * runs the new code. Code that does not compile, or does not suit the launch, is passed over.
     */
    bool watch;
    /* Gets each line that the kernel prints, and the reason why new code was passed over. It may
     * run on any thread that uses the device, and must call nothing of Warpline's.
     * Default: the device's on_message; with neither, prints are taken out of the code. */
    wpl_message_fn on_message;
    void *user;
    const char *label; /* default: the file's name */
} wpl_kernel_desc;

/* Any thread may call this, and use the kernel; `desc` need not outlive the call. NULL on failure:
 * WPL_ERROR_FILE, _COMPILE, _ARGUMENT for a wrong constant, and _UNSUPPORTED or _LIMIT for what the
 * device cannot run. */
WPL_API wpl_kernel *wpl_kernel_create(wpl_device *device, const wpl_kernel_desc *desc);

/* Work that is recorded, and graphs, keep the kernel alive. */
WPL_API void wpl_kernel_destroy(wpl_kernel *kernel);

/* Looks at a watched kernel's files now, as a launch would. Returns WPL_OK if it has taken new
 * code, WPL_PENDING if nothing has changed, or the error for which it keeps the old. */
WPL_API wpl_result wpl_kernel_reload(wpl_kernel *kernel);

/* How a block or one of its members lies in memory, after specialization. */
typedef struct wpl_layout wpl_layout;
struct wpl_layout {
    const char *name;
    wpl_type type;   /* of the scalars, or WPL_STRUCT; an array has its element's */
    uint32_t offset; /* from the start of the enclosing struct */
    uint32_t size;   /* a run-time array counts as 0 */
    uint32_t rows, columns, matrix_stride;
    bool row_major;
    const wpl_layout *element; /* arrays only */
    uint32_t length, stride;   /* length is 0 for a run-time array */
    const wpl_layout *members; /* structs only */
    uint32_t member_count;
};

typedef enum wpl_parameter_kind {
    WPL_PARAMETER_STORAGE_BUFFER,
    WPL_PARAMETER_UNIFORM_BUFFER,
    WPL_PARAMETER_STORAGE_IMAGE,
    WPL_PARAMETER_COMBINED_SAMPLER,
    WPL_PARAMETER_TEXTURE,
    WPL_PARAMETER_SAMPLER,
    WPL_PARAMETER_PUSH_BLOCK,
    WPL_PARAMETER_CONSTANT
} wpl_parameter_kind;

/* One binding (or one element of an array of them), the push block, or one constant.
 * Blocks that alias one binding are one parameter, which answers to all their names. */
typedef struct wpl_parameter {
    wpl_parameter_kind kind;
    const char *name; /* the shortest name that resolves to it */
    uint32_t set, binding, array_index;
    bool reads, writes;       /* what the code does; with neither, the argument may be left out */
    const wpl_layout *layout; /* blocks and constants */
    wpl_format format;        /* images */
    wpl_type texel_type;
    uint32_t dimensions;
    uint32_t constant_id;
    double constant_value;
} wpl_parameter;

typedef struct wpl_kernel_info {
    const char *label;
    uint32_t group_size[3];
    uint32_t shared_memory;
    /* It takes its index from <warpline/grid.glsl>, so a long 1D launch may be folded into 2D. */
    bool folds_grid;
    bool loops; /* its code holds a loop */
    /* Bindings in order of set, binding and index; then the push block; then the constants. */
    const wpl_parameter *parameters;
    uint32_t parameter_count;
} wpl_kernel_info;

/* Of its present code, and valid while the kernel lives. NULL for NULL. */
WPL_API const wpl_kernel_info *wpl_kernel_get_info(const wpl_kernel *kernel);

/* What a name stands for: a whole parameter, or a part of a uniform or push block. */
typedef struct wpl_target {
    const wpl_parameter *parameter;
    const wpl_layout *layout; /* of the part named; NULL for images and samplers */
    uint32_t offset;          /* from the start of the block */
} wpl_target;

/* Looks a name up as a launch does. An unknown or ambiguous one is an error that lists choices. */
WPL_API wpl_result wpl_kernel_resolve(const wpl_kernel *kernel, const char *name,
                                      wpl_target *target);

#endif
