// Distances to the level and segments cast against it, in cells. Compiles as GLSL and as C++.
// Needs core/vectors.glsl. Reads the arrays `colliders`, `bvh_nodes` and `triangles`.
// Unless their mesh is closed, triangles have no inside or front: a contact's normal faces the query point.

// The colliders of one lattice, and the cell that points are measured from.
struct LevelFrame {
    ivec3 origin;
    int first_collider;
    int end_collider;
    uint layers, mask; // of the querying body
};

SHARED bool passes_layer_filter(int c, LevelFrame frame) {
    return (colliders[c].layers & frame.mask) != 0u &&
           (colliders[c].mask == 0xffffffffu || (colliders[c].mask & frame.layers) != 0u);
}

struct SurfaceContact {
    vec3 normal;
    float distance; // along the normal, from the surface to the point; negative behind it
    int collider;   // -1 for no contact
};

struct SegmentHit {
    vec3 normal;
    float fraction; // of the segment
};

SHARED vec3 from_center(int c, ivec3 origin, vec3 point, float time) {
    return vec3(origin - colliders[c].cell) + (point - colliders[c].fraction - colliders[c].velocity * time);
}

SHARED vec3 to_collider(int c, vec3 offset, float time) {
    if (colliders[c].moves != 0) offset = rotate_by(offset, colliders[c].spin * -time);
    return vec3(dot(offset, colliders[c].axis_x), dot(offset, colliders[c].axis_y), dot(offset, colliders[c].axis_z));
}

SHARED vec3 to_world(int c, vec3 v, float time) {
    v = colliders[c].axis_x * v.x + colliders[c].axis_y * v.y + colliders[c].axis_z * v.z;
    return colliders[c].moves != 0 ? rotate_by(v, colliders[c].spin * time) : v;
}

// The velocity of the collider's surface at a point, in cells per second.
SHARED vec3 collider_velocity(int c, ivec3 origin, vec3 point, float time) {
    if (colliders[c].moves == 0) return vec3(0.0f);
    return colliders[c].velocity + cross(colliders[c].spin, from_center(c, origin, point, time));
}

SHARED vec3 normal_of(Triangle t) { return vec3(t.a.w, t.b.w, t.c.w); }

SHARED bool is_within_edge(vec3 from, vec3 to, vec3 normal, vec3 point, float tolerance) {
    vec3 edge = to - from;
    float inward = dot(cross(edge, point - from), normal);
    return inward >= 0.0f || inward * inward <= tolerance * tolerance * dot(edge, edge);
}

SHARED bool is_over(Triangle t, vec3 point, float tolerance) {
    vec3 normal = normal_of(t);
    return is_within_edge(vec3(t.a), vec3(t.b), normal, point, tolerance) &&
           is_within_edge(vec3(t.b), vec3(t.c), normal, point, tolerance) &&
           is_within_edge(vec3(t.c), vec3(t.a), normal, point, tolerance);
}

SHARED vec3 offset_from_edge(vec3 from, vec3 to, vec3 point) {
    vec3 edge = to - from;
    vec3 offset = point - from;
    return offset - edge * clamp(dot(offset, edge) / dot(edge, edge), 0.0f, 1.0f);
}

SHARED vec3 shorter(vec3 a, vec3 b) { return dot(a, a) < dot(b, b) ? a : b; }

// Whether `normal` belongs to a different surface than `known`. Always true if `known` is zero.
SHARED bool is_distinct_normal(vec3 normal, vec3 known) { return dot(normal, known) < 0.8f; }

