// Structs shared by the stage's shaders and their host. Compiles as GLSL and as C++. Positions are in metres, relative
// to the eye.

struct StageVertex {
    vec4 position;
    vec4 normal;
    vec4 uv_material_part;
};

struct StageMaterial {
    vec3 color;
    float checker; // the size of its squares in metres, or 0
    ivec2 size;    // of the texture, whose smaller levels follow it
    int first_texel, levels;
};

// The push constants of a draw.
struct MeshDrawConstants {
    mat4 clip_from_mesh;
};

// The uniforms of one sample of one picture.
struct SampleUniforms {
    mat4 eye_from_clip;
    vec3 forward;
    float view_radius; // metres; sets the scale of haze and occlusion
    vec3 fog_color;
    float fog_density;
    vec2 jitter; // pixels
    int sample_index;
    int sample_count;
    float noise_rotation; // in turns; differs from picture to picture under TAA
    int has_haze;
    int has_floor;
    int is_orthographic;
    vec3 unused;
    int taps;          // samples per pixel for occlusion and for shadows
    vec4 sky_light[9]; // spherical harmonics of the light that a white surface reflects
};

struct LightConstants {
    vec3 position;
    int is_sun;
    vec3 direction;
    float inverse_range;
    vec3 intensity;
    float texel; // side of a shadow texel in metres; at a distance of 1 m, except for the sun
    vec2 cone;   // cosines of the spot's outer and inner angles
    int first_shadow;
    int end_shadow;
};
