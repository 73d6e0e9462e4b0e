// The slow terms: forces that are refreshed only every few substeps. Compiles as GLSL and as C++.
// Grid units. Their acceleration is found on the nodes and then carried by the particles. Left on the nodes, it would
// lag behind moving goo and brake it.

// Surface tension as a continuum surface force (Brackbill et al. 1992), for a tension of 1. `below` and `above` hold
// the blurred fill one node away along each axis. `curvature` is that of the fill's level sets.
SHARED vec3 tension_acceleration(float fill, vec3 below, vec3 above, float curvature) {
    // The fill is saturated, so that noise inside the goo makes no force.
    vec3 slope = 0.5f * (clamp(2.0f * above - 0.5f, 0.0f, 1.0f) - clamp(2.0f * below - 0.5f, 0.0f, 1.0f));
    // The lower limit on the fill keeps light nodes stable, and 1.05 makes up for the force that the limit loses.
    return slope * (1.05f * clamp(curvature, -1.0f, 1.0f) / max(fill, 0.25f));
}

// Sums over a body's nodes, with r measured from its anchor. The columns are:
// (m r, m), (m rx rx, m ry ry, m rz rz, m rx ry), (force, m rx rz), (torque, m ry rz).
CONSTANT int kMoments = 16;

SHARED mat4 moments_of(float m, vec3 r, vec3 pull) {
    return mat4(vec4(r, 1.0f), vec4(r * r, r.x * r.y), vec4(pull, r.x * r.z), vec4(cross(r, pull), r.y * r.z)) * m;
}

// Keeps the sums in range when a body sheds drops far away.
SHARED vec3 lever_arm(ivec3 cell, vec3 offset, ivec3 anchor) {
    return clamp(vec3(cell - anchor) + offset, -1024.0f, 1024.0f);
}

// An acceleration stays constant while its particle moves, so it is balanced where the goo will be half way through its
// use. Balancing at the current position would slow a spinning body by several percent per second. `velocity` is
// relative to the body's.
SHARED vec3 lead_of(vec3 velocity, int substeps) { return velocity * (0.5f * float(substeps + 1)); }

// A rigid acceleration, linear + angular x r. An internal force must have none, so this part is subtracted.
struct RigidAcceleration {
    vec3 linear;
    vec3 angular;
};

// A stencil adds a quarter to the square of each coordinate, so nodes have more inertia than their particles. Under
// surface tension they feel more torque to match, but under a mold's pull, which has no curl, they do not.
SHARED float stencil_spread(BodyParams body) { return 0.25f * (1.0f - body.material.tension / body.acceleration_unit); }

// The net rigid acceleration of the particles. Subtracting the result leaves the angular acceleration `turning`.
SHARED RigidAcceleration rigid_acceleration_of(mat4 sums, float added_spread, vec3 turning) {
    float mass = max(sums[0].w, 1e-6f);
    vec3 center = vec3(sums[0]) / mass;
    vec3 square = max(vec3(sums[1]) / mass - center * center - added_spread, 0.0f);
    float xy = sums[1].w / mass - center.x * center.y;
    float xz = sums[2].w / mass - center.x * center.z;
    float yz = sums[3].w / mass - center.y * center.z;
    float spread = square.x + square.y + square.z;
    // The extra term keeps the inertia of a single drop, or a string of drops, invertible after rounding.
    spread += 0.1f + 1e-4f * (spread + dot(center, center));
    mat3 inertia = mat3(spread - square.x, -xy, -xz, -xy, spread - square.y, -yz, -xz, -yz, spread - square.z);
    vec3 force = vec3(sums[2]) / mass;
    RigidAcceleration imbalance;
    imbalance.angular = inverse(inertia) * (vec3(sums[3]) / mass - cross(center, force)) - turning;
    imbalance.linear = force - cross(imbalance.angular, center);
    return imbalance;
}
