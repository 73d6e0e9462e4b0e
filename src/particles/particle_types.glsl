// An emitter at one moment, as both the CPU and the GPU read it. Compiles as GLSL and as C++. Positions are in metres
// from the emitter's origin.
#include "core/shared.glsl"

// The same values as OozeEmitterSource.
CONSTANT int kFromBox = 0;
CONSTANT int kFromGrid = 1;
CONSTANT int kFromInside = 2;

CONSTANT int kMaxGradientKeys = 8;
CONSTANT int kMaxSpawnPointsPerStep = 32;

// Where some of one step's particles are born.
struct SpawnPoint {
    vec3 position;
    float scatter; // metres around `position`
    vec3 velocity;
    float unused;
    vec3 normal;
    int is_live; // zero if no particles are born here
};

struct EmitterState {
    vec4 axes[3]; // edges of the emitter's box, or of one cell of its grid
    ivec3 grid;
    int source;
    vec3 gravity;
    float speed;
    vec3 up;
    float min_cosine; // cosine of the spread angle
    ivec3 noise_origin;
    float frequency;
    vec3 noise_position; // the emitter's origin in noise space
    float noise_height;  // metres of height per unit of noise
    vec2 sizes;
    float height_offset; // metres of height, independent of the noise
    float curl;
    uint newest; // the newest particle's number among all ever born
    int count;
    float newest_age;
    float interval; // seconds between births
    float lifetime;
    uint seed;
    int key_count;
    int anchor_count; // particle count of the goo that carries the emitter
    int newest_step;  // index in the ring of spawn points
    int spawn_ring_steps;
    int period, births_per_period; // with spawn points: `period` is in steps
    int phase;
    int spawn_points_per_step;
    int unused0, unused1;
    vec4 color_a, color_b;
    vec4 key_colors[kMaxGradientKeys];
    vec4 key_times[kMaxGradientKeys / 4];
};

struct EmittedParticle {
    vec3 position;
    float size; // metres; -1 for a particle that was not born
    vec4 color;
};
