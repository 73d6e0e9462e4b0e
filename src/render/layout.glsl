// What the renderer's kernels and their host agree on. Compiles as GLSL and as C++.
// Lengths are metres from the eye, unless they say cells.
#ifndef OOZE_RENDER_LAYOUT_GLSL
#define OOZE_RENDER_LAYOUT_GLSL
#include "core/shared.glsl"

// Each block of the grid becomes a brick in a 3D atlas: its nodes from -2 to 5, enough for a cubic filter.
CONSTANT int kBrickSide = 8;
CONSTANT int kBrickApron = 2;
CONSTANT int kAtlasBricks = 32; // along x and along y
CONSTANT int kPixelGroupSide = 8;

CONSTANT int kTableSlot = 0;
CONSTANT int kKeysSlot = 1;
CONSTANT int kNodesSlot = 2;
CONSTANT int kRangesSlot = 3;
CONSTANT int kAtlasSlot = 4;
CONSTANT int kViewSlot = 5;
CONSTANT int kBodiesSlot = 6;
CONSTANT int kColorSlot = 7;
CONSTANT int kDepthSlot = 8;
CONSTANT int kOutColorSlot = 9;
CONSTANT int kOutDepthSlot = 10;
CONSTANT int kStatesSlot = 11;

struct DrawConstants {
    uint table_mask;
    int block_capacity;
    int body_count;
    int unused0;
    int first_x, first_y; // the pixel that the dispatch starts at
    int unused1, unused2;
};

struct View {
    mat4 clip_from_eye;
    mat4 eye_from_clip;
    vec3 to_sun;
    float near_depth; // 0 or 1
    vec4 sun_irradiance;
    vec4 sky[9];
};

// A box of blocks that holds the body.
struct DrawnBody {
    ivec4 first_key;
    vec3 corner;
    float cell_size;
    vec3 cells;
    float ior;
    vec3 absorption;
    float scattering;
    float eye_radius; // cells; 0 for no eyes
    float blink;
    float unused0, unused1;
};

#endif
