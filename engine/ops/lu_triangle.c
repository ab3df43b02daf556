/* Triangular solves: halved until a triangle fits one launch, so most of the work is products. */
#include "lu.h"

#include "lu_substitute.comp.h"
#include "lu_triangle.comp.h"

enum { STRIP = 32, SLAB = 16 };    /* as in lu_triangle.comp */
enum { STRIDE = 8, OWN_ROWS = 4 }; /* as in lu_substitute.comp */
enum { MOST_TURNS = 8, UNITS_TO_A_COLUMN = 4 };

/* The kernel for the smallest triangles, and the rows and columns that its workgroup takes. */
typedef struct leaf {
    wpl_kernel *kernel;
    uint32_t rows, columns;
} leaf;

static leaf leaf_for_strips(wpl_stream *stream, wpl_arg diagonal, const lu_matrix *factors) {
    const uint32_t slabs = WPL_MAX(solver_knob(stream, KNOB_lu_triangle) / SLAB, 1);
    return (leaf){SOLVER_KERNEL(stream, lu_triangle, factors->type, wpl_u32("#0", slabs), diagonal),
                  slabs * SLAB, STRIP};
}

static leaf leaf_for_columns(wpl_stream *stream, wpl_arg diagonal, const lu_matrix *factors) {
    const uint32_t side = WPL_MAX(solver_knob(stream, KNOB_lu_column_side) / STRIDE, 1) * STRIDE;
    uint32_t turns = MOST_TURNS;
    while (turns > 1 && turns / 2 * side >= factors->rows) turns /= 2;
    return (leaf){SOLVER_KERNEL(stream, lu_substitute, factors->type,
                                wpl_u32("#0", side * side / OWN_ROWS), diagonal,
                                wpl_u32("SIDE", side), wpl_u32("TURNS", turns),
                                wpl_bool("BY_ROWS", !factors->at.transposed)),
                  side * turns, 1};
}

/* A workgroup to a column finishes sooner, but each reads the whole triangle. */
static bool takes_columns_singly(wpl_stream *stream, const lu_matrix *b) {
    const uint32_t units = wpl_compute_units(blas_device_info(stream));
    return b->columns == 1 || b->columns * b->batches <= units / UNITS_TO_A_COLUMN;
}

static void reverse_rows(lu_layout *layout, uint32_t rows) {
    layout->first += (rows - 1) * layout->row_stride;
    layout->row_stride = 0U - layout->row_stride;
}

static void reverse_columns(lu_layout *layout, uint32_t columns) {
    layout->first += (columns - 1) * layout->column_stride;
    layout->column_stride = 0U - layout->column_stride;
}

static wpl_result launch(wpl_stream *stream, leaf small, lu_triangle triangle,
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
    return WPL_LAUNCH(stream, small.kernel,
                      wpl_groups3(wpl_divide_up(b->columns, small.columns), 1, b->batches),
                      t_binding, b_binding, wpl_bytes("Push", &push, sizeof push));
}

static wpl_result solve_directly(wpl_stream *stream, leaf small, lu_triangle triangle,
                                 const lu_matrix *factors, const lu_matrix *b) {
    const uint64_t most = (uint64_t)blas_device_info(stream)->limits.group_count[0] * small.columns;
    for (uint64_t first = 0; first < b->columns; first += most) {
        const lu_matrix some =
            lu_block(b, 0, (uint32_t)first, b->rows, (uint32_t)WPL_MIN(most, b->columns - first));
        WPL_TRY(launch(stream, small, triangle, factors, &some));
    }
    return WPL_OK;
}

static wpl_result solve_by_halves(wpl_stream *stream, leaf small, lu_triangle triangle,
                                  lu_matrix factors, lu_matrix b) {
    const uint32_t n = b.rows;
    if (n <= small.rows) return solve_directly(stream, small, triangle, &factors, &b);

    const uint32_t split = (uint32_t)wpl_align_up(n / 2, small.rows);
    const uint32_t starts[] = {0, split}, sizes[] = {split, n - split};
    const int early = triangle == LU_UPPER, late = !early;
    lu_matrix diagonal[2], part[2];
    for (int i = 0; i < 2; i++) {
        diagonal[i] = lu_block(&factors, starts[i], starts[i], sizes[i], sizes[i]);
        part[i] = lu_block(&b, starts[i], 0, sizes[i], b.columns);
    }
    const lu_matrix coupling =
        lu_block(&factors, starts[late], starts[early], sizes[late], sizes[early]);
    WPL_TRY(solve_by_halves(stream, small, triangle, diagonal[early], part[early]));
    WPL_TRY(lu_subtract_product(stream, part[late], coupling, part[early]));
    return solve_by_halves(stream, small, triangle, diagonal[late], part[late]);
}

wpl_result lu_solve_triangle(wpl_stream *stream, lu_triangle triangle, lu_matrix factors,
                             lu_matrix b) {
    const wpl_arg diagonal = wpl_bool("UNIT_DIAGONAL", triangle == LU_UNIT_LOWER);
    const leaf small = takes_columns_singly(stream, &b)
                           ? leaf_for_columns(stream, diagonal, &factors)
                           : leaf_for_strips(stream, diagonal, &factors);
    return solve_by_halves(stream, small, triangle, factors, b);
}
