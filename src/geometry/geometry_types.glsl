// Models and textures as both the CPU and the GPU read them. Compiles as GLSL and as C++.
#ifndef OOZE_GEOMETRY_LAYOUT_GLSL
#define OOZE_GEOMETRY_LAYOUT_GLSL
#include "core/shared.glsl"

struct Vertex {
    vec3 position;
    float u;
    vec3 normal;
    float v;
};

// A texture and its mip levels, as a range of one shared texel array, which needs neither bindings nor an atlas.
struct Texture {
    ivec2 size; // texels; zero for no texture
    int first;
    int levels;
};

struct ModelMaterial {
    vec4 color;
    Texture image;
};

#endif
