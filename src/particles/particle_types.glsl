// An emitter at one moment, as both processors read it. Compiles as GLSL and as C++. Metres from its origin.
#include "core/shared.glsl"

// As OozeEmitterSource.
CONSTANT int kFromBox = 0;
CONSTANT int kFromGrid = 1;
CONSTANT int kFromInside = 2;

CONSTANT int kMostKeys = 8;
CONSTANT int kMostSeedsInStep = 32;

// Where some of one step's particles are born.
struct Seed {
    vec3 position;
    float scatter; // metres around that
    vec3 velocity;
    float unused;
    vec3 normal;
    int is_live; // zero if none are
};

struct Flock {
    vec4 axes[3]; // of its box, or of a cell of its grid
    ivec3 grid;
    int source;
    vec3 gravity;
    float speed;
    vec3 up;
    float least_cosine; // of its spread
    ivec3 noise_origin;
    float frequency;
    vec3 noise_place; // of its origin
    float lift;       // times the noise
    vec2 sizes;
    float raised; // whatever the noise
    float curl;
    uint newest; // its number among all that were ever born
    int count;
    float newest_age;
    float interval; // seconds between births
    float lifetime;
    uint seed;
    int key_count;
    int anchor_count; // the particles of the goo that carries them
    int newest_step;  // in the ring of seeds
    int seed_steps;
    int period, in_period; // of one that is sown: every so many steps, so many are born
    int phase;
    int seeds_in_step;
    int unused0, unused1;
    vec4 color_a, color_b;
    vec4 key_colors[kMostKeys];
    vec4 key_times[kMostKeys / 4];
};

struct Mote {
    vec3 position;
    float size; // -1 for one that was not born
    vec4 color;
};
