// Crawler and trail data shared by the CPU and the GPU. Compiles as GLSL and as C++. Units are metres and seconds.
#ifndef OOZE_CRAWL_LAYOUT_GLSL
#define OOZE_CRAWL_LAYOUT_GLSL
#include "core/shared.glsl"

// A body drapes over a square grid of ground heights. The nodes are fixed in the world, so the ground does not shimmer.
CONSTANT int kDrapeSide = 16;
CONSTANT int kDrapeNodes = kDrapeSide * kDrapeSide;

// How a crawler's model is deformed. Positions are relative to the crawler's root.
struct CrawlerPose {
    vec3 model_base; // the point of the model that is placed at the root
    float scale;
    vec3 up;
    float height;
    vec3 front;   // the direction of the model's +Z axis
    float edge;   // distance from the root to the body's front edge
    vec3 forward; // the direction in which the body stretches
    float stretch;
    vec3 stride_from;
    float squeeze; // scale factor on the body's width and height
    vec3 stride_to;
    float drape;    // 0 in the air, 1 on the ground
    vec3 lattice_x; // the X axis of the grid of ground heights
    float spacing;  // between that grid's nodes
    vec2 first_node;
    float step_height;
    float steepest;  // the steepest ground, as rise over run
    ivec3 root_cell; // the root's cell in the grid of PlacedCollider
    float radius;
    vec3 root_fraction;
    float cell_size;
    uint mask; // the collision layers that the crawler moves on
    int unused0, unused1, unused2;
};

// One quadratic Bezier curve of a trail. `control` and `end` are relative to `start`.
struct TrailMark {
    vec3 start;
    float half_width;
    vec3 control;
    float depth; // how far the mark extends above and below the curve
    vec3 end;
    float span; // arc length of the curve
    vec3 first_up;
    float first_age;
    vec3 last_up;
    float last_age;
};

#endif
