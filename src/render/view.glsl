// The host's camera, depth and light.

layout(std430, binding = kViewSlot) restrict readonly buffer ViewBuffer { View view; };
layout(binding = kDepthSlot) uniform sampler2D host_depth;

const float kPi = 3.14159265;

// Texture coordinates, then clip depth.
vec3 to_screen(vec4 clip) { return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w); }
vec4 to_clip(vec3 point) { return view.clip_from_eye * vec4(point, 1.0); }

vec3 from_screen(vec3 screen) {
    vec4 point = view.eye_from_clip * vec4(screen.xy * 2.0 - 1.0, screen.z, 1.0);
    return point.xyz / max(point.w, 1e-12); // an infinite far plane has w = 0
}

float depth_at(vec2 uv) { return textureLod(host_depth, uv, 0.0).x; }
bool is_sky(float depth) { return depth == 1.0 - view.near_depth; }
bool is_behind(float depth, float other) { return view.near_depth == 0.0 ? depth > other : depth < other; }

// The exact Fresnel reflectance for unpolarised light. `ratio` is the index that it comes from over that it goes to.
float fresnel(float cosine, float ratio) {
    float k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if (k <= 0.0) return 1.0;
    float root = sqrt(k);
    vec2 amplitude =
        vec2(ratio * cosine - root, cosine - ratio * root) / vec2(ratio * cosine + root, cosine + ratio * root);
    return 0.5 * dot(amplitude, amplitude);
}
