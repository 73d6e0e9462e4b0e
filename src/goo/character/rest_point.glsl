// Takes a point of a body's surface back to its mold at rest, where paint is projected, so that paint rides every warp
// and pose. Compiles as GLSL and as C++. Needs swells.glsl, paint_types.glsl and the array `posed_parts`.

// In radii.
struct RestPoint {
    vec3 point, normal;
};

// A body's field is not set until its first step. `radius` is in cells.
SHARED ShapingField shaping_or_frame(ShapingField s, vec3 top, vec3 front, float radius) {
    if (s.to_mold[0] != vec4(0.0f)) return s;
    mat3 to_mold = transpose(mat3(cross(top, front), top, front)) / radius;
    FOR_UNROLLED (axis, 3) s.to_mold[axis] = vec4(to_mold[axis], 0.0f);
    return s;
}

// `offset` is in cells from the body's centre.
SHARED RestPoint unwarped(ShapingField s, vec3 offset, vec3 normal) {
    RestPoint rest;
    rest.point = in_mold(s, offset);
    rest.normal = normalize(normal * inverse(mat3(vec3(s.to_mold[0]), vec3(s.to_mold[1]), vec3(s.to_mold[2]))));
    return rest;
}

// Each ball of a pose has a say by its nearness, so paint bends round a joint.
SHARED RestPoint unposed(RestPoint rest, int first_part, int end_part, float posed_weight) {
    mat3x4 to_rest = mat3x4(1e-12f);
    float total = 1e-12f;
    for (int i = first_part; i < end_part; ++i) {
        float weight = exp2(-30.0f * (distance(rest.point, vec3(posed_parts[i].ball)) - posed_parts[i].ball.w));
        to_rest += mat3x4(posed_parts[i].to_rest[0], posed_parts[i].to_rest[1], posed_parts[i].to_rest[2]) * weight;
        total += weight;
    }
    rest.point = mix(rest.point, vec4(rest.point, 1.0f) * to_rest / total, posed_weight);
    rest.normal = normalize(mix(rest.normal, vec4(rest.normal, 0.0f) * to_rest / total, posed_weight));
    return rest;
}

// The point's place in the face's image, which spans 0 to 1, and in z how much of the face shows on this side.
SHARED vec3 in_face(RestPoint rest, vec2 center, vec2 scale) {
    return vec3((vec2(rest.point) - center) * scale * vec2(1.0f, -1.0f) + 0.5f, smoothstep(0.0f, 0.3f, rest.normal.z));
}
