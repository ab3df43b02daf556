// Stores a panel's sums through the includer's shared `chunks`, of at least STRIP_CHUNKS.

void wait_for_subgroup() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared,
                   gl_SemanticsAcquireRelease);
}

void store_sums() {
    const uint strip = gl_SubgroupID * STRIP, row_packs = PANEL_N / PACK;
    barrier();
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++)
            store_fragment(sums[i][j], chunks, strip + j * SHAPE_N / PACK, STRIP_PITCH, BY_ROWS);
        wait_for_subgroup();
        for (uint at = gl_SubgroupInvocationID; at < SHAPE_M * row_packs; at += SUBGROUP) {
            const uint row = at / row_packs, column = at % row_packs;
            store_pack(corner.x + panel.x + i * SHAPE_M + row, corner.y + panel.y + column * PACK,
                       alpha * uintBitsToFloat(chunks[strip + row * STRIP_PITCH + column]));
        }
        wait_for_subgroup();
    }
}