// The closest_on_ functions work in the collider's frame, and return the normal with the distance in w. The distance is
// at least `reach` when they find nothing.
SHARED vec4 closest_on_mesh(int c, vec3 point, float reach, vec3 known) {
    if (colliders[c].mesh_kind == kDeformingMesh) reach = max(reach, kDeformingReach);
    float scale = colliders[c].cell_size;
    vec3 p = point * scale;
    vec4 best = vec4(0.0f, 0.0f, 0.0f, reach * scale);
    bool faces_only = known != vec3(0.0f), is_closed = colliders[c].mesh_kind != kOpenMesh;
    // The nearest triangle gives the sign. Among triangles that share the nearest edge, the one that faces the point
    // most directly wins.
    float facing = 0.0f, tie = is_closed ? 1e-3f * scale : 0.0f;
    for (int n = colliders[c].first_node, end = colliders[c].end_node; n < end;) {
        // Every GPU lane finds a leaf before any tests triangles, so that the lanes test together (Aila and Laine
        // 2009).
        int leaf = 0;
        while (leaf == 0 && n < end) {
            BvhNode node = bvh_nodes[n];
            vec3 gap = p - clamp(p, node.low, node.high);
            bool is_near = dot(gap, gap) < (best.w + tie) * (best.w + tie);
            n = is_near ? n + 1 : node.skip;
            leaf = is_near ? node.triangles : 0;
        }
        for (int i = 0; i < leaf_triangle_count(leaf); ++i) {
            Triangle t = triangles[leaf_first_triangle(leaf) + i];
            float height = dot(p - vec3(t.a), normal_of(t));
            vec3 normal = height < 0.0f ? -normal_of(t) : normal_of(t);
            if (abs(height) >= best.w + tie || !is_distinct_normal(is_closed ? normal_of(t) : normal, known)) continue;
            if (is_over(t, p, 0.01f * scale)) {
                best = vec4(normal, abs(height));
                facing = height < 0.0f ? -1.0f : 1.0f;
            } else if (!faces_only) {
                vec3 offset = shorter(
                    offset_from_edge(vec3(t.a), vec3(t.b), p),
                    shorter(offset_from_edge(vec3(t.b), vec3(t.c), p), offset_from_edge(vec3(t.c), vec3(t.a), p)));
                float span = max(length(offset), 1e-20f);
                if (span < best.w - tie || (span < best.w + tie && abs(height) > abs(facing) * span)) {
                    best = vec4(offset / span, span);
                    facing = height / span;
                }
            }
        }
    }
    if (is_closed && facing < 0.0f) best = -best;
    return vec4(vec3(best), vec3(best) == vec3(0.0f) ? reach : best.w / scale);
}

SHARED vec4 closest_on_box(vec3 half_size, vec3 p) {
    vec3 outside = p - clamp(p, -half_size, half_size);
    float span = length(outside);
    if (span > 1e-6f) return vec4(outside / span, span);
    vec3 beyond = abs(p) - half_size;
    if (beyond.y >= beyond.x && beyond.y >= beyond.z) return vec4(0.0f, p.y < 0.0f ? -1.0f : 1.0f, 0.0f, beyond.y);
    if (beyond.x >= beyond.z) return vec4(p.x < 0.0f ? -1.0f : 1.0f, 0.0f, 0.0f, beyond.x);
    return vec4(0.0f, 0.0f, p.z < 0.0f ? -1.0f : 1.0f, beyond.z);
}

SHARED vec4 closest_on_sphere(float radius, vec3 p) {
    float span = length(p);
    return vec4(span > 1e-6f ? p / span : vec3(0.0f, 1.0f, 0.0f), span - radius);
}

// The nearest surface within `reach`. With a nonzero `known`, only faces whose normal differs from `known` count.
SHARED SurfaceContact closest_contact(LevelFrame frame, vec3 point, float time, float reach, vec3 known) {
    SurfaceContact best;
    best.normal = vec3(0.0f);
    best.distance = reach;
    best.collider = -1;
    for (int c = frame.first_collider; c < frame.end_collider; ++c) {
        vec3 offset = from_center(c, frame.origin, point, time);
        if (length(offset) > colliders[c].radius + reach || !passes_layer_filter(c, frame)) continue;
        vec3 p = to_collider(c, offset, time);
        int shape = colliders[c].shape;
        vec4 found = vec4(0.0f, 1.0f, 0.0f, p.y);
        if (shape == kShapeMesh) found = closest_on_mesh(c, p, reach, to_collider(c, known, time));
        if (shape == kShapeBox) found = closest_on_box(colliders[c].half_size, p);
        if (shape == kShapeSphere) found = closest_on_sphere(colliders[c].half_size.x, p);
        if (found.w >= best.distance) continue;
        vec3 normal = to_world(c, vec3(found), time);
        if (!is_distinct_normal(normal, known)) continue;
        best.normal = normal;
        best.distance = found.w;
        best.collider = c;
    }
    return best;
}

// The intersect_ functions work in the collider's frame, and return a fraction above 1 for a miss.
SHARED SegmentHit segment_hit(vec3 normal, float fraction) {
    SegmentHit hit;
    hit.normal = normal;
    hit.fraction = fraction;
    return hit;
}

SHARED SegmentHit no_segment_hit() { return segment_hit(vec3(0.0f), 2.0f); }

