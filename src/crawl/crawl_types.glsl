// Crawlers and trails as both processors read them. Compiles as GLSL and as C++. Metres and seconds.
#ifndef OOZE_CRAWL_LAYOUT_GLSL
#define OOZE_CRAWL_LAYOUT_GLSL
#include "core/shared.glsl"

// A body drapes over a lattice of ground heights. Its nodes stand still in the world, so the ground does not shimmer.
CONSTANT int kDrapeSide = 16;
CONSTANT int kDrapeNodes = kDrapeSide * kDrapeSide;

// How a model is deformed. Places are from its root.
struct Pose {
    vec3 model_base; // the model's point that goes at the root
    float scale;
    vec3 up;
    float height;
    vec3 front;   // the model's +Z
    float edge;   // how far ahead that reaches
    vec3 forward; // the way that it stretches
    float stretch;
    vec3 stride_from;
    float squeeze; // the factor on its width and height
    vec3 stride_to;
    float drape; // 0 in the air, and 1 on the ground
    vec3 lattice_x;
    float spacing;
    vec2 first_node;
    float step_height;
    float steepest;  // rise over run
    ivec3 root_cell; // in the lattice of the colliders
    float radius;
    vec3 root_fraction;
    float cell_size;
    uint mask; // of the layers that it crawls on
    int unused0, unused1, unused2;
};

// One quadratic Bezier curve of a trail. The last two places are from the first.
struct Mark {
    vec3 start;
    float half_width;
    vec3 control;
    float depth; // it reaches this far above and below its curve
    vec3 end;
    float span; // along the curve
    vec3 first_up;
    float first_age;
    vec3 last_up;
    float last_age;
};

#endif
