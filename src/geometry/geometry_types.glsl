// Models and textures as both processors read them. Compiles as GLSL and as C++.
#ifndef OOZE_GEOMETRY_LAYOUT_GLSL
#define OOZE_GEOMETRY_LAYOUT_GLSL
#include "core/shared.glsl"

struct Vertex {
    vec3 position;
    float u;
    vec3 normal;
    float v;
};

// Within one array of texels, which is followed by its halvings. That needs no binding for each, and no atlas.
struct Texture {
    ivec2 size; // zero for none
    int first;
    int levels;
};

struct Paint {
    vec4 color;
    Texture image;
};

#endif