SHARED SegmentHit intersect_mesh(int c, vec3 from, vec3 to) {
    float scale = colliders[c].cell_size;
    float tolerance = 0.01f * scale; // closes the cracks that rounding opens between triangles
    vec3 p = from * scale;
    vec3 q = to * scale;
    vec3 low = min(p, q) - tolerance;
    vec3 high = max(p, q) + tolerance;
    SegmentHit best = no_segment_hit();
    // One loop, unlike closest_on_mesh(): an inner loop here hangs the lavapipe that is built on LLVM 21.
    for (int n = colliders[c].first_node, end = colliders[c].end_node; n < end;) {
        BvhNode node = bvh_nodes[n];
        vec3 gap = max(node.low - high, low - node.high);
        bool is_near = max(gap.x, max(gap.y, gap.z)) <= 0.0f;
        n = is_near ? n + 1 : node.skip;
        int leaf = is_near ? node.triangles : 0;
        for (int i = 0; i < leaf_triangle_count(leaf); ++i) {
            Triangle t = triangles[leaf_first_triangle(leaf) + i];
            float before = dot(p - vec3(t.a), normal_of(t));
            float after = dot(q - vec3(t.a), normal_of(t));
            if ((before < 0.0f) == (after < 0.0f) || (before < 0.0f && colliders[c].mesh_kind != kOpenMesh)) continue;
            float fraction = before / (before - after);
            if (fraction >= best.fraction || !is_over(t, p + (q - p) * fraction, tolerance)) continue;
            best = segment_hit(before < 0.0f ? -normal_of(t) : normal_of(t), fraction);
        }
    }
    return best;
}

SHARED SegmentHit intersect_box(vec3 half_size, vec3 from, vec3 to) {
    SegmentHit entry = segment_hit(vec3(0.0f), -1.0f);
    float leave = 1.0f;
    for (int axis = 0; axis < 3; ++axis) {
        float side = to[axis] > from[axis] ? -1.0f : 1.0f;
        float travel = max(abs(to[axis] - from[axis]), 1e-12f);
        float enter = (side * from[axis] - half_size[axis]) / travel;
        leave = min(leave, (side * from[axis] + half_size[axis]) / travel);
        if (enter <= entry.fraction) continue;
        entry = segment_hit(vec3(0.0f), enter);
        entry.normal[axis] = side;
    }
    return entry.fraction >= 0.0f && entry.fraction <= leave ? entry : no_segment_hit();
}

SHARED SegmentHit intersect_sphere(float radius, vec3 from, vec3 to) {
    vec3 travel = to - from;
    float outside = (length(from) - radius) * (length(from) + radius);
    float approach = -dot(from, travel);
    float discriminant = approach * approach - dot(travel, travel) * outside;
    if (outside < 0.0f || approach <= 0.0f || discriminant < 0.0f) return no_segment_hit();
    float fraction = outside / (approach + sqrt(discriminant));
    return segment_hit(normalize(from + travel * fraction), fraction);
}

// The first surface that a point hits as it moves from one position and time to another, with `to`'s distance from the
// surface's plane. The path is straight in each collider's frame, so a moving collider cannot tunnel past the point.
SHARED SurfaceContact first_contact(LevelFrame frame, vec3 from, float from_time, vec3 to, float to_time) {
    SurfaceContact best;
    best.normal = vec3(0.0f);
    best.distance = 0.0f;
    best.collider = -1;
    float earliest = 1.000001f;
    for (int c = frame.first_collider; c < frame.end_collider; ++c) {
        vec3 start = from_center(c, frame.origin, from, from_time);
        vec3 end = from_center(c, frame.origin, to, to_time);
        if (length(start) > colliders[c].radius + length(end - start) || !passes_layer_filter(c, frame)) continue;
        vec3 p = to_collider(c, start, from_time);
        vec3 q = to_collider(c, end, to_time);
        int shape = colliders[c].shape;
        SegmentHit found = no_segment_hit();
        if (shape == kShapeMesh) found = intersect_mesh(c, p, q);
        if (shape == kShapeBox) found = intersect_box(colliders[c].half_size, p, q);
        if (shape == kShapeSphere) found = intersect_sphere(colliders[c].half_size.x, p, q);
        if (shape == kShapePlane && p.y >= 0.0f && q.y < 0.0f) {
            found = segment_hit(vec3(0.0f, 1.0f, 0.0f), p.y / (p.y - q.y));
        }
        if (found.fraction >= earliest) continue;
        earliest = found.fraction;
        best.normal = to_world(c, found.normal, to_time);
        best.distance = dot(q - p, found.normal) * (1.0f - found.fraction);
        best.collider = c;
    }
    return best;
}

// A point that a surface hides from `center` is mirrored in that surface along the line between them, at most halfway
// to the centre.
SHARED vec3 in_sight_of(LevelFrame frame, vec3 center, vec3 point) {
    SurfaceContact contact = first_contact(frame, center, 0.0f, point, 0.0f);
    if (contact.collider < 0) return point;
    float approach = max(dot(center - point, contact.normal), 1e-20f);
    float beyond = -contact.distance / approach, before = 1.0f - beyond;
    return center + (point - center) * max(before - beyond - 0.06f / approach, 0.5f * before);
}
