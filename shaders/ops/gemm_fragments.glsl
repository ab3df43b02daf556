// Cooperative matrices, as the KHR extension spells them or as NVIDIA's older one does.
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#ifdef NV_MATRICES
#extension GL_NV_cooperative_matrix : require
#define fragment(type, bits, rows, columns, use) fcoopmatNV<bits, gl_ScopeSubgroup, rows, columns>
#define load_fragment coopMatLoadNV
#define store_fragment coopMatStoreNV
#define multiply_add coopMatMulAddNV
const bool BY_ROWS = false, BY_COLUMNS = true;
#else
#extension GL_KHR_cooperative_matrix : require
#define fragment(type, bits, rows, columns, use) coopmat<type, gl_ScopeSubgroup, rows, columns, use>
#define load_fragment coopMatLoad
#define store_fragment coopMatStore
#define multiply_add coopMatMulAdd
const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor;
const int BY_COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;
#endif

layout(constant_id = 6) const uint SHAPE_M = 16;
layout(constant_id = 7) const uint SHAPE_N = 16;
layout(constant_id = 8) const uint SHAPE_K = 16;

#define a_fragment fragment(float16_t, 16, SHAPE_M, SHAPE_K, gl_MatrixUseA)
#define b_fragment fragment(float16_t, 16, SHAPE_K, SHAPE_N, gl_MatrixUseB)
#define sum_fragment fragment(float, 32, SHAPE_M, SHAPE_N, gl_MatrixUseAccumulator)

// A chunk is the 16 bytes that one load moves. Packed operands are made of whole chunks.
const uint CHUNK = 8;
layout(binding = 0) readonly buffer AChunks { uvec4 a_chunks[]; };
layout(binding = 1) readonly buffer BChunks { uvec4 b_chunks[]; };

// The order in which a lane's pairs of A lie in NVIDIA's registers. Any other is as right.
#define IN_A_ORDER xzyw
