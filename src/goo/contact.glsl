// Collision response of nodes and particles to the level. Compiles as GLSL and as C++.
// Needs level/query.glsl.

SHARED LevelFrame frame_of(BodyParams body, ivec4 key) {
    LevelFrame frame;
    frame.origin = first_cell(key);
    frame.first_collider = body.first_collider;
    frame.end_collider = body.end_collider;
    frame.layers = body.layers;
    frame.mask = body.mask;
    return frame;
}

// A walking body's boundary sticks to a surface as if the surface were a conveyor belt; this is the belt's velocity. On
// a surface that blocks the way, the belt moves toward the line of the body's centre, which takes the body up a step,
// under a lintel and into a gap.
SHARED vec3 walk_velocity_along(vec3 normal, BodyParams body, ivec3 cell) {
    if (body.tread == vec3(0.0f)) return vec3(0.0f);
    vec3 forward = normalize(body.tread);
    vec3 inward = project_on_plane(body.center - vec3(cell - body.anchor), forward);
    float rise = dot(inward, body.up);
    inward = body.up * clamp(rise, -1.0f, 1.0f) + limit_length(0.1f * (inward - body.up * rise), 0.5f);
    vec3 along = project_on_plane(forward + inward * max(-dot(forward, normal), 0.0f), normal);
    return along * (length(body.tread) / max(length(along), 0.7f));
}

// A character's feet stay free, so its own stickiness acts only on what is too steep to be ground.
SHARED float steepness_of(vec3 normal, BodyParams body) { return 1.0f - smoothstep(0.3f, 0.5f, dot(normal, body.up)); }
SHARED float stickiness_on(vec3 normal, BodyParams body) {
    return body.stickiness * (body.reach > 0.0f ? steepness_of(normal, body) : 1.0f);
}

// Whether one of a node's walls is near enough to matter in a transfer.
SHARED bool may_reach_wall(uvec4 walls, int wall, BodyParams body) {
    float travel = (body.travel + body.collider_speed * body.dt * float(body.substeps)) / float(body.transfers);
    if (walls[wall] == 0u) return false;
    if (gap_of(walls.w, wall) < 0.1f + 2.0f * travel) return true;
    return gap_of(walls.w, wall) <= kBondGap && colliders[body.first_collider + collider_of(walls, wall)].adhesion +
                                                        stickiness_on(unpack_direction(walls[wall]), body) >
                                                    0.0f;
}

// A node's walls, with any grip that holds the node at `time` seconds into the step in their place.
SHARED uvec4 with_grips(uvec4 walls, BodyParams body, ivec3 cell, float time) {
    FOR_UNROLLED (i, kGrips) {
        vec3 center = body.grips[i].center + body.grips[i].velocity * (body.grips[i].moves * time);
        if (length(vec3(cell - body.anchor) - center) < body.grips[i].radius)
            walls = uvec4(pack_direction(body.up), 0u, uint(kFirstGrip + i), walls.w & 0xffffu);
    }
    return walls;
}

// The entry of StepPlan::watches for one of a node's walls, or -1.
SHARED int watch_of(uvec4 walls, int wall, BodyParams body) {
    return collider_of(walls, wall) < kFirstGrip ? colliders[body.first_collider + collider_of(walls, wall)].watch : -1;
}

// The motion of one of a node's walls, at `time` seconds into the step.
SHARED WallSurface wall_surface_of(uvec4 walls, int wall, BodyParams body, ivec3 cell, float time) {
    WallSurface surface;
    surface.velocity = vec3(0.0f);
    surface.friction_and_adhesion = packHalf2x16(vec2(kGripFriction, 16.0f * 1024.0f));
    FOR_UNROLLED (i, kGrips) {
        if (collider_of(walls, wall) == kFirstGrip + i) surface.velocity = body.grips[i].velocity * body.dt;
    }
    if (collider_of(walls, wall) >= kFirstGrip) return surface;

    int c = body.first_collider + collider_of(walls, wall);
    vec3 normal = normalize(unpack_direction(walls[wall]));
    surface.velocity = collider_velocity(c, cell, vec3(0.0f), time) * body.dt + walk_velocity_along(normal, body, cell);
    // On a steep wall, goo that wets it peels off before it slides.
    float steepness = steepness_of(normal, body);
    float stickiness = stickiness_on(normal, body);
    float adhesion = max(colliders[c].adhesion + stickiness, 0.0f);
    float friction = colliders[c].friction * (1.0f + 4.0f * steepness * min(stickiness / max(adhesion, 1e-20f), 1.0f));
    surface.friction_and_adhesion =
        packHalf2x16(vec2(min(friction, 0.5f * kGripFriction), min(adhesion * body.stress_unit, 16.0f) * 1024.0f));
    return surface;
}

