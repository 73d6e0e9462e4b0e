// The rigid part of a field of velocities or accelerations over a body. Compiles as GLSL and as C++. Grid units.

CONSTANT int kMoments = 16; // the numbers in a mat4 of sums; see moments.glsl

// The field linear + angular x r, with r measured from the body's anchor.
struct RigidField {
    vec3 linear;
    vec3 angular;
};

// The rigid field that has the same net force and torque as the field whose moments_of() are summed.
SHARED RigidField rigid_part_of(mat4 sums) {
    float mass = max(sums[0].w, 1e-6f);
    vec3 center = vec3(sums[0]) / mass;
    vec3 square = max(vec3(sums[1]) / mass - center * center, 0.0f);
    float xy = sums[1].w / mass - center.x * center.y;
    float xz = sums[2].w / mass - center.x * center.z;
    float yz = sums[3].w / mass - center.y * center.z;
    float spread = square.x + square.y + square.z;
    // The extra term keeps the inertia of a single drop, or a string of drops, invertible after rounding.
    spread += 0.1f + 1e-4f * (spread + dot(center, center));
    mat3 inertia = mat3(spread - square.x, -xy, -xz, -xy, spread - square.y, -yz, -xz, -yz, spread - square.z);
    vec3 force = vec3(sums[2]) / mass;
    RigidField rigid;
    rigid.angular = inverse(inertia) * (vec3(sums[3]) / mass - cross(center, force));
    rigid.linear = force - cross(rigid.angular, center);
    return rigid;
}

// What is added to the slow terms, whose moments are `sums`. An internal force must not move a body as a whole, so
// their rigid part is replaced with gravity and the steering.
SHARED RigidField external_acceleration(mat4 sums, BodyParams body) {
    RigidField internal = rigid_part_of(sums);
    vec3 center = vec3(sums[0]) / max(sums[0].w, 1e-6f);
    RigidField added;
    added.angular = (body.turning - internal.angular) * body.acceleration_unit;
    added.linear = body.gravity - (internal.linear + cross(body.turning, center)) * body.acceleration_unit;
    return added;
}

// Forces act where the nodes were at the start of a transfer, so moving the nodes adds the angular momentum
// sum(m u x v) about the centre. Returns the velocity field that holds as much, to be subtracted. `sums` are those of
// the slow terms, and `drift` adds up drift_moments_of().
SHARED RigidField spurious_spin(mat4 sums, mat4 drift) {
    vec3 excess = vec3(drift[2]) - cross(vec3(drift[0]), vec3(drift[1])) / max(sums[0].w, 1e-6f);
    sums[2] = vec4(vec3(0.0f), sums[2].w);
    sums[3] = vec4(excess * kPushUnit, sums[3].w);
    return rigid_part_of(sums);
}
