// The caller's GLSL, as functions. It comes first, so that no name of the kernel's is in its way.
// engine/ops/expression.c supplies the texts, and these macros:
//
//     WPL_ELEMENT     f32, u32, ...
//     WPL_RESULT      the GLSL type of the expression
//     WPL_ARRAYS(X)   X(slot, binding, type, name) for each array of an expression
//     WPL_VALUES(X)   X(type, name) for each of its values
//     WPL_CUSTOM      defined if there is a custom operator
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable

// clang-format off
#define wpl_type_bool bool
#define wpl_type_f32 float
#define wpl_type_u32 uint
#define wpl_type_i32 int
#define wpl_type_f64 double
#define wpl_type_u64 uint64_t
#define wpl_type_i64 int64_t

#define wpl_word_f32 uint
#define wpl_word_u32 uint
#define wpl_word_i32 uint
#define wpl_word_f64 uvec2
#define wpl_word_u64 uvec2
#define wpl_word_i64 uvec2

#define wpl_decode_f32(word) uintBitsToFloat(word)
#define wpl_decode_u32(word) (word)
#define wpl_decode_i32(word) int(word)
#define wpl_decode_f64(word) packDouble2x32(word)
#define wpl_decode_u64(word) packUint2x32(word)
#define wpl_decode_i64(word) packInt2x32(ivec2(word))

#define wpl_encode_f32(value) floatBitsToUint(value)
#define wpl_encode_u32(value) (value)
#define wpl_encode_i32(value) uint(value)
#define wpl_encode_f64(value) unpackDouble2x32(value)
#define wpl_encode_u64(value) unpackUint2x32(value)
#define wpl_encode_i64(value) uvec2(unpackInt2x32(value))

#define WPL_GLUE(a, b) a##b
#define WPL_FOR_TYPE(prefix, type) WPL_GLUE(prefix, type)
#define wpl_element WPL_FOR_TYPE(wpl_type_, WPL_ELEMENT)

#ifdef WPL_RESULT
#include "functions"
#define WPL_ARRAY_PARAMETER(slot, place, type, name) wpl_type_##type name,
#define WPL_VALUE_PARAMETER(type, name) wpl_type_##type name,
WPL_RESULT wpl_evaluate(WPL_ARRAYS(WPL_ARRAY_PARAMETER) WPL_VALUES(WPL_VALUE_PARAMETER) uint i) {
    return WPL_RESULT((
#include "expression"
    ));
}
#else
#define WPL_VALUES(X)
#endif

#ifdef WPL_CUSTOM
#include "operator_functions"
wpl_element wpl_custom_combine(wpl_element a, wpl_element b) {
    precise wpl_element wpl_combined = wpl_element((
#include "operator"
    ));
    return wpl_combined;
}
wpl_element wpl_custom_identity() {
    return wpl_element((
#include "identity"
    ));
}
#endif
// clang-format on

#ifdef WPL_ELEMENT
#define wpl_element_word WPL_FOR_TYPE(wpl_word_, WPL_ELEMENT)
#define WPL_DECODE(type, word) wpl_decode_##type(word)
#define WPL_ENCODE(type, value) wpl_encode_##type(value)
#define WPL_APPLY(macro, type, argument) macro(type, argument)
wpl_element wpl_decode(wpl_element_word word) { return WPL_APPLY(WPL_DECODE, WPL_ELEMENT, word); }
wpl_element_word wpl_encode(wpl_element value) { return WPL_APPLY(WPL_ENCODE, WPL_ELEMENT, value); }
#endif
