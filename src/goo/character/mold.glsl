// The distance to a body's mold. Compiles as GLSL and as C++, as material.glsl does.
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

// Leaves out the term `skipped`, which may be -1.
SHARED Real blend_distance(int body, Real3 point, int skipped) {
    Real sum = Real(directions[body].mold.offset);
    for (int i = 0; i < kBlendedMolds && directions[body].mold.weights[i] > 0.0f; ++i) {
        if (i == skipped) continue;
        sum += mold_distance(directions[body].mold.grids[i], point + directions[body].mold.shift) *
               directions[body].mold.weights[i];
    }
    return sum;
}
