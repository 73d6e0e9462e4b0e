// Addresses the grids that tell how much of the sky each body hides. Include after bricks.glsl.
// A grid covers its body's box and a margin. Its nodes are closer toward the middle: u from -1 to 1 lies a u / (1 - c
// |u|) cells from there.

layout(std430) restrict readonly buffer Occluders { AmbientOccluder occluders[]; };

struct GridWarp {
    vec3 center, a, c;
};

GridWarp warp_of_body() {
    const float kInBox = 0.72; // of the nodes along each axis
    vec3 half_size = 0.5 * (body.high - body.low);
    float margin = kAmbientReach * body.radius;
    vec3 c = max(1.0 - (1.0 - kInBox) * half_size / (kInBox * margin), 0.0);
    return GridWarp(0.5 * (body.low + body.high), (1.0 - c) * (half_size + margin), c);
}
