// The viscoplastic material of Yue et al. 2015, "Continuum Foam", in grid units.
// Compiles as GLSL and as C++, where `Real` is a float, or a float in each SIMD lane.

CONSTANT float kMinVolume = 0.5f;
CONSTANT float kMaxVolume = 1.5f;

struct Symmetric {
    Real xx, yy, zz, xy, xz, yz;
};

// Three rows.
struct Matrix {
    Real3 x, y, z;
};

struct Strain {
    Real volume; // J, the ratio of current volume to rest volume
    Symmetric b; // the elastic left Cauchy-Green tensor, with determinant 1
};

SHARED Real3 times(Symmetric m, Real3 v) {
    Real3 product;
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

// The pressure is -kappa times this, which is the volume's strain while that is small.
SHARED Real dilation_of(Real volume) { return 0.5f * (volume * volume - 1.0f); }

SHARED Symmetric deviator_of(Symmetric m) { return scaled(m, Real(1.0f), -mean_of(m)); }

// The Frobenius norm, which is never zero.
SHARED Real norm_of(Symmetric m) {
    return sqrt((m.xx * m.xx + m.yy * m.yy + m.zz * m.zz) + 2.0f * (m.xy * m.xy + m.xz * m.xz + m.yz * m.yz + 1e-24f));
}

// m + scale * (c + c^T)
SHARED Symmetric plus_symmetrized(Symmetric m, Matrix c, Real scale) {
    m.xx += scale * (c.x.x + c.x.x);
    m.yy += scale * (c.y.y + c.y.y);
    m.zz += scale * (c.z.z + c.z.z);
    m.xy += scale * (c.x.y + c.y.x);
    m.xz += scale * (c.x.z + c.z.x);
    m.yz += scale * (c.y.z + c.z.y);
    return m;
}

// Below yield there is a little viscosity. A perfect spring squeals on a rough surface, and the squeal walks it down
// slopes that should hold it (Adams 1998).
SHARED Real viscosity_below_yield(Real norm, Material m) { return m.damping * step(norm, Real(m.yield_strain)); }

// Kirchhoff stress at velocity gradient c: mu dev(b) + kappa (J^2 - 1) / 2, and the viscosity below yield.
SHARED Symmetric stress_of(Strain strain, Matrix c, Material m) {
    Symmetric deviator = deviator_of(strain.b);
    return plus_symmetrized(scaled(deviator, Real(m.shear), m.bulk * dilation_of(strain.volume)), c,
                            viscosity_below_yield(norm_of(deviator), m));
}

// The norm of dev(b) after plastic flow from `trial`. `rate` is 2 tr(b) / 3 times the substeps that the flow lasts.
SHARED Real relaxed_norm(Real trial, Real rate, Material m) {
    Real excess = max(trial - m.yield_strain, Real(0.0f));
    return min(trial - excess + excess * fraction_kept(excess, rate, m), Real(kMaxElasticStrain));
}

// Returns f b f^T.
SHARED Symmetric carried(Symmetric b, Matrix f) {
    Real3 bx = times(b, f.x);
    Real3 by = times(b, f.y);
    Real3 bz = times(b, f.z);
    b.xx = dot(bx, f.x);
    b.xy = dot(bx, f.y);
    b.xz = dot(bx, f.z);
    b.yy = dot(by, f.y);
    b.yz = dot(by, f.z);
    b.zz = dot(bz, f.z);
    return b;
}

// det(b)^(-1/3), by three Newton steps from 1. A determinant far from 1 takes a few transfers to return to 1.
SHARED Real volume_scale(Symmetric b) {
    Real det =
        b.xx * (b.yy * b.zz - b.yz * b.yz) - b.xy * (b.xy * b.zz - b.yz * b.xz) + b.xz * (b.xy * b.yz - b.yy * b.xz);
    Real third = min(max(det, Real(0.0f)), Real(2.0f)) * (1.0f / 3.0f);
    Real guess = 4.0f / 3.0f - third;
    guess = guess * (4.0f / 3.0f - (third * guess) * (guess * guess));
    return guess * (4.0f / 3.0f - (third * guess) * (guess * guess));
}

// Advances the strain by the displacement gradient of some substeps, and applies the plastic flow of that time.
SHARED Strain deform(Strain strain, Matrix displacement_gradient, float substeps, Material m) {
    Matrix f = displacement_gradient;
    f.x.x += Real(1.0f);
    f.y.y += Real(1.0f);
    f.z.z += Real(1.0f);
    Symmetric b = carried(strain.b, f);
    Real scale = volume_scale(b);
    // With determinant 1 the mean lies in this range. Clamping restores a tensor that an impact has crushed flat.
    Real mean = clamp(mean_of(b) * scale, 1.0f, kMaxElasticStrain);
    Symmetric deviator = deviator_of(b);
    Real norm = norm_of(deviator);
    strain.volume = clamp(strain.volume * dot(f.x, cross(f.y, f.z)), kMinVolume, kMaxVolume);
    strain.b = scaled(deviator, relaxed_norm(norm * scale, (2.0f * substeps) * mean, m) / norm, mean);
    return strain;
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
SHARED Real repacked_volume(Real volume, Real packing, Real3 slope, float rate) {
    Real inside = step(Real(0.6f), packing) * step(dot(slope, slope), Real(0.01f));
    Real goal = 1.0f / max(packing, 1.0f - 0.4f * inside);
    return max(volume + rate * (goal - volume), Real(kMinVolume));
}
