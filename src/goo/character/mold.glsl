// The potential of a body's mold and of a finger. Compiles as GLSL and as C++, as material.glsl does. Grid units.
// Reads the array `directions`, and mold_value(first, index). The mold is a field in space, with no target for each
// particle, so mixing the goo does not disturb it.

// Signed distance to the mold's surface, in radii.
SHARED Real mold_distance(MoldGrid grid, Real3 point) {
    Real3 at = (point - grid.low) * grid.points_per_radius;
    Real3 inside = min(max(at, 0.0f), Real3(vec3(grid.size) - 1.001f));
    Real3 base = floor(inside);
    Real3 f = inside - base;
    int row = grid.size.x;
    int layer = row * grid.size.y;
    Real index = base.x + base.y * float(row) + base.z * float(layer);
    // The four edges along x of the grid's cell: the value at f.x on each, and the change along it.
    Real edges[4];
    Real rises[4];
    FOR_UNROLLED (edge, 4) {
        int first = grid.first + (edge & 1) * row + (edge >> 1) * layer;
        Real left = mold_value(first, index);
        rises[edge] = mold_value(first + 1, index) - left;
        edges[edge] = left + rises[edge] * f.x;
    }
    Real front = mix(edges[0], edges[1], f.y);
    Real back = mix(edges[2], edges[3], f.y);
    Real distance = mix(front, back, f.z);
    // Beyond the grid, measure to the point of the mold that is nearest to the grid's edge.
    Real3 beyond = (at - inside) * (1.0f / grid.points_per_radius);
    Real3 slope = Real3(mix(mix(rises[0], rises[1], f.y), mix(rises[2], rises[3], f.y), f.z),
                        mix(edges[1] - edges[0], edges[3] - edges[2], f.z), back - front);
    Real outside = length(beyond + slope * (grid.points_per_radius * distance));
    return mix(outside, distance, step(dot(beyond, beyond), Real(0.0f)));
}

SHARED Real blend_distance(int body, Real3 point) {
    Real sum = Real(directions[body].mold.offset);
    for (int i = 0; i < kBlendedMolds && directions[body].mold.weights[i] > 0.0f; ++i) {
        sum += mold_distance(directions[body].mold.grids[i], point + directions[body].mold.shift) *
               directions[body].mold.weights[i];
    }
    return sum;
}

// The blurred fill that goo would have at `distance` cells outside a surface.
SHARED Real fill_at_distance(Real distance) {
    Real t = clamp(0.5f - 0.22f * distance, 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

struct MoldPotential {
    Real energy;
    Real distance; // cells from the mold's surface
};

// `position` is relative to the anchor. The acceleration is the difference in energy between neighbouring nodes. The
// true gradient, sampled at nodes, has a curl at every crease, which makes the goo flutter.
SHARED MoldPotential potential_at(int body, ShapingField s, Real3 position) {
    Real distance = Real(1e3f);
    Real energy = Real(0.0f);
    if (s.well > 0.0f) {
        Real3 r = position - s.center;
        Real3 in_mold =
            Real3(vec3(s.to_mold[0])) * r.x + Real3(vec3(s.to_mold[1])) * r.y + Real3(vec3(s.to_mold[2])) * r.z;
        distance = blend_distance(body, in_mold) * s.radius;
        Real near = clamp(distance, 0.0f, 2.0f);
        energy = s.fetch * (0.25f * near * near + max(distance - 2.0f, Real(0.0f))) -
                 s.well * min(fill_at_distance(distance) * (1.0f / kFullFill), Real(1.0f));
    }
    if (s.finger_push != 0.0f) {
        Real3 from_tip = position - s.finger_tip;
        Real3 shaft = Real3(s.finger_shaft);
        Real along = dot(from_tip, shaft) * (1.0f / max(dot(s.finger_shaft, s.finger_shaft), 1e-6f));
        Real within = fill_at_distance(length(from_tip - shaft * clamp(along, 0.0f, 1.0f)) - s.finger_radius);
        // A finger that attracts goo acts as part of the mold.
        energy = s.finger_push > 0.0f ? energy + s.finger_push * within : mix(energy, Real(s.finger_push), within);
    }
    MoldPotential potential;
    potential.energy = energy;
    potential.distance = distance;
    return potential;
}
