// The type that BLAS kernels compute in, and the 16-byte pack of it that one instruction moves.
#extension GL_EXT_control_flow_attributes : require

#ifdef F64
#define real double
#define pack dvec2
const uint PACK = 2;
#else
#define real float
#define pack vec4
const uint PACK = 4;
#endif
