// Assert and print. The engine rewrites both into records that the host reads once the work is
// done, or removes them where debugging is off. Neither needs the validation layer.
#ifndef WPL_DEBUG_GLSL
#define WPL_DEBUG_GLSL

#extension GL_EXT_debug_printf : require

// As printf, with one conversion for each scalar, vector or matrix: wpl_print("%u is at %f", i, p);
#define wpl_print debugPrintfEXT

// Fails the launch's stream unless the condition holds. The invocation itself goes on.
// The engine knows an assertion by this very format.
#define wpl_assert(condition)                                                                      \
    if (condition) {                                                                               \
    } else                                                                                         \
        debugPrintfEXT("assertion failed at line %d", __LINE__)

#endif
