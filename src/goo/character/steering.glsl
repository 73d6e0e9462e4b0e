// Turns a body's intent into forces, at the start of a step. Compiles as GLSL and as C++.
// Needs jiggle.glsl. Steering runs where the goo is simulated, since the host learns too late whether a body stands on
// anything. No other internal force moves a body as a whole. Cells and seconds.

SHARED vec3 from_center(Character c, ivec3 cell, vec3 fraction) { return vec3(cell - c.anchor) + fraction - c.center; }

// Traction from 0 to 1. A body that has just jumped is still near the ground, but has none.
SHARED float grip_of(Character c) { return c.since_jump < 0.1f ? 0.0f : max(c.ground_contact, c.support_fraction); }

// The requested velocity, tilted to lie along the ground.
SHARED vec3 desired_velocity_of(Character c, Intent intent, vec3 up) {
    vec3 level = project_on_plane(intent.move, up);
    vec3 along = level - up * (dot(level, c.ground_normal) / max(dot(up, c.ground_normal), 0.5f));
    return normalize_or(along, vec3(0.0f)) * length(level);
}

// Leaves since_jump at zero if the body jumps now.
SHARED Character with_jump_decided(Character c, Intent intent) {
    c.since_jump = min(c.since_jump + kStepSeconds, 1e3f);
    c.since_ground = grip_of(c) > 0.25f ? 0.0f : min(c.since_ground + kStepSeconds, 1e3f);
    c.hop_seconds = max(c.hop_seconds - kStepSeconds, 0.0f);
    c.jump_wait = max(c.jump_wait - kStepSeconds, -1.0f);
    if (intent.jump > 0.0f) {
        c.jump_wait = intent.jump_buffer;
        c.jump_speed = intent.jump;
    }
    // A hop is only a gait, and must not swallow a jump.
    if (c.jump_speed > 0.0f && c.jump_wait >= 0.0f && (c.since_ground <= intent.jump_grace || c.hop_seconds > 0.0f)) {
        c.hop_seconds = 0.0f;
        c.since_jump = 0.0f;
        c.since_ground = 1e3f;
        c.jump_wait = -1.0f;
    }
    return c;
}

SHARED Character with_effort(Character c, Intent intent, vec3 up) {
    vec3 desired_velocity = desired_velocity_of(c, intent, up);
    vec3 over_ground = project_on_plane(c.velocity - c.ground_velocity, c.ground_normal);
    bool is_moving = desired_velocity != vec3(0.0f);
    float progress = is_moving ? dot(over_ground, desired_velocity) / dot(desired_velocity, desired_velocity) : 1.0f;
    if (grip_of(c) <= 0.25f || intent.slope != vec3(0.0f)) progress = 1.0f;
    c.shoving = clamp(c.shoving + 12.0f * clamp(0.9f - progress, -0.3f, 0.5f) * kStepSeconds, 0.0f, 1.0f);
    c.straining = clamp(c.straining + 8.0f * clamp(0.55f - progress, -0.25f, 0.3f) * kStepSeconds, 0.0f, 1.0f);

    bool stands =
        !is_moving && c.ground_contact > 0.5f && dot(over_ground, over_ground) < 0.02f * intent.weight * intent.radius;
    // Only creep is integrated in full. The sway after a landing would wind the term up, and walk the body back.
    vec3 creep = limit_length(over_ground, 0.005f * sqrt(intent.weight * intent.radius));
    c.footing_effort = stands ? limit_length(c.footing_effort - creep * (40.0f * kStepSeconds), 0.3f * intent.weight)
                              : 0.8f * c.footing_effort;
    return c;
}

SHARED vec3 walking(Character c, Intent intent, vec3 up) {
    float grip = intent.slope != vec3(0.0f) ? 1.0f : grip_of(c);
    vec3 desired_velocity = desired_velocity_of(c, intent, up);
    vec3 over_ground = c.velocity - c.ground_velocity;
    // A gait drags on the ground unevenly, and so needs a higher gain.
    float gain = intent.crouch != 0.0f ? 24.0f : 12.0f;
    vec3 correction = project_on_plane(desired_velocity - over_ground, c.ground_normal) * gain;
    // Friction alone would hold only the bottom layer on a slope, while the rest flowed down.
    vec3 uphill = -project_on_plane(intent.gravity, c.ground_normal);
    if (desired_velocity == vec3(0.0f)) {
        float limit = 2.0f * c.friction * max(-dot(intent.gravity, c.ground_normal), 0.0f);
        vec3 brace =
            limit_length(correction + uphill + c.footing_effort, min(limit, intent.acceleration + length(uphill)));
        return brace * (min(grip, c.ground_contact) * min(intent.hold, 1.0f));
    }
    float traction = c.ground_contact > 0.0f ? clamp(c.friction / 0.4f, 0.25f, 1.0f) : 1.0f;
    float shortfall =
        clamp(1.0f - dot(over_ground, desired_velocity) / dot(desired_velocity, desired_velocity), 0.0f, 1.0f);
    vec3 push = limit_length(correction, intent.acceleration * traction) + uphill;
    // A blocked body pushes harder. In case the obstacle is a step, the body first lifts most of its weight off the
    // ground.
    float lift = 0.8f * c.ground_contact * (1.0f - smoothstep(0.7f, 1.0f, c.straining));
    push += (normalize(desired_velocity) * intent.weight - intent.gravity * lift) *
            (c.shoving * min(3.0f * shortfall, 1.0f));
    vec3 in_air =
        limit_length(project_on_plane(intent.move - over_ground, up) * 12.0f, intent.acceleration * intent.air_control);
    return mix(in_air, push, grip);
}

