// A substep on the grid alone: hexahedral finite elements with one quadrature point in each cell (Flanagan and
// Belytschko 1981). Compiles as GLSL and as C++, as material.glsl does. Grid units. Needs transfer.glsl.

// In particles. The GPU rounds a cell's volume and its nodes' masses apart, and a node that is lighter than its cells
// would be unstable, so emptier cells are dropped.
CONSTANT float kMinCellVolume = 1.0f / 2048.0f;

// From the sums of strain_terms_of() to what a cell holds during the substeps: xx, yy, xy, xz and yz of dev(b), the
// dilation, tr(b) / 3, and the volume.
SHARED CellTerms cell_from_sums(CellTerms sums) {
    Real volume = sums.second.w * step(Real(kMinCellVolume), sums.second.w);
    Real per_volume = step(Real(kMinCellVolume), volume) / max(volume, Real(kMinCellVolume));
    Real4 a = sums.first * per_volume;
    Real4 b = sums.second * per_volume;
    Real mean = (a.x + a.y + a.z) * (1.0f / 3.0f);
    CellTerms cell;
    cell.first = Real4(a.x - mean, a.y - mean, a.w, b.x);
    cell.second = Real4(b.y, b.z, mean + 1.0f, volume);
    return cell;
}

// What the next cell along `axis`, on either side, adds to the strain of `cell`, times the volume of `cell`. `solid` is
// the solid_of() a corner of `cell`.
SHARED CellTerms strain_correction(CellTerms cell, CellTerms beside, int axis, Real solid) {
    Real volume = cell.second.w;
    Real other = beside.second.w;
    // Gathering strain from cells and scattering it again blurs it, which would soften the goo, most of all near its
    // surface. One Jacobi step with the consistent mass matrix undoes that.
    Real weight = min(0.5f * (volume + other), 3.0f * min(volume, other)) * 1.0f / 6.0f;
    // Part of the particles' shear stress goes to the light cell inside a wall, where it holds nothing back. Unless the
    // cell in front gets that part too, goo slips along walls.
    Real lost = min(other, 0.15f * volume) * clamp(20.0f * solid, 0.0f, 1.0f) * step(other + other, volume);
    CellTerms change;
    change.first = (cell.first - beside.first) * weight;
    change.second = Real4(cell.second.x - beside.second.x, cell.second.y - beside.second.y, 0.0f, 0.0f) * weight;
    if (axis != 2) change.first.z += lost * cell.first.z;
    if (axis != 1) change.first.w += lost * cell.first.w;
    if (axis != 0) change.second.x += lost * cell.second.x;
    return change;
}

// A field's values at the corners of a cube, x fastest.
struct Corners {
    Real at[8];
};

// Four times the gradient at the cube's centre, from the differences along its long diagonals.
SHARED Real3 differences_of(Corners c) {
    Real p = c.at[7] - c.at[0];
    Real q = c.at[3] - c.at[4];
    Real r = c.at[5] - c.at[2];
    Real s = c.at[1] - c.at[6];
    return Real3((p + q) + (r + s), (p + q) - (r + s), (p - q) + (r - s));
}

struct CellResponse {
    CellTerms cell;
    Symmetric stress; // times a quarter of the volume, so that differences_of() gives the force on a node
};

// `differences` has the differences_of() each velocity component. The first substep of a transfer must leave the strain
// as it is, since the particles' strain already holds the motion at that velocity.
SHARED CellResponse strained(CellTerms cell, Matrix differences, bool is_first, Material m) {
    Symmetric deviator;
    deviator.xx = cell.first.x;
    deviator.yy = cell.first.y;
    deviator.zz = -(cell.first.x + cell.first.y);
    deviator.xy = cell.first.z;
    deviator.xz = cell.first.w;
    deviator.yz = cell.second.x;
    Real dilation = cell.second.y;
    Real mean = cell.second.z;
    if (!is_first) {
        dilation += 0.25f * (differences.x.x + differences.y.y + differences.z.z);
        deviator = deviator_of(plus_symmetrized(deviator, differences, 0.25f * mean));
    }
    Real norm = norm_of(deviator);
    if (!is_first) deviator = scaled(deviator, relaxed_norm(norm, mean + mean, m) / norm, Real(0.0f));

    Real weight = 0.25f * cell.second.w;
    Real at_surface = max(1.0f - cell.second.w * (1.0f / kParticlesPerCell), Real(0.0f));
    Real viscosity = max(viscosity_below_yield(norm, m), m.surface_damping * at_surface);
    CellResponse response;
    response.cell.first = Real4(deviator.xx, deviator.yy, deviator.xy, deviator.xz);
    response.cell.second = Real4(deviator.yz, dilation, mean, cell.second.w);
    response.stress = plus_symmetrized(scaled(deviator, weight * m.shear, weight * m.bulk * dilation), differences,
                                       0.25f * weight * viscosity);
    return response;
}

// The force on a node, from the differences_of() each component of its eight cells' stress.
SHARED Real3 force_of(Real3 xx, Real3 yy, Real3 zz, Real3 xy, Real3 xz, Real3 yz) {
    return Real3(xx.x + xy.y + xz.z, xy.x + yy.y + yz.z, xz.x + yz.y + zz.z);
}

SHARED Real inverse_mass_of(Real mass) { return step(Real(1e-20f), mass) / max(mass, Real(1e-20f)); }

SHARED Real3 speed_limited(Real3 velocity) { return clamp(velocity, -kMaxNodeSpeed, kMaxNodeSpeed); }
