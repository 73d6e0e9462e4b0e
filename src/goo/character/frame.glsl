// Finds a body's frame from its particles, at the end of a step. Compiles as GLSL and as C++.
// Needs rigid_motion.glsl and moments.glsl. Cells and seconds.

CONSTANT float kLostReaches = 2.5f; // goo this many mold reaches from the centre counts as lost

SHARED Character with_motion(Character c, MotionSums motion_sums, ivec3 anchor) {
    RigidField rigid = rigid_part_of(motion_sums.moments);
    c.anchor = anchor;
    c.center = vec3(motion_sums.moments[0]) / motion_sums.moments[0].w;
    c.velocity = vec3(motion_sums.moments[2]) / motion_sums.moments[0].w;
    c.spin = rigid.angular;
    c.min_corner = motion_sums.min_position;
    c.max_corner = motion_sums.max_position;
    c.top_speed = motion_sums.top_speed;
    vec3 flow = max(max(motion_sums.max_velocity - c.velocity, c.velocity - motion_sums.min_velocity), 0.0f);
    c.flow_speed = max(flow.x, max(flow.y, flow.z));
    return c;
}

// For a body whose particles were changed other than by a step.
SHARED Character restarted(Character c, MotionSums motion_sums, ivec3 anchor) {
    c = with_motion(c, motion_sums, anchor);
    c.predicted_velocity = c.velocity;
    c.quiet_seconds = 0.0f;
    return c;
}

// Clears the ground contact and the jump.
SHARED Character in_the_air(Character c) {
    c.since_ground = c.since_jump = c.since_launch = 1e3f;
    c.ground_contact = c.support_fraction = c.straining = c.shoving = c.jump_speed = c.hop_seconds = 0.0f;
    c.touches_ground = 0;
    c.ground_velocity = c.footing_effort = vec3(0.0f);
    return c;
}

// `scale` is the old cell size over the new. Fields that come from the particles are left for restarted().
SHARED Character in_other_cells(Character c, float scale) {
    c.ground_velocity *= scale;
    c.footing_effort *= scale;
    c.grab_offset *= scale;
    c.jump_speed *= scale;
    c.hop_speed *= scale;
    c.velocity_change *= scale;
    return c;
}

// Fraction of the body's weight that contacts supported, from 0 to 1. The steering predicts every other force, so the
// error in the predicted velocity is due to contact.
SHARED float supported_weight_fraction(Character c, Intent intent, vec3 up) {
    float fall = length(intent.gravity) * kStepSeconds;
    return fall > 0.0f ? clamp(2.0f * dot(c.velocity - c.predicted_velocity, up) / fall - 0.5f, 0.0f, 1.0f) : 0.0f;
}

// `ground_sums` adds up ground_sums_of() over the nodes.
SHARED Character with_footing(Character c, mat4 ground_sums, Intent intent, BodyParams body) {
    float standing = ground_sums[0].w;
    // A drop or two on the floor does not count as standing, and nor does friction against a wall.
    c.ground_contact = clamp(standing / (intent.radius * intent.radius) - 0.1f, 0.0f, 1.0f);
    if (intent.stance > 0.0f) c.ground_contact = min(0.1f * standing, 1.0f); // feet are small
    vec3 contact = c.velocity - c.predicted_velocity;
    bool is_on_goo = body.shares_island != 0 && dot(contact, body.up) > 0.75f * length(contact);
    c.support_fraction = c.ground_contact > 0.0f || is_on_goo ? supported_weight_fraction(c, intent, body.up) : 0.0f;
    c.touches_ground = standing > 0.0f || c.support_fraction > 0.5f ? 1 : 0;
    if (standing > 0.0f) {
        vec4 ground = ground_sums[1] / standing;
        c.ground_velocity = vec3(ground);
        c.friction = ground.w;
    } else if (intent.move == vec3(0.0f)) {
        // The velocity of goo underfoot is unknown, so estimate it from the body's own velocity.
        c.ground_velocity = mix(c.ground_velocity, c.velocity, 0.1f * c.support_fraction);
    }
    vec3 normal = normalize_or(vec3(ground_sums[0]), body.up);
    float fraction = dot(c.ground_normal, body.up) < 0.4f ? 1.0f : standing > 0.0f ? 0.5f : 0.1f;
    c.ground_normal = normalize_or(mix(c.ground_normal, normal, fraction), body.up);
    return c;
}

SHARED Character observed(Character c, MotionSums motion_sums, mat4 ground_sums, Intent intent, BodyParams body) {
    vec3 spin_before = c.spin;
    c = with_footing(with_motion(c, motion_sums, body.anchor), ground_sums, intent, body);
    // Goo mixes, so its only orientation is the integral of its spin.
    vec3 turn = (spin_before + c.spin) * (0.5f * kStepSeconds);
    c.top = normalize(rotate_by(c.top, turn));
    c.front = normalize(project_on_plane(rotate_by(c.front, turn), c.top));
    vec3 extent = max(c.max_corner - c.center, c.center - c.min_corner);
    bool is_scattered = body.reach > 0.0f && max(extent.x, max(extent.y, extent.z)) > kLostReaches * body.reach;
    c.lost_seconds = is_scattered ? min(c.lost_seconds + kStepSeconds, 1e3f) : 0.0f;
    bool falls =
        intent.gravity != vec3(0.0f) && c.touches_ground == 0 && supported_weight_fraction(c, intent, body.up) == 0.0f;
    bool is_quiet = !is_scattered && !falls &&
                    motion_sums.squared_speeds / motion_sums.moments[0].w < 1e-4f * intent.weight * intent.radius;
    c.quiet_seconds = is_quiet ? min(c.quiet_seconds + kStepSeconds, 1e3f) : 0.0f;
    c.steps += 1;
    c.velocity_change = vec3(0.0f);
    return c;
}

// The rotation from the body's frame to the world's.
SHARED mat3 axes_of(Character c) { return mat3(cross(c.top, c.front), c.top, c.front); }
