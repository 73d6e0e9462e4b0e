// The part of a string's tube between two rings: a truncated cone, with smooth normals. Metres from the camera.
// Include after patches.glsl and balls.glsl.

layout(std430) restrict readonly buffer Rings { DrawnRing rings[]; };

// A string is never drawn thinner than a pixel and a half, where it would sparkle. Its coverage fades instead.
float widened(DrawnRing ring) {
    return ring.radius > 0.0 ? max(ring.radius, kMinPixels * pixel_size_at(ring.center)) : 0.0;
}

struct TubeHit {
    float distance; // kNever for a miss
    float along;    // 0 at the first ring, and 1 at the second
};

TubeHit hit_tube(Ray ray, DrawnRing first, DrawnRing second) {
    vec2 radii = vec2(widened(first), widened(second));
    float span = max(distance(first.center, second.center), 1e-9), slope = (radii.y - radii.x) / span;
    vec3 axis = (second.center - first.center) / span;
    // Measured from near the ring, since a float would be too coarse from a distant eye.
    float start = dot(first.center - ray.origin, ray.direction);
    vec3 origin = ray.origin + ray.direction * start - first.center;
    float height = dot(origin, axis), rise = dot(ray.direction, axis), radius = radii.x + slope * height;
    float a = 1.0 - rise * rise * (1.0 + slope * slope), b = -rise * (height + radius * slope);
    float room = b * b - a * (dot(origin, origin) - height * height - radius * radius);
    if (room < 0.0 || abs(a) < 1e-9) return TubeHit(kNever, 0.0);
    float at = (-b - sqrt(room)) / a, along = (height + rise * at) / span;
    // Each part overlaps its neighbours by what a bend would leave open.
    vec2 overlap =
        radii / span * (0.02 + 1.2 * vec2(length(cross(axis, first.axis)), length(cross(axis, second.axis))));
    overlap = min(overlap, 0.5 * radii / max(abs(radii.y - radii.x), 1e-12));
    bool is_hit =
        along >= -overlap.x && along <= 1.0 + overlap.y && radius + slope * rise * at >= 0.0 && start + at > 0.0;
    return TubeHit(is_hit ? start + at : kNever, clamp(along, 0.0, 1.0));
}
