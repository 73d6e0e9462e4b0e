// Sprites as both processors hold them. Compiles as GLSL and as C++.
#ifndef OOZE_SPRITE_LAYOUT_GLSL
#define OOZE_SPRITE_LAYOUT_GLSL
#include "core/shared.glsl"

// Its alpha has not multiplied it.
struct Texel {
    vec4 paint; // sRGB
    vec3 maps;  // the normal's x and y, and the transmittance
};

// As whole numbers, which can be blended before they are scaled.
SHARED Texel fields_of(uvec2 bits) {
    Texel texel;
    texel.paint = vec4((uvec4(bits.x) >> uvec4(0u, 8u, 16u, 24u)) & 255u);
    texel.maps = vec3((uvec3(bits.y) >> uvec3(0u, 12u, 24u)) & 4095u);
    return texel;
}

SHARED Texel scaled(Texel texel) {
    texel.paint /= 255.0f;
    texel.maps = texel.maps / vec3(2047.0f, 2047.0f, 255.0f) - vec3(1.0f, 1.0f, 0.0f);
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
