// Indices for a 1D launch of any length.
//
// Vulkan promises only 65,535 workgroups along an axis. If a kernel takes its index from here, the
// engine folds a longer launch into rows. The last row may end in surplus workgroups, so compare
// the index with the element count, as for any rounded-up launch.
#ifndef WARPLINE_GRID_GLSL
#define WARPLINE_GRID_GLSL

// Reflection sees this constant in use, and so knows that the kernel may be folded.
layout(constant_id = 2046) const uint wpl_folded_grid = 1;

uint wpl_group_index() {
    return gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * wpl_folded_grid;
}

// A macro, since gl_WorkGroupSize is right only below the kernel's local_size declaration.
#define wpl_thread_index() (wpl_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

#endif