// With a known slope, a body treats stairs as a ramp, and supports most of its own weight so as to ride on their edges.
SHARED vec3 riding(Character c, Intent intent) {
    float weight = max(-dot(intent.gravity, intent.slope), 0.0f);
    float rise = intent.rise - dot(c.velocity - c.ground_velocity, intent.slope);
    return intent.slope * clamp(0.75f * weight + 14.0f * rise, 0.0f, 2.0f * intent.weight);
}

// A wobble would lift the body off the ground, so the body holds on, and its centre follows the squash.
SHARED vec3 holding_on(Character c, Intent intent, vec3 up) {
    if (c.since_ground > 0.1f || c.since_launch < 0.3f || c.hop_seconds > 0.0f || intent.slope != vec3(0.0f))
        return vec3(0.0f);
    float rate = spring_rate_of(intent);
    float swing = smoothstep(0.03f, 0.1f, length(vec2(c.squash, c.squash_rate / rate)));
    float excess =
        dot(c.velocity - c.ground_velocity, c.ground_normal) - 0.6f * intent.radius * exp(c.squash) * c.squash_rate;
    return up * (-min(intent.jiggle, 1.0f) * swing * clamp(30.0f * excess, 0.0f, 6.0f * intent.weight));
}

// Legs of goo are too thin to bear the body, so it holds itself up at the height of its pose, while it touches the
// ground.
SHARED vec3 standing(Character c, Intent intent, vec3 up) {
    if (intent.stance == 0.0f || grip_of(c) == 0.0f) return vec3(0.0f);
    float height = dot(c.center - mix(c.min_corner, c.max_corner, step(up, vec3(0.0f))), up);
    float fall_speed = natural_rate_of(intent) * intent.radius;
    float rise =
        min(8.0f * (intent.stance - 0.5f - height), 0.7f * fall_speed) - dot(c.velocity - c.ground_velocity, up);
    return up *
           (min(intent.hold, 1.0f) * clamp(0.8f * length(intent.gravity) + 20.0f * rise, 0.0f, 3.0f * intent.weight));
}

// The smallest rotation that aligns the body's top with the ground's normal, in radians about the world's axes.
SHARED vec3 tilt_error(Character c) {
    vec3 axis = cross(c.top, c.ground_normal);
    return normalize_or(axis, c.front) * atan(length(axis), dot(c.top, c.ground_normal));
}

SHARED vec3 yaw_error(Character c, Intent intent) {
    vec3 front = rotate_by(c.front, tilt_error(c));
    vec3 heading = normalize_or(project_on_plane(intent.heading, c.ground_normal), front);
    return c.ground_normal * atan(dot(cross(front, heading), c.ground_normal), dot(front, heading));
}

// How much control the body has over its own rotation, from 0 to 1.
SHARED float turn_authority_of(Character c, Intent intent) {
    bool flies_on_purpose = c.since_jump < 2.0f || intent.move != vec3(0.0f) || intent.hand != kHandAway;
    return max(grip_of(c), intent.slope != vec3(0.0f) ? 1.0f : flies_on_purpose ? 0.3f : 0.0f) * min(intent.hold, 1.0f);
}

// The angular acceleration (rad/s^2) toward an upright pose that faces the heading.
SHARED vec3 upright_acceleration(Character c, Intent intent) {
    float rate = clamp(3.0f * natural_rate_of(intent), 10.0f, kMaxRate);
    vec3 error = limit_length(tilt_error(c), 0.6f) + limit_length(yaw_error(c, intent), 0.7f);
    return (error * (rate * rate) - c.spin * (1.5f * rate)) * turn_authority_of(c, intent);
}