// What a node adds to the sums that tell what its body stands on, if one of its walls touches the node. The columns are
// (normal, 1) and (the wall's velocity, its friction), times about the number of particles on the ground there. Slopes
// over 60 degrees do not count as ground.
SHARED mat4 ground_sums_of(uvec4 walls, int wall, float mass, BodyParams body, ivec3 cell, float time) {
    if (collider_of(walls, wall) >= kFirstGrip) return mat4(0.0f);
    vec3 normal = unpack_direction(walls[wall]);
    int c = body.first_collider + collider_of(walls, wall);
    float standing = dot(normal, body.up) > 0.5f ? 2.3f * max(mass - 0.02f, 0.0f) : 0.0f;
    vec3 velocity = clamp(collider_velocity(c, cell, vec3(0.0f), time), -6e4f, 6e4f);
    return mat4(vec4(normal, 1.0f), vec4(velocity, colliders[c].friction), vec4(0.0f), vec4(0.0f)) * standing;
}

CONSTANT float kSkin = 0.06f; // cells kept from any surface, so that rounding cannot change sides

// `clearance` is the distance to the level from the node nearest to the path's start.
SHARED bool is_path_clear(vec3 path, float clearance, BodyParams body, float seconds) {
    return length(path) + body.collider_speed * seconds + 0.87f + kSkin < clearance;
}

// The end of a particle's path, and the collider that changed its velocity most. Cells and seconds.
struct SweptPath {
    vec3 position;
    vec3 velocity;
    int collider; // -1 for none
};

// Goo that is crushed between two colliders stays with the one of higher rank, and enters the other: a floor before a
// ceiling, and otherwise what stands still before what moves.
SHARED float rank_of(SurfaceContact contact, BodyParams body) {
    float rise = dot(contact.normal, body.up);
    return (rise > 0.5f ? 4.0f : 0.0f) + (colliders[contact.collider].moves == 0 ? 2.0f : 0.0f) + 0.5f * rise;
}

CONSTANT int kSweepTries = 6;

// The grid handles nearly all collisions. This function guarantees no tunnelling: a path that crosses a surface is
// pushed back to the side that it came from. `friction_share` is 0 for a particle on the grid, which has applied the
// friction already, and 1 for a free particle.
SHARED SweptPath sweep_path(LevelFrame frame, vec3 from, vec3 to, vec3 velocity, float friction_share, BodyParams body,
                            float from_time, float to_time) {
    SweptPath path;
    path.collider = -1;
    vec3 support_velocity = vec3(0.0f);
    vec3 still_wall = vec3(0.0f); // the normal of a wall that stands still
    float best_rank = -1.0f;
    float hardest = 0.0f;
    bool is_buried = false;
    int tries = 0;
    for (; tries < kSweepTries; ++tries) {
        SurfaceContact contact = first_contact(frame, from, from_time, to, to_time);
        bool crossed = contact.collider >= 0;
        // A free particle that lies on a surface must meet it in every step, or it would tremble.
        float reach = tries == 0 && friction_share > 0.0f ? kSkin : 0.6f * kSkin;
        if (!crossed && !is_buried) contact = closest_contact(frame, to, to_time, reach, vec3(0.0f));
        if (contact.collider < 0) break;
        vec3 carried = collider_velocity(contact.collider, frame.origin, to, to_time);
        float approach = max(dot(carried - velocity, contact.normal), 0.0f);
        vec3 sliding = project_on_plane(velocity - carried, contact.normal);
        vec3 braking = limit_length(sliding, friction_share * colliders[contact.collider].friction * approach);
        velocity += contact.normal * approach - braking;
        to -= braking * (0.5f * (to_time - from_time));
        if (approach > hardest) path.collider = contact.collider;
        hardest = max(hardest, approach);
        if (rank_of(contact, body) > best_rank) support_velocity = carried;
        best_rank = max(best_rank, rank_of(contact, body));
        if (colliders[contact.collider].moves == 0 && abs(dot(contact.normal, body.up)) < 0.5f)
            still_wall = contact.normal;
        // Goo that began deep in a solid is pushed out gently, over many transfers.
        bool is_deep = !crossed && contact.distance < -0.5f;
        to += contact.normal * (is_deep ? 0.5f : kSkin - contact.distance);
        is_buried = is_buried || is_deep;
    }
    bool is_crushed = tries == kSweepTries;
    // A moving floor may carry crushed goo into a ceiling, but never through a wall.
    support_velocity -= still_wall * min(dot(support_velocity, still_wall), 0.0f);
    path.position = is_crushed ? from + support_velocity * (to_time - from_time) : to;
    path.velocity = is_crushed ? support_velocity : velocity;
    return path;
}
