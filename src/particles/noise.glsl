// Simplex noise in three dimensions (Perlin 2001). Compiles as GLSL and as C++.
#include "core/shared.glsl"

// Wellons' lowbias32.
SHARED uint lowbias32(uint x) {
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// A pseudo-random gradient, toward one of a cube's twelve edges.
SHARED vec3 gradient_at(ivec3 node) {
    uint hash = lowbias32(uint(node.x) * 0x9e3779b1u + uint(node.y) * 0x85ebca77u + uint(node.z) * 0xc2b2ae3du);
    uint axis = ((hash >> 8u) * 3u) >> 24u;
    float a = float(hash & 2u) - 1.0f, b = float((hash >> 1u) & 2u) - 1.0f;
    return axis == 0u ? vec3(0.0f, a, b) : axis == 1u ? vec3(a, 0.0f, b) : vec3(a, b, 0.0f);
}

// With the worst gradients at all four corners, the sum reaches 0.013007.
CONSTANT float kNoiseScale = 76.8f;

// Returns the noise's gradient in xyz and its value, from -1 to 1, in w. `position` is relative to `origin`, a node of
// the skewed lattice, so that it stays small and exact however far the noise has scrolled.
SHARED vec4 simplex(ivec3 origin, vec3 position) {
    vec3 cell = floor(position + (position.x + position.y + position.z) * (1.0f / 3.0f));
    vec3 inside = position - cell + (cell.x + cell.y + cell.z) * (1.0f / 6.0f);
    // For each coordinate, how many of the other two are greater. Ties break by the axis.
    vec3 rank = vec3(float(inside.x < inside.y) + float(inside.x < inside.z),
                     float(inside.y <= inside.x) + float(inside.y < inside.z),
                     float(inside.z <= inside.x) + float(inside.z <= inside.y));
    vec4 sum = vec4(0.0f);
    FOR_UNROLLED (corner, 4) {
        vec3 stride = step(rank + 0.5f, vec3(float(corner))), offset = inside - stride + float(corner) * (1.0f / 6.0f);
        vec3 gradient = gradient_at(ivec3(uvec3(origin) + uvec3(ivec3(cell + stride))));
        // A squared radius above a half would reach into cells that leave this corner out, and make seams.
        float near = max(0.5f - dot(offset, offset), 0.0f), ramp = dot(gradient, offset);
        sum += near * near * near * vec4(near * gradient - 8.0f * ramp * offset, near * ramp);
    }
    return kNoiseScale * sum;
}

// A divergence-free flow (DeWolf 2005), whose speed is about 1 and at most kMaxCurl.
CONSTANT float kMaxCurl = 3.0f;

SHARED vec3 curl(ivec3 origin, vec3 position) {
    return limit_length(0.165f * cross(vec3(simplex(origin, position + 17.3f)),
                                       vec3(simplex(origin, position - vec3(31.7f, 5.2f, 11.9f)))),
                        kMaxCurl);
}
