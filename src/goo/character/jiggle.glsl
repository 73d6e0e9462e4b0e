// The secondary motion of a body's mold: squash, lean and ripples. Compiles as GLSL and as C++. Cells and seconds.
// Needs frame.glsl.

CONSTANT float kMaxRate = 24.0f; // 1/s; a faster spring would overshoot within a step

// The rate (1/s) at which a body of this size sags or topples.
SHARED float natural_rate_of(Intent intent) { return sqrt(intent.weight / intent.radius); }
SHARED float spring_rate_of(Intent intent) { return min(2.6f * natural_rate_of(intent), kMaxRate); }
SHARED float damping_ratio_of(Intent intent) { return 0.35f / (1.0f + 2.1f * intent.jiggle); }

// A spring's damping (1/s) rises as its swing becomes too small to see, so that the body soon sleeps.
SHARED float damping_of(Intent intent, float amplitude) {
    return 2.0f * spring_rate_of(intent) * mix(0.35f, damping_ratio_of(intent), smoothstep(0.005f, 0.03f, amplitude));
}

// The amplitudes of a ripple's modes. Their frequencies rise as the degree plus a half, so together they make a ring
// that runs round the body, and meets itself on the far side.
SHARED vec4 ripple_modes(Ripple ripple, Intent intent) {
    float rate = spring_rate_of(intent);
    float envelope = length(ripple.jolt) * exp(-1.15f * damping_ratio_of(intent) * rate * ripple.seconds);
    vec4 phases = vec4(2.5f, 3.5f, 4.5f, 5.5f) * (0.3f * rate * ripple.seconds);
    return sin(phases) * vec4(0.7f, 1.0f, 1.0f, 0.8f) * -max(envelope - 0.004f, 0.0f);
}

// `jolt` is in the body's frame. A jolt lasts some steps, so one that follows closely adds to the last.
SHARED Character with_ripples(Character c, Intent intent, vec3 jolt) {
    FOR_UNROLLED (i, kRipples) c.ripples[i].seconds = min(c.ripples[i].seconds + kStepSeconds, 1e3f);
    if (jolt == vec3(0.0f) || intent.jiggle == 0.0f) return c;
    if (c.ripples[0].seconds > 0.12f) {
        if (length(jolt) < 0.01f) return c;
        c.ripples[1] = c.ripples[0];
        c.ripples[0].jolt = vec3(0.0f);
        c.ripples[0].seconds = 0.0f;
    }
    float size = sqrt(intent.jiggle);
    c.ripples[0].jolt = limit_length(c.ripples[0].jolt + jolt * size, 0.075f * size);
    return c;
}

// `grip` is the traction, from 0 to 1.
SHARED Character with_springs(Character c, Intent intent, vec3 up, float grip) {
    float rate = spring_rate_of(intent);
    float fall_speed = natural_rate_of(intent) * intent.radius;
    vec3 speed = (c.velocity - c.ground_velocity) * (intent.squash / fall_speed);
    if (intent.gravity == vec3(0.0f)) speed = vec3(0.0f);
    // The body stretches in flight, and is squashed by the impact of landing. A climber sags toward the real ground.
    vec3 sag = intent.cling * (-intent.squash / intent.weight);
    float goal = min(0.12f * abs(dot(speed, up)), 0.25f) * (1.0f - grip) + 0.07f * dot(sag, up);
    vec3 contact = c.velocity - c.predicted_velocity;
    float gentle = 2.5f * intent.weight * kStepSeconds;
    if (intent.gravity != vec3(0.0f))
        c.squash_rate -= 0.8f / (1.0f + 2.0f * min(intent.jiggle, 1.0f)) * intent.squash *
                         max(dot(contact, up) - gentle, 0.0f) / intent.radius;
    c.squash_rate += (rate * rate * (goal - c.squash) -
                      damping_of(intent, length(vec2(goal - c.squash, c.squash_rate / rate))) * c.squash_rate) *
                     kStepSeconds;
    c.squash = clamp(c.squash + c.squash_rate * kStepSeconds, -0.5f, 0.4f);
    vec3 lean = limit_length(project_on_plane(0.25f * speed + 0.3f * sag, up), 0.3f);
    c.lean_rate += (rate * rate * (lean - c.lean) -
                    damping_of(intent, length(lean - c.lean) + length(c.lean_rate) / rate) * c.lean_rate) *
                   kStepSeconds;
    c.lean = limit_length(project_on_plane(c.lean + c.lean_rate * kStepSeconds, up), 0.6f);
    c.gaze = normalize_or(mix(c.gaze, normalize(0.4f * c.front + limit_length(speed, 1.5f) + 1e-3f * c.top), 0.25f),
                          c.front);
    c.striding = mix(c.striding, grip, 0.25f);
    // What the body hits has dented that side already, and the far side caves in.
    vec3 hit = (contact - limit_length(contact, gentle)) * (0.04f / fall_speed);
    return with_ripples(c, intent, (hit + intent.jolt) * axes_of(c));
}

// The matrix from a world offset to the body's frame, with squash, lean and stretch undone. The determinant is 1.
SHARED mat3 unwarp_of(Character c, Intent intent, vec3 up) {
    float squash = c.squash + intent.crouch * c.striding;
    vec3 stretch = intent.stretch + intent.gait_stretch * c.striding;
    mat3 along = outerProduct(up, up);
    mat3 unsquash = along * exp(-squash) + (mat3(1.0f) - along) * exp(0.5f * squash);
    vec3 ahead = normalize_or(stretch, up);
    mat3 ways = outerProduct(ahead, ahead);
    mat3 unstretch = ways * exp(-length(stretch)) + (mat3(1.0f) - ways) * exp(0.5f * length(stretch));
    return transpose(axes_of(c)) * unsquash * (mat3(1.0f) - outerProduct(c.lean, up)) * unstretch;
}

SHARED ShapingField with_swells(ShapingField s, Character c, Intent intent) {
    FOR_UNROLLED (i, kRipples) {
        s.swells[i].axis = normalize_or(c.ripples[i].jolt, vec3(0.0f));
        s.swells[i].modes = ripple_modes(c.ripples[i], intent);
    }
    FOR_UNROLLED (i, kGaitSwells) {
        s.swells[kRipples + i].axis = intent.gait_swells[i].axis * axes_of(c);
        s.swells[kRipples + i].modes = intent.gait_swells[i].modes * c.striding;
    }
    s.swell_count = 0;
    s.swell_variance = 0.0f;
    FOR_UNROLLED (i, kSwells) {
        vec4 modes = s.swells[i].modes;
        s.swells[i].unused = 0.0f;
        s.swell_count += modes != vec4(0.0f) ? 1 : 0;
        s.swell_variance += dot(modes * modes, 1.0f / vec4(5.0f, 7.0f, 9.0f, 11.0f));
    }
    return s;
}
