// What the stage's shaders and their host agree on. Compiles as GLSL and as C++. Places are metres from the eye.

struct Vertex {
    vec4 position;
    vec4 normal;
};

// The push constants of a draw.
struct Placement {
    mat4 clip_from_mesh;
    mat4 rotation; // its first column ends with the part's number, and its second with the checker's size
};

// One sample of one picture.
struct Frame {
    mat4 eye_from_clip;
    vec3 forward;
    float view_radius; // sets the scale of haze and occlusion
    vec3 fog_color;
    float fog_density;
    vec2 jitter; // pixels
    int sample_index;
    int sample_count;
    float turn; // of the noise, which differs from picture to picture under TAA
    int has_haze;
    int has_floor;
    int is_orthographic;
    vec3 unused;
    int taps;          // the places that occlusion and shadows look at
    vec4 sky_light[9]; // harmonics of what a white surface reflects
};

struct Lamp {
    vec3 position;
    int is_sun;
    vec3 direction;
    float inverse_range;
    vec3 intensity;
    float texel; // the side of a shadow texel in metres; but for the sun, at 1 m
    vec2 cone;   // cosines: dark beyond the first, and full within the second
    int first_shadow;
    int end_shadow;
};
