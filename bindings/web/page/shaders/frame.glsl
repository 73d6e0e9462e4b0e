// The camera, the sun and the level, for WebGL 2 and WebGPU alike. renderer.ts fills the block. Metres.
#ifdef VULKAN
#define SLOT(number) layout(binding = number)
#else
#define SLOT(number)
precision highp float;
precision highp sampler2DArray;
#endif

const int kBoxes = 7, kBalls = 4;
const float kNear = 0.05, kFar = 1e4, kPi = 3.14159265;

// `right` and `up` reach the picture's edges from 1 m ahead.
struct View {
    vec4 eye, forward, right, up;
};

SLOT(0) layout(std140) uniform Frame {
    View view, previous;
    vec4 to_sun, sun_right, sun_up; // w is how far the sun's map reaches
    vec4 sunlight, mean_sky;
    vec4 picture;           // its size and its jitter, in pixels
    vec4 boxes[2 * kBoxes]; // the centre and the texture's layer, then the size
    vec4 balls[2 * kBalls]; // for each goo, the centre and the radius, then the tint and how round it is
};

// x and y run from -1 to 1, to the right and up, once they are divided by the distance ahead in z.
vec3 projected(View from, vec3 offset) {
    return vec3(dot(offset, from.right.xyz) / dot(from.right.xyz, from.right.xyz),
                dot(offset, from.up.xyz) / dot(from.up.xyz, from.up.xyz), dot(offset, from.forward.xyz));
}

vec4 clip_position(vec3 position) {
    vec3 place = projected(view, position - view.eye.xyz);
    return vec4(place.xy, place.z - 2.0 * kNear, place.z);
}

vec3 ray_through(vec2 place) { return normalize(view.forward.xyz + place.x * view.right.xyz + place.y * view.up.xyz); }
vec2 in_sun_map(vec3 position) { return vec2(dot(position, sun_right.xyz), dot(position, sun_up.xyz)) / to_sun.w; }

// Compresses what is bright toward white, and encodes it for the screen.
vec3 displayed(vec3 radiance) {
    float peak = max(max(radiance.r, radiance.g), max(radiance.b, 0.75)), new_peak = 1.0 - 0.0625 / (peak - 0.5);
    vec3 color = mix(vec3(new_peak), radiance * (new_peak / peak), 1.0 / (1.0 + 0.3 * (peak - new_peak)));
    return pow(max(color, 0.0), vec3(1.0 / 2.2));
}
