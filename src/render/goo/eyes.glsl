// Intersects a ray with the chosen body's eyes, in the body's cells. Include after march.glsl.

layout(std430) restrict readonly buffer Eyes { Eye eyes[]; };

struct EyeHit {
    float distance; // cells, or kNever for a miss
    vec3 normal;
    vec2 from_pupil; // right and up, where the open eye has a radius of 1
    bool is_front;
};

bool passes_eye(int eye, vec3 origin, vec3 direction, float margin) {
    vec4 bound = eyes[body.first_eye + eye].bound;
    vec3 across = cross(bound.xyz - origin, direction);
    return bound.w > 0.0 && dot(across, across) < (bound.w + margin) * (bound.w + margin);
}

bool passes_an_eye(vec3 origin, vec3 direction, float margin) {
    bool passes = false;
    FOR_ROLLED (i, body.eye_count) passes = passes || passes_eye(i, origin, direction, margin);
    return passes;
}

EyeHit hit_eyes(vec3 origin, vec3 direction) {
    EyeHit hit = EyeHit(kNever, -direction, vec2(0.0), false);
    FOR_ROLLED (i, body.eye_count) {
        if (!passes_eye(i, origin, direction, 0.0)) continue;
        Eye eye = eyes[body.first_eye + i];
        mat3x4 to_ball = mat3x4(eye.to_ball[0], eye.to_ball[1], eye.to_ball[2]);
        vec3 from = vec4(origin, 1.0) * to_ball, along = vec4(direction, 0.0) * to_ball;
        float rate = max(dot(along, along), 1e-20), middle = -dot(from, along) / rate;
        vec3 nearest = from + along * middle;
        float distance = middle - sqrt(max(1.0 - dot(nearest, nearest), 0.0) / rate);
        // Where the goo's surface meets an eye, a ray may start just inside the eye.
        if (dot(nearest, nearest) >= 1.0 || distance <= -0.3 || distance >= hit.distance) continue;
        vec3 on_ball = from + along * distance;
        hit = EyeHit(max(distance, 0.0), normalize((to_ball * on_ball).xyz),
                     on_ball.xy * vec2(1.0, eye.open) - eye.pupil, on_ball.z > 0.0);
    }
    return hit;
}
