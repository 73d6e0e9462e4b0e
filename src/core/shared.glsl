// The two words that differ in code compiled as both GLSL and C++. Such code has no swizzles and no out parameters,
// and its structs follow each vec3 with a scalar, so that std430 and C++ lay them out alike.
#ifndef OOZE_CORE_SHARED_GLSL
#define OOZE_CORE_SHARED_GLSL

#ifdef __cplusplus
#define SHARED [[gnu::always_inline]] inline
#define CONSTANT static constexpr
#else
#define SHARED
#define CONSTANT const
#endif

#endif
