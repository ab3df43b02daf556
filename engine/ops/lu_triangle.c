/* Triangular solves: halved until a triangle fits one launch, so most of the work is products. */
#include "lu.h"

#include "lu_triangle.comp.h"

enum { STRIP = 32, SLAB = 16 }; /* as in lu_triangle.comp */

static void reverse_rows(lu_layout *layout, uint32_t rows) {
    layout->first += (rows - 1) * layout->row_stride;
    layout->row_stride = 0U - layout->row_stride;
}

static void reverse_columns(lu_layout *layout, uint32_t columns) {
    layout->first += (columns - 1) * layout->column_stride;
    layout->column_stride = 0U - layout->column_stride;
}

static wpl_result launch(wpl_stream *stream, wpl_kernel *kernel, lu_triangle triangle,
                         const lu_matrix *factors, const lu_matrix *b) {
    struct {
        lu_layout t, b;
        uint32_t rows, columns;
    } push = {.rows = b->rows, .columns = b->columns};
    const wpl_arg t_binding = lu_bind("factors", factors, &push.t);
    const wpl_arg b_binding = lu_bind("values", b, &push.b);
    if (triangle == LU_UPPER) {
        reverse_rows(&push.t, b->rows);
        reverse_columns(&push.t, b->rows);
        reverse_rows(&push.b, b->rows);
    }
    return WPL_LAUNCH(stream, kernel, wpl_groups3(wpl_divide_up(b->columns, STRIP), 1, b->batches),
                      t_binding, b_binding, wpl_bytes("Push", &push, sizeof push));
}

static wpl_result solve_directly(wpl_stream *stream, lu_triangle triangle, const lu_matrix *factors,
                                 const lu_matrix *b, uint32_t slabs) {
    wpl_kernel *kernel = SOLVER_KERNEL(stream, lu_triangle, b->type, wpl_u32("#0", slabs),
                                       wpl_bool("UNIT_DIAGONAL", triangle == LU_UNIT_LOWER));
    const uint64_t most = (uint64_t)blas_device_info(stream)->limits.group_count[0] * STRIP;
    for (uint64_t first = 0; first < b->columns; first += most) {
        const lu_matrix some =
            lu_block(b, 0, (uint32_t)first, b->rows, (uint32_t)WPL_MIN(most, b->columns - first));
        WPL_TRY(launch(stream, kernel, triangle, factors, &some));
    }
    return WPL_OK;
}

wpl_result lu_solve_triangle(wpl_stream *stream, lu_triangle triangle, lu_matrix factors,
                             lu_matrix b) {
    const uint32_t slabs = WPL_MAX(solver_knob(stream, KNOB_lu_triangle) / SLAB, 1);
    const uint32_t n = b.rows, block = slabs * SLAB;
    if (n <= block) return solve_directly(stream, triangle, &factors, &b, slabs);

    const uint32_t split = (uint32_t)wpl_align_up(n / 2, block);
    const uint32_t starts[] = {0, split}, sizes[] = {split, n - split};
    const int early = triangle == LU_UPPER, late = !early;
    lu_matrix diagonal[2], part[2];
    for (int i = 0; i < 2; i++) {
        diagonal[i] = lu_block(&factors, starts[i], starts[i], sizes[i], sizes[i]);
        part[i] = lu_block(&b, starts[i], 0, sizes[i], b.columns);
    }
    const lu_matrix coupling =
        lu_block(&factors, starts[late], starts[early], sizes[late], sizes[early]);
    WPL_TRY(lu_solve_triangle(stream, triangle, diagonal[early], part[early]));
    WPL_TRY(lu_subtract_product(stream, part[late], coupling, part[early]));
    return lu_solve_triangle(stream, triangle, diagonal[late], part[late]);
}
