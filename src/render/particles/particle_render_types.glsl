// What the particles' kernels and their host agree on. Compiles as GLSL and as C++. Needs geometry/geometry_types.glsl
// and particles/particle_types.glsl.

CONSTANT int kSwarmSlot = 58;
CONSTANT int kSeedsSlot = 59;
CONSTANT int kGlowSlot = 60;
CONSTANT int kBlotsSlot = 61;
CONSTANT int kCellsSlot = 62;
CONSTANT int kOrderSlot = 63;
CONSTANT int kFormVerticesSlot = 64;
CONSTANT int kFormFacesSlot = 65;

// As OozeEmitterDraw.
CONSTANT int kBillboard = 0;
CONSTANT int kCube = 1;

// A large particle is filed in one cell of one of several grids: the finest whose cells are as large as it is.
CONSTANT int kBlotTile = 16; // pixels across a group, and a cell of the finest grid
CONSTANT int kBlotGroup = kBlotTile * kBlotTile;
CONSTANT int kMostGrids = 12;

// Light is summed in whole numbers of this, so that the order does not matter.
CONSTANT float kGlowUnit = 1.0f / 16384.0f;

// One emitter in one picture. Metres from the eye.
struct Swarm {
    Flock flock;
    vec3 origin;
    int form;
    vec4 form_axes[3]; // of a particle
    vec3 form_center;  // in its model
    float form_size;
    int first_vertex, first_face, faces;
    int grids;
    Texture image;
    ivec4 first_key; // of a block near the goo that carries it, and then that goo's first particle
    vec3 corner;     // of that block, from its origin
    float cell_size;
    vec3 extinction; // per metre of that goo
    float front_z;   // of that goo, or 0
    vec2 z_range;    // of those that are drawn now
    int end_cell;
    int unused;
    ivec4 layouts[kMostGrids]; // of each grid: its first cell, and its columns
};

// A particle that is too large to splat.
struct LargeParticle {
    vec3 center;
    float size;
    uvec2 color;  // halves
    uvec2 pixels; // the first and the last, in 16 bits each
    int cell;
    int rank;    // in that
    vec2 middle; // pixels
};
