// Macros for code that compiles as both GLSL and C++. Such code has no swizzles and no out parameters, and its structs
// follow each vec3 with a scalar, so that std430 and C++ lay them out alike.
#ifndef OOZE_CORE_SHARED_GLSL
#define OOZE_CORE_SHARED_GLSL

// SHARED marks a function, and CONSTANT a constant, that both languages compile. FOR_UNROLLED counts `i` from 0.
#ifdef __cplusplus
#ifdef _MSC_VER
#define SHARED __forceinline
#else
#define SHARED [[gnu::always_inline]] inline
#endif
#define CONSTANT static constexpr
#define FOR_UNROLLED(i, count) for (int i = 0; i < (count); ++i)
#else
#extension GL_EXT_control_flow_attributes : require
#define FOR_UNROLLED(i, count) [[unroll]] for (int i = 0; i < (count); ++i)
#define FOR_ROLLED(i, count) [[dont_unroll]] for (int i = 0; i < (count); ++i) // takes fewer registers
#define SHARED
#define CONSTANT const
#endif

#endif
