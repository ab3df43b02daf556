/* Moves tightly packed floats to and from the rectangles of a texture that hold them. */
#include "array.h"

#include <stdlib.h>

typedef struct block {
    lgl_texel at;
    size_t rows, columns;
    size_t first, stride; /* in the host's floats */
} block;

typedef struct transfer {
    lgl_array *array;
    const float *from; /* one of these two */
    float *to;
} transfer;

enum { CHUNK_BYTES = 2 << 20 };

/* While the GPU takes one pixel buffer, the next is filled. On an H100 that is up to three times as
 * fast as giving the driver the array; for downloads it is slower. */
static void stream_up(const transfer *move, block part) {
    lgl_context *gl = move->array->object.gl;
    const size_t pitch = part.columns * sizeof(float), rows = CHUNK_BYTES / pitch;
    for (size_t row = 0; row < part.rows; row += rows) {
        const size_t height = lgl_least(rows, part.rows - row);
        GLuint *buffer = &gl->upload_buffers[row / rows % 2];
        const bool is_new = *buffer == 0;
        if (is_new) glGenBuffers(1, buffer);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, *buffer);
        if (is_new) glBufferData(GL_PIXEL_UNPACK_BUFFER, CHUNK_BYTES, NULL, GL_STREAM_DRAW);
        char *chunk = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, CHUNK_BYTES,
                                       GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        for (size_t i = 0; chunk && i < height; i++)
            memcpy(chunk + i * pitch, move->from + part.first + (row + i) * part.stride, pitch);
        if (!chunk || !glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER)) {
            lgl_fail(gl, LGL_ERROR_MEMORY, "the driver cannot map a pixel buffer");
            break;
        }
        glTexSubImage2D(GL_TEXTURE_2D, 0, part.at.x, part.at.y + (GLint)row,
                        (GLsizei)(part.columns / 4), (GLsizei)height, GL_RGBA, GL_FLOAT, NULL);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void move_texels(const transfer *move, block part) {
    const GLsizei width = (GLsizei)(part.columns / 4), height = (GLsizei)part.rows;
    const GLint row_length = (GLint)(part.stride / 4);
    if (!move->from) {
        glPixelStorei(GL_PACK_ROW_LENGTH, row_length);
        glBindFramebuffer(GL_FRAMEBUFFER, move->array->framebuffer);
        glReadPixels(part.at.x, part.at.y, width, height, GL_RGBA, GL_FLOAT, move->to + part.first);
        return;
    }
    const bool streams = part.rows * part.columns * sizeof(float) > CHUNK_BYTES;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, streams ? 0 : row_length);
    glBindTexture(GL_TEXTURE_2D, move->array->texture);
    if (streams)
        stream_up(move, part);
    else
        glTexSubImage2D(GL_TEXTURE_2D, 0, part.at.x, part.at.y, width, height, GL_RGBA, GL_FLOAT,
                        move->from + part.first);
}

/* Rows that are not whole texels pass through a padded copy. */
static void move_block(const transfer *move, block part) {
    if (part.rows == 0 || part.columns == 0) return;
    if (part.columns % 4 == 0 && part.stride % 4 == 0) {
        move_texels(move, part);
        return;
    }
    const size_t pitch = 4 * lgl_texels(part.columns), size = part.columns * sizeof(float);
    float *padded = lgl_allocate(move->array->object.gl, part.rows * pitch, sizeof *padded);
    if (!padded) return;
    for (size_t row = 0; move->from && row < part.rows; row++)
        memcpy(padded + row * pitch, move->from + part.first + row * part.stride, size);
    move_texels(&(transfer){move->array, move->from ? padded : NULL, padded},
                (block){part.at, part.rows, pitch, 0, pitch});
    for (size_t row = 0; !move->from && row < part.rows; row++)
        memcpy(move->to + part.first + row * part.stride, padded + row * pitch, size);
    free(padded);
}

static void move_vector(const transfer *move) {
    const size_t count = lgl_count(move->array), pitch = 4 * (size_t)move->array->layout.width;
    const size_t rows = count / pitch;
    move_block(move, (block){{0, 0}, rows, pitch, 0, pitch});
    move_block(move, (block){{0, (int)rows}, 1, count % pitch, rows * pitch, pitch});
}

static void move_matrix(const transfer *move) {
    const lgl_array *array = move->array;
    const size_t rows = array->shape.rows, columns = array->shape.columns;
    const size_t strip_rows = array->layout.fold == LGL_TALL ? (size_t)array->layout.height : rows;
    const size_t strip_columns = 4 * (size_t)array->layout.width;
    for (size_t row = 0; row < rows; row += strip_rows)
        for (size_t column = 0; column < columns; column += strip_columns)
            move_block(move,
                       (block){lgl_locate(array, row, column), lgl_least(strip_rows, rows - row),
                               lgl_least(strip_columns, columns - column), row * columns + column,
                               columns});
}

static void move_array(lgl_context *gl, const transfer *move, size_t count) {
    if (!lgl_require_object(gl, "array", move->array)) return;
    if (count != lgl_count(move->array))
        lgl_fail(gl, LGL_ERROR_ARGUMENT, "'count' is %zu, and the array%s holds %zu", count,
                 move->array->label, lgl_count(move->array));
    else if (count > 0 && lgl_require(gl, "data", move->from ? move->from : move->to))
        (move->array->shape.vector ? move_vector : move_matrix)(move);
}

lgl_result lgl_write(lgl_context *gl, lgl_array *array, const float *data, size_t count) {
    if (lgl_begin(gl, "write")) move_array(gl, &(transfer){array, data, NULL}, count);
    return lgl_end(gl);
}

lgl_result lgl_read(lgl_context *gl, lgl_array *array, float *data, size_t count) {
    if (lgl_begin(gl, "read")) move_array(gl, &(transfer){array, NULL, data}, count);
    return lgl_end(gl);
}
