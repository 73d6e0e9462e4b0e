// What a particle gives to the grid and takes from it. Compiles as GLSL and as C++, as material.glsl does.
// The subcycled solver uses the cell-centre transfer of Feng et al. 2026, "MPM Lite": a particle reaches 8 cell centres
// with trilinear weights, and each cell its 8 corners equally. A node's mass is then exactly an eighth of its cells'
// volume, which keeps light nodes stable. MLS-MPM (Hu et al. 2018) uses the quadratic B-spline.

// Where a binned particle's stencil starts, counted from node 1 of the tile, and the particle's offset from the centre
// of the stencil's first cell.
struct Stencil {
    Real3 first;
    Real3 t;
};

SHARED Stencil stencil_at(Real3 position) {
    Stencil stencil;
    // Clamped so that no position can reach outside the tile.
    stencil.first = clamp(floor(position - kBinLow), 0.0f, 3.0f);
    stencil.t = position - kBinLow - stencil.first;
    return stencil;
}

// The weights of the stencil's three nodes along one axis.
SHARED Real3 node_weights(Real t, bool is_mls) {
    if (!is_mls) return Real3(0.5f - 0.5f * t, 0.5f, 0.5f * t);
    return Real3(0.5f * (1.0f - t) * (1.0f - t), 0.5f + t * (1.0f - t), 0.5f * t * t);
}

// The weights that give a field's gradient along one axis. MLS-MPM's are those of APIC (Jiang et al. 2015).
SHARED Real3 gradient_weights(Real t, bool is_mls) {
    if (!is_mls) return Real3(t - 1.0f, 1.0f - 2.0f * t, t);
    return node_weights(t, true) * (Real3(-2.0f, 2.0f, 6.0f) - 4.0f * t);
}

// Four channels of a field: the value at a point, and its change for a step along each axis.
struct AffineField {
    Real4 value;
    Real4 along_x;
    Real4 along_y;
    Real4 along_z;
};

// The gradient of the first three channels.
SHARED Matrix gradient_of(AffineField field) {
    Matrix gradient;
    gradient.x = Real3(field.along_x.x, field.along_y.x, field.along_z.x);
    gradient.y = Real3(field.along_x.y, field.along_y.y, field.along_z.y);
    gradient.z = Real3(field.along_x.z, field.along_y.z, field.along_z.z);
    return gradient;
}

SHARED Matrix times(Matrix m, Real scale) {
    m.x = m.x * scale;
    m.y = m.y * scale;
    m.z = m.z * scale;
    return m;
}

// The fields of a Particle that a transfer uses.
struct MaterialPoint {
    Real3 position;
    Real3 velocity;
    Matrix gradient;
    Strain strain;
    Real fill;
};

// A particle's (momentum, mass) for its stencil's first node, with `dt` seconds as the unit of time. MLS-MPM needs the
// substep there.
SHARED AffineField momentum_of(MaterialPoint p, Stencil stencil, float dt, bool is_mls, Material m) {
    Matrix a = times(p.gradient, Real(dt));
    if (is_mls) a = affine_momentum(a, stress_of(p.strain, a, m));
    Real3 offset = stencil.t + 0.5f;
    AffineField momentum;
    momentum.value = Real4(p.velocity * dt - Real3(dot(a.x, offset), dot(a.y, offset), dot(a.z, offset)), 1.0f);
    momentum.along_x = Real4(a.x.x, a.y.x, a.z.x, 0.0f);
    momentum.along_y = Real4(a.x.y, a.y.y, a.z.y, 0.0f);
    momentum.along_z = Real4(a.x.z, a.y.z, a.z.z, 0.0f);
    return momentum;
}

// Eight numbers for a cell. A particle gives those of strain_terms_of(), and cell_from_sums() says what a cell holds.
struct CellTerms {
    Real4 first;
    Real4 second;
};

// Holds strain and not stress, so that the sums stay valid when the material or the substep changes.
SHARED CellTerms strain_terms_of(Strain strain) {
    CellTerms terms;
    terms.first = Real4(strain.b.xx - 1.0f, strain.b.yy - 1.0f, strain.b.zz - 1.0f, strain.b.xy);
    terms.second = Real4(strain.b.xz, strain.b.yz, dilation_of(strain.volume), 1.0f);
    return terms;
}

// Moves and deforms a particle after some substeps. `flow` holds (velocity in cells per second, fill), and `travel`
// holds (displacement, packing).
SHARED MaterialPoint advected(MaterialPoint p, AffineField flow, AffineField travel, int substeps, bool is_mls,
                              Material m) {
    p.position += Real3(travel.value);
    p.velocity = Real3(flow.value);
    p.gradient = gradient_of(flow);
    p.fill = flow.value.w;
    Matrix h = gradient_of(travel);
    Real volume = p.strain.volume;
    p.strain = deform(p.strain, h, float(substeps), m);
    // The cells see only the change of volume that is linear in the displacement. The rest acts in the next transfer,
    // and is limited so that its elastic energy cannot exceed the kinetic energy of the flow that made it.
    Real linear = volume * (1.0f + h.x.x + h.y.y + h.z.z);
    Real limit =
        sqrt(dot(h.x, h.x) + dot(h.y, h.y) + dot(h.z, h.z)) * p.fill * (2.0f / (float(substeps) * sqrt(m.bulk)));
    if (!is_mls)
        p.strain.volume = clamp(clamp(p.strain.volume, linear - limit, linear + limit), kMinVolume, kMaxVolume);
    Real3 packing_slope = Real3(travel.along_x.w, travel.along_y.w, travel.along_z.w);
    p.strain.volume = repacked_volume(p.strain.volume, travel.value.w, packing_slope, m.packing_rate * float(substeps));
    // No flow on the grid can part particles that a press has put in one plane, so overfull goo takes a random walk.
    Real clumping = clamp(10.0f * travel.value.w - 11.0f, 0.0f, 2.0f);
    Real3 noise = Real3(p.position.y + p.position.z, p.position.z + p.position.x, p.position.x + p.position.y) * 977.0f;
    p.position += (noise - floor(noise) - Real3(vec3(0.5f))) * (clumping * sqrt(m.packing_rate * float(substeps)));
    if (is_mls) return p;
    // Lone particles keep no gradient and no pressure, whose errors over a transfer would fling them.
    Real dense = clamp(p.fill * (1.0f / 0.06f) - 1.0f, 0.0f, 1.0f);
    p.gradient = times(p.gradient, dense);
    p.strain.volume = mix(Real(1.0f), p.strain.volume, dense);
    // A film on a wall counts as sparser than a sheet in the air, since it needs the grid less.
    p.fill = p.fill * clamp(max(1.0f - 1.5f * (travel.value.w - p.fill), 5.0f * travel.value.w - 3.5f), 0.0f, 1.0f);
    return p;
}
