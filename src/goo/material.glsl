// The viscoplastic material of Yue et al. 2015, "Continuum Foam", in grid units.
// Compiles as GLSL and as C++, where `Real` is a float or a particle in each SIMD lane.

CONSTANT float kMinVolume = 0.5f;
CONSTANT float kMaxVolume = 1.5f;

struct Symmetric {
    Real xx, yy, zz, xy, xz, yz;
};

struct Row {
    Real x, y, z;
};

struct Matrix {
    Row x, y, z;
};

struct Strain {
    Real volume; // J, the ratio of current volume to rest volume
    Symmetric b; // the elastic left Cauchy-Green tensor, with determinant 1
};

SHARED Real dot_rows(Row a, Row b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

SHARED Row times(Symmetric m, Row v) {
    Row product;
    product.x = m.xx * v.x + m.xy * v.y + m.xz * v.z;
    product.y = m.xy * v.x + m.yy * v.y + m.yz * v.z;
    product.z = m.xz * v.x + m.yz * v.y + m.zz * v.z;
    return product;
}

// The root in (0, 1] of u + B u^p = 1 for p > 1. Newton's method starts above the root on a convex curve, so it cannot
// overshoot.
SHARED Real convex_root(Real log2_b, float p) {
    Real log2_u = min(log2_b * (-1.0f / p), Real(0.0f));
    Real u = exp2(log2_u);
    for (int i = 0; i < 3; ++i) {
        if (i > 0) log2_u = log2(u);
        Real term = exp2(log2_b + p * log2_u);
        u = max(u * (1.0f + (p - 1.0f) * term) / (u + p * term), Real(1e-30f));
    }
    return u;
}

// Implicit Herschel-Bulkley flow: solves x + rate (x / relaxation)^(1 / h) = excess, and returns x / excess.
SHARED Real fraction_kept(Real excess, Real rate, Material m) {
    if (m.flow_index == 1.0f) return m.relaxation / (m.relaxation + rate);
    Real log2_excess = log2(max(excess, Real(1e-12f)));
    Real log2_ratio = log2(rate) - log2_excess;
    if (m.flow_index < 1.0f) {
        float p = 1.0f / m.flow_index;
        return convex_root(log2_ratio + p * (log2_excess - m.log2_relaxation), p);
    }
    return 1.0f - convex_root(m.log2_relaxation - log2_excess - m.flow_index * log2_ratio, m.flow_index);
}

SHARED Real mean_of(Symmetric m) { return (m.xx + m.yy + m.zz) * (1.0f / 3.0f); }

// scale * m + diagonal * I
SHARED Symmetric scaled(Symmetric m, Real scale, Real diagonal) {
    m.xx = scale * m.xx + diagonal;
    m.yy = scale * m.yy + diagonal;
    m.zz = scale * m.zz + diagonal;
    m.xy = scale * m.xy;
    m.xz = scale * m.xz;
    m.yz = scale * m.yz;
    return m;
}

SHARED Real pressure_of(Real volume, Material m) { return 0.5f * m.bulk * (1.0f - volume * volume); }

// Kirchhoff stress: mu dev(b) + kappa (J^2 - 1) / 2.
SHARED Symmetric stress_of(Strain strain, Material m) {
    return scaled(scaled(strain.b, Real(1.0f), 0.0f - mean_of(strain.b)), Real(m.shear),
                  0.0f - pressure_of(strain.volume, m));
}

// Returns f b f^T.
SHARED Symmetric carried(Symmetric b, Matrix f) {
    Row bx = times(b, f.x);
    Row by = times(b, f.y);
    Row bz = times(b, f.z);
    b.xx = dot_rows(bx, f.x);
    b.xy = dot_rows(bx, f.y);
    b.xz = dot_rows(bx, f.z);
    b.yy = dot_rows(by, f.y);
    b.yz = dot_rows(by, f.z);
    b.zz = dot_rows(bz, f.z);
    return b;
}

// det(b)^(-1/3), by two Newton steps from 1. A determinant far from 1 takes a few substeps to return to 1.
SHARED Real volume_scale(Symmetric b) {
    Real det =
        b.xx * (b.yy * b.zz - b.yz * b.yz) - b.xy * (b.xy * b.zz - b.yz * b.xz) + b.xz * (b.xy * b.yz - b.yy * b.xz);
    Real third = min(max(det, Real(0.0f)), Real(2.0f)) * (1.0f / 3.0f);
    Real guess = 4.0f / 3.0f - third;
    return guess * (4.0f / 3.0f - (third * guess) * (guess * guess));
}

struct Response {
    Strain strain;
    Symmetric stress;
};

// Advances the strain by one substep of velocity gradient c, and applies the plastic flow that follows.
SHARED Response deform(Strain strain, Matrix c, Material m) {
    Matrix f = c;
    f.x.x = f.x.x + 1.0f;
    f.y.y = f.y.y + 1.0f;
    f.z.z = f.z.z + 1.0f;
    Real swell = f.x.x * (f.y.y * f.z.z - f.y.z * f.z.y) - f.x.y * (f.y.x * f.z.z - f.y.z * f.z.x) +
                 f.x.z * (f.y.x * f.z.y - f.y.y * f.z.x);
    Symmetric b = carried(strain.b, f);
    Real scale = volume_scale(b);
    Real mean = mean_of(b);
    b.xx = b.xx - mean;
    b.yy = b.yy - mean;
    b.zz = b.zz - mean;
    // With determinant 1 the mean lies in this range. Clamping restores a tensor that an impact has crushed flat.
    mean = min(max(mean * scale, Real(1.0f)), Real(kMaxElasticStrain));
    Real norm =
        sqrt((b.xx * b.xx + b.yy * b.yy + b.zz * b.zz) + 2.0f * (b.xy * b.xy + b.xz * b.xz + b.yz * b.yz + 1e-24f));
    Real trial = norm * scale;
    Real excess = max(trial - m.yield_strain, Real(0.0f));
    Real keep =
        min(trial - excess + excess * fraction_kept(excess, 2.0f * mean, m), Real(kMaxElasticStrain)) * (1.0f / norm);

    Response response;
    response.strain.volume = min(max(strain.volume * swell, Real(kMinVolume)), Real(kMaxVolume));
    response.strain.b = scaled(b, keep, mean);
    // Below yield there is a little viscosity too. A perfect spring squeals on a rough surface, and the squeal walks it
    // down slopes that should hold it (Adams 1998).
    Real damping = m.damping * step(trial, Real(m.yield_strain));
    Real pressure = pressure_of(response.strain.volume, m);
    Real shear = keep * m.shear;
    response.stress.xx = shear * b.xx + (damping * (c.x.x + c.x.x) - pressure);
    response.stress.yy = shear * b.yy + (damping * (c.y.y + c.y.y) - pressure);
    response.stress.zz = shear * b.zz + (damping * (c.z.z + c.z.z) - pressure);
    response.stress.xy = shear * b.xy + damping * (c.x.y + c.y.x);
    response.stress.xz = shear * b.xz + damping * (c.x.z + c.z.x);
    response.stress.yz = shear * b.yz + damping * (c.y.z + c.z.y);
    return response;
}

// MLS-MPM (Hu et al. 2018) scatters velocity gradient and force as one matrix: C - 4 stress.
SHARED Matrix affine_momentum(Matrix c, Symmetric stress) {
    c.x.x = c.x.x - 4.0f * stress.xx;
    c.x.y = c.x.y - 4.0f * stress.xy;
    c.x.z = c.x.z - 4.0f * stress.xz;
    c.y.x = c.y.x - 4.0f * stress.xy;
    c.y.y = c.y.y - 4.0f * stress.yy;
    c.y.z = c.y.z - 4.0f * stress.yz;
    c.z.x = c.z.x - 4.0f * stress.xz;
    c.z.y = c.z.y - 4.0f * stress.yz;
    c.z.z = c.z.z - 4.0f * stress.zz;
    return c;
}

// J only integrates the grid's divergence, so it misses particles that bunch up or leave voids. This function relaxes J
// toward the measured packing (fill plus the colliders' solid fraction) where the packing is overfull, or is flat and
// so not at a surface.
SHARED Real repacked_volume(Real volume, Real packing, Row slope, float rate) {
    Real inside = step(Real(0.6f), packing) * step(dot_rows(slope, slope), Real(0.01f));
    Real goal = 1.0f / max(packing, 1.0f - 0.4f * inside);
    return max(volume + rate * (goal - volume), Real(kMinVolume));
}