// Where friction or a wall stops the goo from turning, the mold turns within the goo.
SHARED Character with_mold_righted(Character c, Intent intent) {
    vec3 tilt = tilt_error(c);
    vec3 error = tilt - limit_length(tilt, 0.15f) + yaw_error(c, intent);
    vec3 turn = error * (3.0f * kStepSeconds * turn_authority_of(c, intent));
    c.top = rotate_by(c.top, turn);
    c.front = rotate_by(c.front, turn);
    return c;
}

SHARED vec3 hand_of(Character c, Intent intent) {
    return from_center(c, intent.hand_cell, intent.hand_fraction + intent.hand_target);
}

// The acceleration by a spring from the hand. The body's weight stretches the spring by half a radius.
SHARED vec3 dragging(Character c, Intent intent) {
    float rate = min(1.4f * natural_rate_of(intent), kMaxRate);
    vec3 stretch = hand_of(c, intent) - axes_of(c) * c.grab_offset;
    return limit_length(stretch * (rate * rate) - c.velocity * (1.4f * rate), 8.0f * intent.weight);
}

SHARED Character next_character(Character c, Intent intent, vec3 up) {
    if (intent.hand == kHandGrabs) {
        vec3 grabbed = from_center(c, intent.hand_cell, intent.hand_fraction);
        c.grab_offset = limit_length(grabbed, 2.0f * intent.radius) * axes_of(c);
    }
    if (intent.slope != vec3(0.0f)) c.ground_normal = intent.slope;
    c = with_mold_righted(with_effort(with_jump_decided(c, intent), intent, up), intent);
    c = with_springs(c, intent, up, grip_of(c));
    bool is_launched = c.since_jump == 0.0f || dot(intent.kick, up) > intent.weight * kStepSeconds;
    c.since_launch = is_launched ? 0.0f : min(c.since_launch + kStepSeconds, 1e3f);

    vec3 acceleration =
        intent.gravity + (intent.hand == kHandAway ? walking(c, intent, up) + riding(c, intent) +
                                                         standing(c, intent, up) + holding_on(c, intent, up)
                                                   : dragging(c, intent));
    // A slanted wall pushes the body off its plane in every step, so part of the last push is cancelled in advance.
    float push_off_plane = dot(c.velocity - c.predicted_velocity, intent.plane_normal);
    c.velocity_change += intent.kick;
    c.predicted_velocity = c.velocity + acceleration * kStepSeconds;
    if (c.since_jump == 0.0f) {
        // The push takes the whole step, so the jump starts half a step late, with half a step's fall behind it.
        float rise = c.jump_speed + dot(c.ground_velocity + intent.gravity * (0.5f * kStepSeconds), up);
        c.velocity_change += up * max(rise - dot(c.predicted_velocity + c.velocity_change, up), 0.0f);
    } else if (intent.hop > 0.0f && c.since_ground <= 0.05f && intent.hand == kHandAway) {
        vec3 change = c.ground_velocity + desired_velocity_of(c, intent, up) + up * intent.hop - c.predicted_velocity -
                      c.velocity_change;
        c.velocity_change += limit_length(project_on_plane(change, up), intent.hop) + up * max(dot(change, up), 0.0f);
        c.hop_seconds = 2.0f * intent.hop / max(length(intent.gravity), 1e-6f);
        c.hop_speed = intent.hop;
    } else if (c.hop_seconds > 0.0f && c.touches_ground != 0) {
        // The body uncoils against the ground, which would throw it higher than the rhythm allows.
        float rise = length(intent.gravity) * c.hop_seconds - c.hop_speed;
        if (rise > 0.0f) c.velocity_change += up * min(rise - dot(c.predicted_velocity - c.ground_velocity, up), 0.0f);
    }
    c.predicted_velocity += c.velocity_change;
    float off_plane = dot(from_center(c, intent.plane_cell, intent.plane_fraction), intent.plane_normal);
    c.predicted_velocity =
        project_on_plane(c.predicted_velocity, intent.plane_normal) +
        limit_length(intent.plane_normal * (30.0f * off_plane - 0.6f * push_off_plane), 15.0f * intent.radius);
    return c;
}

// ---- Conversion to grid units, for the substeps. Call next_character() first. ----

// Quadratic at first, since a little hold already has a strong effect; then linear, since too stiff a mold never rests.
SHARED float stiffness_of(float hold) { return min(hold * hold, 0.5f + 0.5f * hold); }

