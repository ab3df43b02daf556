// A panel is the `width` columns being factored, from the diagonal down: `height` rows. Its
// workspace holds, for each batch, the columns as they are updated, then the columns of L, then the
// rows of U. Columns keep the rows in their old order, and end in at least a pack of zeros.
#include "lu_common.glsl"

layout(push_constant) uniform Push {
    uvec4 a;
    uint n, corner, width, pitch; // the panel starts at row and column `corner`
    uint leaf;                    // lu_eliminate's first column
    uint first_batch, first_index, first_verdict;
};

#define height (n - corner)
#define batch_index gl_WorkGroupID.z

uint column_start(uint column) {
    const uint batch_packs = (width * (2 * pitch + width) + PACK - 1) / PACK;
    return batch_index * batch_packs * PACK + column * pitch;
}
uint lower_start(uint column) { return column_start(width + column); }
uint upper_start(uint row) { return column_start(2 * width) + row * width; }

// The array of moves has two entries for each of the top `width` rows: the row that will take its
// place, and the place below to which it goes, unless it is a pivot row itself.
const uint STAYS_ON_TOP = ~0u;
uint source_entry(uint row) { return batch_index * 2 * width + row; }
uint destination_entry(uint row) { return source_entry(width + row); }
