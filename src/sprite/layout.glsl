// Sprites as both processors hold them. Compiles as GLSL and as C++.
#ifndef OOZE_SPRITE_LAYOUT_GLSL
#define OOZE_SPRITE_LAYOUT_GLSL
#include "core/shared.glsl"

// Each channel but the last of `paint` is yet to be multiplied by that alpha.
struct Texel {
    vec4 paint; // sRGB
    vec3 maps;  // the normal's x and y, and the transmittance
};

SHARED Texel unpack_texel(uvec2 bits) {
    Texel texel;
    texel.paint = unpackUnorm4x8(bits.x);
    texel.maps = vec3(float(bits.y & 4095u) / 2047.0f - 1.0f, float(bits.y >> 12 & 4095u) / 2047.0f - 1.0f,
                      float(bits.y >> 24) / 255.0f);
    return texel;
}

// Waves run on a square of cells around a frame, and move a grid of vertices over the same square.
CONSTANT int kWaveSide = 64;
CONSTANT int kWaveCells = kWaveSide * kWaveSide;
CONSTANT int kCellsInQuad = 4;
CONSTANT int kMeshSide = kWaveSide / kCellsInQuad + 1;
CONSTANT int kMeshVertices = kMeshSide * kMeshSide;
CONSTANT float kMostShift = 4.0f; // cells by which a vertex may move

// What is drawn of one sprite's waves: each cell's slope, curvature and height, and then each vertex's shift, as
// halves.
CONSTANT int kShownSize = kWaveCells + kMeshVertices;

// Drives the cells of a square, 8 across, that a wave could reach from its middle.
struct Source {
    ivec2 corner;
    uvec2 reached; // a bit for each
    vec2 center;
    float force;
    float unused;
};

// One step of one sprite's waves. Lengths are cells, and times are substeps.
struct WaveJob {
    int slot;
    int first_link; // of its frame
    int first_source, end_source;
    vec2 middle;
    vec2 shake; // the force on each cell, by its place from the middle
    float speed_squared;
    float kept; // of the amplitude
    int substeps;
    int is_new;
};

#endif