SHARED BodyParams steered(BodyParams body, Character c, Intent intent) {
    float dt = body.dt;
    body.gravity = (c.predicted_velocity - c.velocity) * (dt * dt / kStepSeconds);
    body.velocity = c.velocity * dt;
    body.turning = upright_acceleration(c, intent) * (dt * dt / body.acceleration_unit);
    body.tread = project_on_plane(intent.move, body.up) * dt;
    if (intent.move != vec3(0.0f) || c.since_jump < 0.3f) body.stickiness = 0.0f;
    body.center = -from_center(c, body.anchor, vec3(0.0f));
    // A mold stirs a liquid slightly and for ever, so molded goo has at least slime's yield stress, and its damping
    // below that stress, and comes to rest.
    float setting = 0.135f * min(stiffness_of(intent.hold), 1.0f) * intent.weight * intent.radius * dt * dt;
    body.material.yield_strain = max(body.material.yield_strain, setting / body.material.shear);
    body.material.damping = max(body.material.damping, min(3.2f * sqrt(setting), 0.05f));
    float melt = max(intent.melt, intent.hold > 0.0f ? c.straining : 0.0f);
    if (melt > 0.0f) {
        body.material.yield_strain = min(body.material.yield_strain, kMaxElasticStrain) * (1.0f - melt);
        body.material.log2_relaxation += melt * intent.log2_thin;
        body.material.relaxation *= exp2(melt * intent.log2_thin);
    }
    return body;
}

SHARED ShapingField shaping_of(BodyParams body, Character c, Intent intent) {
    float dt = body.dt;
    float firm = 16.0f * intent.weight * intent.radius * dt * dt;
    // A body that strains against a gap softens, so that it can pour through.
    float hold = intent.hold * (1.0f - 0.6f * smoothstep(0.4f, 1.0f, c.straining));
    mat3 to_mold = unwarp_of(c, intent, body.up) / intent.radius;
    ShapingField s;
    FOR_UNROLLED (axis, 3) s.to_mold[axis] = vec4(to_mold[axis], 0.0f);
    s.radius = intent.radius;
    s.center = body.center;
    // On the ground the acceleration is unpredictable, and a guess from the last step would feed a bounce.
    s.acceleration = c.since_ground < 0.04f ? c.velocity_change * (dt * dt / kStepSeconds) : body.gravity;
    s.stir = intent.stir * (intent.weight / intent.radius * dt * dt);
    s.dt = dt;
    s.unused0 = s.unused1 = 0.0f;
    s.spin = c.spin * dt;
    s.well = firm * stiffness_of(hold);
    s.fetch = 4.0f * intent.weight * min(hold, 1.0f) * dt * dt;
    s.drag = (intent.stance > 0.0f ? 4.0f : 1.4f) * natural_rate_of(intent) * hold * dt;
    vec3 own = c.predicted_velocity - c.velocity - (intent.gravity - intent.cling) * kStepSeconds - intent.kick;
    s.locomotion_velocity = intent.hand == kHandAway ? project_on_plane(own, intent.plane_normal) : vec3(0.0f);
    s.poke_tip = s.poke_shaft = vec3(0.0f);
    s.poke_radius = max(0.3f * intent.radius, 2.0f);
    s.poke_push = 0.0f;
    if (intent.poke > 0.0f) {
        vec3 point = from_center(c, intent.poke_cell, intent.poke_fraction);
        vec3 outward = normalize_or(point, body.up);
        // A dent that is deeper than it is wide would close from the sides, and leave a pinhole that the grid cannot
        // see.
        float depth = min(0.38f * sqrt(intent.poke), 0.7f) * intent.radius;
        s.poke_radius = max(1.3f * depth, 2.0f);
        s.poke_tip = s.center + point + outward * (s.poke_radius - depth);
        s.poke_shaft = outward * (3.0f * intent.radius);
        s.poke_push = firm * (0.3f + 1.9f * stiffness_of(hold)) * min(intent.poke, 1.5f);
    } else if (intent.hand != kHandAway) {
        vec3 held = axes_of(c) * c.grab_offset;
        s.poke_tip = s.center + 0.5f * held;
        s.poke_shaft = 0.5f * held + limit_length(hand_of(c, intent) - held, 1.2f * intent.radius);
        s.poke_push = -firm;
    }
    return with_swells(s, c, intent);
}

SHARED bool shapes_anything(ShapingField s) { return s.well > 0.0f || s.poke_push != 0.0f; }

// Extrapolates the field by `substeps`, since the body's frame is measured only once per step.
SHARED ShapingField shaping_at(ShapingField s, vec3 velocity, float substeps) {
    vec3 travel = (velocity + s.acceleration * (0.5f * substeps)) * substeps;
    s.center += travel;
    if (s.poke_push < 0.0f) s.poke_tip += travel;
    mat3 rows = transpose(mat3(vec3(s.to_mold[0]), vec3(s.to_mold[1]), vec3(s.to_mold[2])));
    FOR_UNROLLED (axis, 3) rows[axis] = rotate_by(rows[axis], s.spin * substeps);
    FOR_UNROLLED (axis, 3) s.to_mold[axis] = vec4(transpose(rows)[axis], 0.0f);
    return s;
}
