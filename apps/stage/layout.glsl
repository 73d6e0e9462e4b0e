// What the stage's shaders and their host agree on. Compiles as GLSL and as C++.

struct Vertex {
    vec4 position;
    vec4 normal;
};

// The push constants of a draw.
struct Placement {
    mat4 clip_from_mesh;
    mat4 rotation; // its last column holds the colour, then the checker's size
};

struct Frame {
    mat4 eye_from_clip;
    mat4 shadow_from_eye; // to clip space
    vec4 to_sun;          // then the side of a shadow texel in metres
    vec4 sun_irradiance;
    vec4 sky_color;    // w is 1 if the sky is this uniform colour
    vec4 forward;      // then the radius of the view, which sets the scale of haze and occlusion
    vec4 sky_light[9]; // harmonics of what a white surface reflects
};

struct Pass {
    int sample_index;
    int sample_count;
    int unused0, unused1;
};
