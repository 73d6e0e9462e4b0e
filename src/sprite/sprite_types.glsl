// Sprites as both the CPU and the GPU hold them. Compiles as GLSL and as C++.
#ifndef OOZE_SPRITE_LAYOUT_GLSL
#define OOZE_SPRITE_LAYOUT_GLSL
#include "core/shared.glsl"

// The colour is not premultiplied by alpha.
struct SpriteTexel {
    vec4 paint; // sRGB
    vec3 maps;  // the normal's x and y, and the transmittance
};

// Unpacks a texel to unscaled integer values, which can be blended before they are scaled.
SHARED SpriteTexel fields_of(uvec2 bits) {
    SpriteTexel texel;
    texel.paint = vec4((uvec4(bits.x) >> uvec4(0u, 8u, 16u, 24u)) & 255u);
    texel.maps = vec3((uvec3(bits.y) >> uvec3(0u, 12u, 24u)) & 4095u);
    return texel;
}

SHARED SpriteTexel scaled(SpriteTexel texel) {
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
CONSTANT float kMaxVertexShift = 4.0f; // cells by which a vertex may move

// The size of one sprite's display data: each cell's slope, curvature and height, and then each vertex's shift, as half
// floats.
CONSTANT int kWaveDisplaySize = kWaveCells + kMeshVertices;

// Drives the cells of an 8 x 8 square that a wave could reach from the square's centre.
struct WaveSource {
    ivec2 corner;
    uvec2 reached; // one bit for each cell
    vec2 center;
    float force;
    float unused;
};

// One step of one sprite's waves. Lengths are cells, and times are substeps.
struct WaveJob {
    int slot;
    int first_link; // first link of the sprite's frame
    int first_source, end_source;
    vec2 middle;
    vec2 shake; // force on a cell, per cell of offset from `middle`
    float speed_squared;
    float kept; // fraction of the amplitude that a substep keeps
    int substeps;
    int is_new;
};

#endif
