/* One argument of `warpline run`: from the command line to the device, and back to a file. */
#ifndef RUN_OPERAND_H
#define RUN_OPERAND_H

#include "repack.h"

typedef struct operand {
    char name[256];
    const char *text; /* a file or numbers; NULL for one that --out creates */
    wpl_target target;
    array host; /* the values as a file has them; for numbers and raw files, plain bytes */
    bool is_raw;
    repack_plan plan; /* between `host` and the block, unless raw */
    array bytes;      /* of a value, in the kernel's layout */
    wpl_buffer *buffer;
    wpl_image *image;
} operand;

/* What --out NAME=FILE[[:DTYPE]:SHAPE] asks for. */
typedef struct result_file {
    char name[256], path[4096];
    bool has_dtype, has_shape;
    array_dtype dtype;
    array_shape shape;
    operand *source;
} result_file;

/* Splits NAME=TEXT. False if it is not of that form. */
bool operand_parse(const char *word, operand *parsed);
wpl_result result_file_parse(const char *word, result_file *parsed);

/* Whether the target takes a buffer or an image, rather than values. */
bool operand_is_resource(const wpl_target *target);

/* Each needs `target` set. */
wpl_result operand_load(operand *loaded, wpl_device *device);
wpl_result operand_create(operand *created, const result_file *result, wpl_device *device);

/* Zeros, of the type and shape of another. */
wpl_result operand_create_like(operand *created, const operand *model, wpl_device *device);

wpl_arg operand_argument(const operand *given, wpl_filter filter, wpl_wrap wrap);

/* Finds what would keep a result from being saved, before the kernel runs. */
wpl_result result_file_check(const result_file *result);
wpl_result result_file_write(const result_file *result, wpl_stream *stream, output_set *outputs);

void operand_free(operand *freed);

#endif
