// Types and bindings that the particle kernels share with the host. Compiles as GLSL and as C++.
// Needs geometry/geometry_types.glsl and particles/particle_types.glsl.

// A particle's form is the geometry that it is drawn as: a billboard, a cube or a model. The values of OozeEmitterDraw.
CONSTANT int kBillboard = 0;
CONSTANT int kCube = 1;

// A large particle is binned in one cell of one of several grids: the finest grid whose cells are as large as the
// particle.
CONSTANT int kParticleTileSide = 16; // pixels across a workgroup, and across a cell of the finest grid
CONSTANT int kParticleGroupSize = kParticleTileSide * kParticleTileSide;
CONSTANT int kMaxGrids = 12;

// Light is summed as integers in this unit, so that the order of the atomics does not matter.
CONSTANT float kGlowUnit = 1.0f / 16384.0f;

// One emitter in one picture. Metres from the eye.
struct DrawnEmitter {
    EmitterState emitter_state;
    vec3 origin;
    int form;
    vec4 form_axes[3]; // a particle's axes
    vec3 form_center;  // centre of the model's bounds, in the model's units
    float form_size;
    int first_vertex, first_face, faces;
    int grids; // count of grids in `layouts`
    Texture image;
    ivec4 first_key; // xyz: a block near the goo that carries the emitter; w: that goo's first particle
    vec3 corner;     // corner of the block `first_key`, relative to `origin`
    float cell_size;
    vec3 extinction; // per metre of the carrying goo
    float front_z;   // nearest z of the carrying goo, or 0 for none
    vec2 z_range;    // only particles in this range of z are drawn now
    int end_cell;
    int unused;
    ivec4 layouts[kMaxGrids]; // for each grid, x is the first cell and y the count of columns
};

// A particle that is too large to splat.
struct LargeParticle {
    vec3 center;
    float size;
    uvec2 color;  // half floats
    uvec2 pixels; // the first and last pixels, in 16 bits per axis
    int cell;
    int rank;    // index within `cell`
    vec2 middle; // centre in pixels
};
