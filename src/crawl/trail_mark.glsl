// Locates a point relative to one mark of a trail. Compiles as GLSL and as C++. Needs core/vectors.glsl.

SHARED vec3 point_on(TrailMark mark, float t) { return mark.control * (2.0f * t * (1.0f - t)) + mark.end * (t * t); }
SHARED vec3 rate_on(TrailMark mark, float t) { return 2.0f * mix(mark.control, mark.end - mark.control, t); }

// Arc length from the mark's start to parameter t, in metres, by Simpson's rule.
SHARED float distance_on(TrailMark mark, float t) {
    return (length(rate_on(mark, 0.0f)) + 4.0f * length(rate_on(mark, 0.5f * t)) + length(rate_on(mark, t))) *
           (t / 6.0f);
}

SHARED vec3 right_on(TrailMark mark, float t) {
    return normalize_or(cross(rate_on(mark, t), mix(mark.first_up, mark.last_up, t)) / mark.half_width,
                        vec3(1.0f, 0.0f, 0.0f));
}

struct MarkCoordinates {
    float t;      // parameter of the nearest point on the curve
    float across; // offset to the right of the curve, in half widths
    float away;   // unsigned distance from the curve, in half widths; rounds the mark's ends
    float height; // offset above the curve, in units of the mark's depth
    vec3 normal;
};

// `point` is relative to the mark's start. The point is projected along the curve's own normal, which leans on stairs,
// so that treads and risers share the trail's length.
SHARED MarkCoordinates mark_coordinates(TrailMark mark, vec3 point) {
    MarkCoordinates coordinates;
    coordinates.t = clamp(dot(point, mark.end) / max(dot(mark.end, mark.end), 1e-20f), 0.0f, 1.0f);
    vec3 bend = 2.0f * mark.end - 4.0f * mark.control;
    FOR_UNROLLED (i, 2) {
        vec3 rate = rate_on(mark, coordinates.t);
        vec3 offset = point - point_on(mark, coordinates.t);
        float speed = max(dot(rate, rate), 1e-20f);
        coordinates.t =
            clamp(coordinates.t + dot(offset, rate) / max(speed - dot(offset, bend), 0.3f * speed), 0.0f, 1.0f);
    }
    vec3 offset = point - point_on(mark, coordinates.t);
    vec3 right = right_on(mark, coordinates.t);
    coordinates.normal = normalize_or(cross(right, rate_on(mark, coordinates.t)) / mark.half_width, mark.first_up);
    coordinates.across = dot(offset, right) / mark.half_width;
    coordinates.away = length(project_on_plane(offset, coordinates.normal)) / mark.half_width;
    coordinates.height = dot(offset, coordinates.normal) / mark.depth;
    return coordinates;
}

// 1 for a mark that was just laid, and 0 once the mark has dried.
SHARED float freshness_of(float age, float seconds) {
    return seconds > 0.0f ? clamp(1.0f - age / seconds, 0.0f, 1.0f) : 1.0f;
}
