// What one node or particle adds to the sums over its body. Compiles as GLSL and as C++, as material.glsl does.
// Positions are measured from the body's anchor.

// Keeps the sums in range when a body sheds drops far away.
SHARED Real3 lever_arm(Real3 position) { return clamp(position, -1024.0f, 1024.0f); }

// The columns are (m r, m), (m rx rx, m ry ry, m rz rz, m rx ry), (m field, m rx rz) and (m r x field, m ry rz).
SHARED Real4x4 moments_of(Real m, Real3 r, Real3 field) {
    return Real4x4(Real4(r, 1.0f), Real4(r * r, r.x * r.y), Real4(field, r.x * r.z),
                   Real4(cross(r, field), r.y * r.z)) *
           m;
}

// The columns are m u, m v and m u x v, for a node's displacement and velocity after the substeps of a transfer. Both
// are relative to the body's, and the velocity is in kPushUnit.
SHARED Real4x4 drift_moments_of(Real m, Real3 displacement, Real3 velocity, BodyParams body, int substeps) {
    Real3 u = displacement - body.velocity * float(substeps);
    Real3 v = (velocity - body.velocity) * (1.0f / kPushUnit);
    return Real4x4(Real4(u, 0.0f), Real4(v, 0.0f), Real4(cross(u, v), 0.0f), Real4(0.0f)) * m;
}

// Goo with less fill around it is spray.
CONSTANT float kSprayFill = 0.25f;

// Sums and extremes over a body's particles, in cells and seconds.
struct MotionSums {
    Real4x4 moments; // of the velocity
    Real3 min_position;
    Real squared_speeds;
    Real3 max_position;
    Real top_speed;     // the largest velocity component
    Real3 min_velocity; // leaves out spray, as does the next
    Real unused0;
    Real3 max_velocity;
    Real unused1;
};

SHARED MotionSums empty_motion_sums() {
    MotionSums sums;
    sums.moments = Real4x4(Real4(0.0f), Real4(0.0f), Real4(0.0f), Real4(0.0f));
    sums.min_position = sums.min_velocity = Real3(1e30f);
    sums.max_position = sums.max_velocity = Real3(-1e30f);
    sums.squared_speeds = sums.top_speed = sums.unused0 = sums.unused1 = Real(0.0f);
    return sums;
}

SHARED MotionSums motion_sums_of(Real mass, Real3 position, Real3 velocity, Real fill) {
    MotionSums sums;
    Real3 speeds = abs(velocity);
    Real left_out = 1e30f * step(fill, Real(kSprayFill));
    sums.moments = moments_of(mass, position, velocity);
    sums.min_position = sums.max_position = position;
    sums.squared_speeds = mass * dot(velocity, velocity);
    sums.top_speed = max(speeds.x, max(speeds.y, speeds.z));
    sums.min_velocity = velocity + left_out;
    sums.max_velocity = velocity - left_out;
    sums.unused0 = sums.unused1 = Real(0.0f);
    return sums;
}

SHARED MotionSums combined(MotionSums a, MotionSums b) {
    a.moments = a.moments + b.moments;
    a.min_position = min(a.min_position, b.min_position);
    a.max_position = max(a.max_position, b.max_position);
    a.squared_speeds += b.squared_speeds;
    a.top_speed = max(a.top_speed, b.top_speed);
    a.min_velocity = min(a.min_velocity, b.min_velocity);
    a.max_velocity = max(a.max_velocity, b.max_velocity);
    return a;
}
