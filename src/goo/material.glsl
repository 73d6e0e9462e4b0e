// The viscoplastic material of Yue et al. 2015, "Continuum Foam", in grid units.
// Compiles as GLSL and as C++, where `Real` is a float or a particle in each SIMD lane.

CONSTANT float kMinVolume = 0.5f;
CONSTANT float kMaxVolume = 1.5f;
CONSTANT float kMaxStrain = 4.0f; // beyond this everything yields, or stretching would outrun the substep's wave speed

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
    Real volume; // J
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

// The root in (0, 1] of u + B u^p = 1 for p > 1. Newton starts above it on a convex curve, so it cannot overshoot.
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

// Herschel-Bulkley flow, implicitly: the x of x + rate (x / relaxation)^(1 / h) = excess, as a share of the excess.
SHARED Real share_kept(Real excess, Real rate, Material m) {
    if (m.flow_index == 1.0f) return m.relaxation / (m.relaxation + rate);
    Real log2_excess = log2(max(excess, Real(1e-12f)));
    Real log2_ratio = log2(rate) - log2_excess;
    if (m.flow_index < 1.0f) {
        float p = 1.0f / m.flow_index;
        return convex_root(log2_ratio + p * (log2_excess - m.log2_relaxation), p);
    }
    return 1.0f - convex_root(m.log2_relaxation - log2_excess - m.flow_index * log2_ratio, m.flow_index);
}

// The strain after one substep of velocity gradient f, and the plastic flow that follows.
SHARED Strain deform(Strain strain, Matrix f, Material m) {
    f.x.x = f.x.x + 1.0f;
    f.y.y = f.y.y + 1.0f;
    f.z.z = f.z.z + 1.0f;
    Real swell = f.x.x * (f.y.y * f.z.z - f.y.z * f.z.y) - f.x.y * (f.y.x * f.z.z - f.y.z * f.z.x) +
                 f.x.z * (f.y.x * f.z.y - f.y.y * f.z.x);
    strain.volume = min(max(strain.volume * swell, Real(kMinVolume)), Real(kMaxVolume));

    Row bx = times(strain.b, f.x);
    Row by = times(strain.b, f.y);
    Symmetric b;
    b.xx = dot_rows(bx, f.x);
    b.xy = dot_rows(bx, f.y);
    b.xz = dot_rows(bx, f.z);
    b.yy = dot_rows(by, f.y);
    b.yz = dot_rows(by, f.z);
    b.zz = dot_rows(times(strain.b, f.z), f.z);
    Real det = b.xx * (b.yy * b.zz - b.yz * b.yz) - b.xy * (b.xy * b.zz - b.yz * b.xz) +
               b.xz * (b.xy * b.yz - b.yy * b.xz);
    Real scale = exp2(log2(max(det, Real(1e-3f))) * (-1.0f / 3.0f));

    Real mean = (b.xx + b.yy + b.zz) * (1.0f / 3.0f);
    b.xx = b.xx - mean;
    b.yy = b.yy - mean;
    b.zz = b.zz - mean;
    // With determinant 1 the mean lies in this range; holding it there mends a tensor that an impact has crushed flat.
    mean = min(max(mean * scale, Real(1.0f)), Real(kMaxStrain));
    Real norm = sqrt(b.xx * b.xx + b.yy * b.yy + b.zz * b.zz + 2.0f * (b.xy * b.xy + b.xz * b.xz + b.yz * b.yz) + 1e-24f);
    Real trial = norm * scale;
    Real excess = max(trial - m.yield_strain, Real(0.0f));
    Real keep = min(trial - excess + excess * share_kept(excess, 2.0f * mean, m), Real(kMaxStrain)) / norm;

    strain.b.xx = keep * b.xx + mean;
    strain.b.yy = keep * b.yy + mean;
    strain.b.zz = keep * b.zz + mean;
    strain.b.xy = keep * b.xy;
    strain.b.xz = keep * b.xz;
    strain.b.yz = keep * b.yz;
    return strain;
}

// Kirchhoff stress: mu dev(b) + kappa (J^2 - 1) / 2.
SHARED Symmetric stress_of(Strain strain, Material m) {
    Real mean = (strain.b.xx + strain.b.yy + strain.b.zz) * (1.0f / 3.0f);
    Real tension = 0.5f * m.bulk * (strain.volume * strain.volume - 1.0f);
    Symmetric stress;
    stress.xx = m.shear * (strain.b.xx - mean) + tension;
    stress.yy = m.shear * (strain.b.yy - mean) + tension;
    stress.zz = m.shear * (strain.b.zz - mean) + tension;
    stress.xy = m.shear * strain.b.xy;
    stress.xz = m.shear * strain.b.xz;
    stress.yz = m.shear * strain.b.yz;
    return stress;
}

// MLS-MPM (Hu et al. 2018) scatters velocity gradient and force as one matrix: C - 4 stress.
// Below yield the stress has a little viscosity too. A perfect spring squeals on a rough surface, and the squeal walks
// it down slopes that should hold it (Adams 1998).
SHARED Matrix affine_momentum(Matrix c, Strain strain, Material m) {
    Symmetric stress = stress_of(strain, m);
    Symmetric b = strain.b;
    Real mean = (b.xx + b.yy + b.zz) * (1.0f / 3.0f);
    Real norm2 = (b.xx - mean) * (b.xx - mean) + (b.yy - mean) * (b.yy - mean) + (b.zz - mean) * (b.zz - mean) +
                 2.0f * (b.xy * b.xy + b.xz * b.xz + b.yz * b.yz);
    Real damping = m.damping * step(norm2 + 1e-12f, Real(0.98f * m.yield_strain * m.yield_strain));
    Real xy = 4.0f * stress.xy + damping * (c.x.y + c.y.x);
    Real xz = 4.0f * stress.xz + damping * (c.x.z + c.z.x);
    Real yz = 4.0f * stress.yz + damping * (c.y.z + c.z.y);
    c.x.x = c.x.x * (1.0f - 2.0f * damping) - 4.0f * stress.xx;
    c.y.y = c.y.y * (1.0f - 2.0f * damping) - 4.0f * stress.yy;
    c.z.z = c.z.z * (1.0f - 2.0f * damping) - 4.0f * stress.zz;
    c.x.y = c.x.y - xy;
    c.y.x = c.y.x - xy;
    c.x.z = c.x.z - xz;
    c.z.x = c.z.x - xz;
    c.y.z = c.y.z - yz;
    c.z.y = c.z.y - yz;
    return c;
}

// J only integrates the grid's divergence, so it misses particles that bunch up or leave voids. This ties it to the
// packing (fill plus the colliders' solid share) where that is overfull, or is flat and so not a surface.
SHARED Real repacked_volume(Real volume, Real packing, Row slope, float rate) {
    Real inside = step(Real(0.6f), packing) * step(dot_rows(slope, slope), Real(0.01f));
    Real goal = 1.0f / max(packing, 1.0f - 0.4f * inside);
    return max(volume + rate * (goal - volume), Real(kMinVolume));
}
