// The acceleration of a node by a body's mold and by a finger, which is one of the slow terms. Compiles as GLSL and as
// C++. Grid units. Reads the arrays `directions` and `mold_values`. The mold is a field in space, with no target for
// each particle, so mixing the goo does not disturb it.

// Signed distance to the mold's surface, in radii.
SHARED float mold_distance(MoldGrid grid, vec3 point) {
    vec3 at = (point - grid.low) * grid.points_per_radius;
    vec3 inside = clamp(at, vec3(0.0f), vec3(grid.size) - 1.001f);
    ivec3 base = ivec3(inside);
    vec3 f = inside - vec3(base);
    int row = grid.size.x;
    int layer = row * grid.size.y;
    int i = grid.first + base.x + base.y * row + base.z * layer;
    vec4 left = vec4(mold_values[i], mold_values[i + row], mold_values[i + layer], mold_values[i + row + layer]);
    i += 1;
    vec4 right = vec4(mold_values[i], mold_values[i + row], mold_values[i + layer], mold_values[i + row + layer]);
    vec4 weights = vec4((1.0f - f.y) * (1.0f - f.z), f.y * (1.0f - f.z), (1.0f - f.y) * f.z, f.y * f.z);
    vec4 edges = mix(left, right, f.x);
    float distance = dot(edges, weights);
    if (at == inside) return distance;
    // Beyond the grid, measure to the point of the mold that is nearest to the grid's edge.
    vec3 slope = vec3(dot(right - left, weights), mix(edges.y - edges.x, edges.w - edges.z, f.z),
                      mix(edges.z - edges.x, edges.w - edges.y, f.y));
    return length((at - inside) / grid.points_per_radius + slope * (grid.points_per_radius * distance));
}

SHARED float blend_distance(int body, vec3 point) {
    float sum = directions[body].mold.offset;
    for (int i = 0; i < kBlendedMolds && directions[body].mold.weights[i] > 0.0f; ++i) {
        sum += mold_distance(directions[body].mold.grids[i], point + directions[body].mold.shift) *
               directions[body].mold.weights[i];
    }
    return sum;
}

SHARED bool shapes_anything(ShapingField s) { return s.well > 0.0f || s.finger_push != 0.0f; }

// Extrapolates the field by `substeps`, since the body's frame is measured only once per step.
SHARED ShapingField shaping_at(ShapingField s, vec3 velocity, float substeps) {
    vec3 travel = (velocity + s.acceleration * (0.5f * substeps)) * substeps;
    s.center += travel;
    if (s.finger_push < 0.0f) s.finger_tip += travel;
    mat3 rows = transpose(mat3(vec3(s.to_mold[0]), vec3(s.to_mold[1]), vec3(s.to_mold[2])));
    FOR_UNROLLED (axis, 3) rows[axis] = rotate_by(rows[axis], s.spin * substeps);
    FOR_UNROLLED (axis, 3) s.to_mold[axis] = vec4(transpose(rows)[axis], 0.0f);
    return s;
}

// The blurred fill that goo would have at `distance` cells outside a surface.
SHARED float fill_at_distance(float distance) { return smoothstep(0.0f, 1.0f, 0.5f - 0.25f * distance); }

// Returns (potential energy, distance from the mold in cells) at a position relative to the anchor. The acceleration is
// the difference in energy between neighbouring nodes. The true gradient, sampled at nodes, has a curl at every crease,
// which makes the goo flutter.
SHARED vec2 potential_at(int body, ShapingField s, vec3 position) {
    float distance = 1e3f;
    float energy = 0.0f;
    if (s.well > 0.0f) {
        mat3 to_mold = mat3(vec3(s.to_mold[0]), vec3(s.to_mold[1]), vec3(s.to_mold[2]));
        distance = blend_distance(body, to_mold * (position - s.center)) * s.radius;
        float near = clamp(distance, 0.0f, 2.0f);
        energy = s.fetch * (0.25f * near * near + max(distance - 2.0f, 0.0f)) - s.well * fill_at_distance(distance);
    }
    if (s.finger_push != 0.0f) {
        vec3 from_tip = position - s.finger_tip;
        float along = dot(from_tip, s.finger_shaft) / max(dot(s.finger_shaft, s.finger_shaft), 1e-6f);
        float within = fill_at_distance(length(from_tip - s.finger_shaft * clamp(along, 0.0f, 1.0f)) - s.finger_radius);
        // A finger that attracts goo acts as part of the mold.
        energy = s.finger_push > 0.0f ? energy + s.finger_push * within : mix(energy, s.finger_push, within);
    }
    return vec2(energy, distance);
}

// Whether a node is so deep in the mold that its neighbours have the same potential.
SHARED bool is_level_around(vec2 potential, ShapingField s) { return potential.y < -3.5f && s.finger_push == 0.0f; }

// The fill and the potential around a node. Each vector holds the values one node away along x, y and z.
struct NodeNeighbourhood {
    vec3 fill_below; // blurred fill
    vec3 fill_above;
    vec3 energy_below;
    vec3 energy_above;
    float distance; // cells from the node itself to the mold
};

// `position` is relative to the anchor, and `flow` to the body's velocity. The result is applied for `substeps`.
SHARED vec3 shaping_acceleration(ShapingField s, NodeNeighbourhood near, vec3 position, vec3 flow, int substeps) {
    // Density control (Thuerey et al. 2006) moves goo from overfull to empty regions, and cancels the well when the
    // shape is right. Deep in the goo it would resonate with sound waves, so the packing term does the work there.
    // Outside the mold it fades, or it would hold wisps and lumps off the surface and blow drops into mist.
    float full = 0.85f;
    vec3 crowding = (min(near.fill_above, full) - min(near.fill_below, full)) * (0.5f / full);
    crowding *= s.well * clamp(1.0f - 0.6f * near.distance, 0.0f, 1.0f);
    // An acceleration held constant while the goo moves would feed a wobble across the mold's surface. `brake`
    // compensates.
    vec3 downhill = 0.5f * (near.energy_below - near.energy_above);
    vec3 wobble = flow - cross(s.spin, position - s.center);
    float brake = 0.6f * float(substeps) * dot(wobble, normalize_or(downhill * 1e6f, vec3(0.0f)));
    return downhill * (1.0f - clamp(brake, -1.0f, 1.0f)) - crowding - wobble * s.drag;
}
