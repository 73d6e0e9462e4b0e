// Collision response of nodes and particles to the level and to other bodies. Compiles as GLSL and as C++.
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

// Coulomb friction on a velocity relative to a surface. `grip` is the outward speed that adhesion can cancel.
SHARED vec3 slide(vec3 velocity, vec3 normal, float friction, float grip) {
    float outward = dot(velocity, normal);
    float held = min(outward, grip);
    vec3 along = velocity - outward * normal;
    return normal * (outward - held) + along * max(1.0f - friction * (grip - held) / max(length(along), 1e-12f), 0.0f);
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

// The boundary condition from one of a node's two walls, at `time` seconds into the step.
SHARED WallCondition wall_condition_of(uvec4 walls, int wall, BodyParams body, ivec3 cell, float time) {
    int c = body.first_collider + collider_of(walls, wall);
    WallCondition grip;
    grip.velocity = collider_velocity(c, cell, vec3(0.0f), time) * body.dt +
                    walk_velocity_along(normalize(unpack_direction(walls[wall])), body, cell);
    grip.friction_and_adhesion =
        packHalf2x16(vec2(colliders[c].friction, min(colliders[c].adhesion * body.stress_unit, 16.0f) * 1024.0f));
    return grip;
}

// Returns the node's velocity after contact with a wall. Grid units. The result may exceed kMaxNodeSpeed.
SHARED vec3 apply_wall_condition(vec3 velocity, float fill, uvec4 walls, int wall, WallCondition grip,
                                 float packing_rate) {
    // The stencil reaches a wall before the goo does, so a wall yields slowly while there is air between the two.
    float give = 0.5f * packing_rate * max(0.95f - fill - solid_of(walls), 0.0f);
    vec3 normal = normalize(unpack_direction(wall == 0 ? walls.x : walls.y));
    vec3 carried = grip.velocity - normal * give;
    vec2 surface = unpackHalf2x16(grip.friction_and_adhesion);
    return carried + slide(velocity - carried, normal, surface.x, surface.y / (1024.0f * max(fill, 0.25f)));
}

CONSTANT float kGooFriction = 0.2f;

// Contact of two bodies on one node (Bardenhagen et al. 2000). Returns the change in the first's velocity relative to
// the second's. Each body is given as (velocity, mass), with the packed gradient of its fill.
SHARED vec3 contact_change(vec4 own, uint own_slope, vec4 other, uint other_slope) {
    // With less mass on the node, the bodies would touch across a visible gap.
    if (other.w <= 0.0f || own.w + other.w < 0.8f * kParticlesPerCell || own_slope == other_slope) return vec3(0.0f);
    vec3 normal = normalize(unpack_direction(own_slope) - unpack_direction(other_slope));
    vec3 relative = vec3(own) - vec3(other);
    return dot(relative, normal) < 0.0f ? slide(relative, normal, kGooFriction, 0.0f) - relative : vec3(0.0f);
}

// The node a little below a particle, whose walls are the ground that the particle stands on.
SHARED ivec3 node_underfoot(vec3 position, BodyParams body) {
    return clamp(nearest_node(position - 0.75f * body.up), 0, 7);
}

// Records the ground under a particle, from the walls of node_underfoot(). Slopes over 60 degrees do not count as
// ground.
SHARED Particle with_ground(Particle p, uvec4 walls, BodyParams body, float time) {
    p.ground_normal = p.ground_xy = p.ground_z_friction = 0u;
    if (walls.x == 0u) return p;
    int flatter = walls.y != 0u && dot(unpack_direction(walls.y) - unpack_direction(walls.x), body.up) > 0.0f ? 1 : 0;
    if (dot(unpack_direction(walls[flatter]), body.up) <= 0.5f) return p;
    int c = body.first_collider + collider_of(walls, flatter);
    vec3 velocity = clamp(collider_velocity(c, first_cell(p.bin), p.position, time), -6e4f, 6e4f);
    p.ground_normal = walls[flatter];
    p.ground_xy = packHalf2x16(vec2(velocity.x, velocity.y));
    p.ground_z_friction = packHalf2x16(vec2(velocity.z, colliders[c].friction));
    return p;
}

// How directly a wall faces `push`. The momentum that finish_run() removes from a particle is credited to the wall that
// faces it most directly, among the walls of the eight surrounding nodes.
SHARED float facing(uvec4 walls, int wall, vec3 push) { return dot(unpack_direction(walls[wall]), push); }
SHARED ivec3 node_around(vec3 position, int corner) {
    return clamp(ivec3(floor(position)), 0, 6) + tile_corner(corner);
}

CONSTANT float kSkin = 0.06f; // cells kept from any surface, so that rounding cannot change sides

// `clearance` is the distance to the level from the node nearest to the path's start.
SHARED bool is_path_clear(vec3 path, float clearance, BodyParams body, float seconds) {
    return length(path) + body.collider_speed * seconds + 0.87f + kSkin < clearance;
}

SHARED ivec3 bins_crossed(vec3 position) { return ivec3(floor((position - kBinLow) / 4.0f)); }

// Ends a run of substeps, which moved the particle from its stored position to `to`, and bins the particle again. The
// grid handles nearly all collisions. This function guarantees no tunnelling: a path that crosses a surface is pushed
// back to the side that it came from.
SHARED Particle finish_run(Particle p, vec3 to, float clearance, BodyParams body, float from_time, float to_time) {
    LevelFrame frame = frame_of(body, p.bin);
    vec3 velocity = velocity_of(p);
    bool is_clear = is_path_clear(to - p.position, clearance, body, to_time - from_time);
    for (int tries = 0; !is_clear; ++tries) {
        SurfaceContact contact = first_contact(frame, p.position, from_time, to, to_time);
        bool crossed = contact.collider >= 0;
        if (!crossed) contact = closest_contact(frame, to, to_time, 0.6f * kSkin, vec3(0.0f));
        if (contact.collider < 0) break;
        vec3 carried = collider_velocity(contact.collider, frame.origin, to, to_time);
        velocity -= contact.normal * min(dot(velocity - carried, contact.normal), 0.0f);
        // Goo that began deep in a solid is pushed out gently, over many runs.
        bool is_buried = !crossed && contact.distance < -0.5f;
        to += contact.normal * (is_buried ? 0.5f : kSkin - contact.distance);
        bool is_wedged = tries == 5;
        if (is_wedged) to = p.position + carried * (to_time - from_time);
        is_clear = is_buried || is_wedged;
    }
    for (int axis = 0; axis < 3; ++axis) p.motion[axis].w = velocity[axis];
    p.position = to - vec3(4 * bins_crossed(to));
    p.bin += ivec4(bins_crossed(to), 0);
    return p;
}
