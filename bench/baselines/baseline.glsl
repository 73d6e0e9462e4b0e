// The three passes of both baselines, in grid units. Compiles as GLSL and as C++.
// Needs goo/goo_types.glsl and goo/material.glsl, with `Real` a float.

struct Baseline {
    Material material;
    float gravity;
    int side; // nodes along a side of the dense grid, whose floor is the plane y = kFloorNode
    int count;
    int unused;
};

CONSTANT int kFloorNode = 3;

struct BaselineParticle {
    vec3 position;
    vec3 velocity;
    mat3 gradient;
    Strain strain;
};

SHARED int node_index(Baseline baseline, ivec3 node) {
    return (node.z * baseline.side + node.y) * baseline.side + node.x;
}

SHARED Matrix to_rows(mat3 m) {
    Matrix rows;
    rows.x.x = m[0][0];
    rows.x.y = m[1][0];
    rows.x.z = m[2][0];
    rows.y.x = m[0][1];
    rows.y.y = m[1][1];
    rows.y.z = m[2][1];
    rows.z.x = m[0][2];
    rows.z.y = m[1][2];
    rows.z.z = m[2][2];
    return rows;
}

// Calls add_to_node(index, (momentum, mass)), and returns the new strain.
SHARED Strain particle_to_grid(Baseline baseline, BaselineParticle p) {
    Matrix gradient = to_rows(p.gradient);
    Strain strain = deform(p.strain, gradient, 1.0f, baseline.material);
    Matrix a = affine_momentum(gradient, stress_of(strain, gradient, baseline.material));
    mat3 affine = mat3(a.x.x, a.y.x, a.z.x, a.x.y, a.y.y, a.z.y, a.x.z, a.y.z, a.z.z);
    ivec3 base = ivec3(p.position - 0.5f);
    vec3 offset = p.position - vec3(base);
    mat3 w = stencil_weights(offset);
    FOR_UNROLLED (z, 3) {
        FOR_UNROLLED (y, 3) {
            FOR_UNROLLED (x, 3) {
                vec4 value = vec4(p.velocity + affine * (vec3(x, y, z) - offset), 1.0f);
                add_to_node(node_index(baseline, base + ivec3(x, y, z)), value * (w[x].x * w[y].y * w[z].z));
            }
        }
    }
    return strain;
}

SHARED vec3 update_node(Baseline baseline, vec4 sum, int y) {
    if (sum.w <= 0.0f) return vec3(0.0f);
    vec3 v = vec3(sum) / sum.w - vec3(0.0f, baseline.gravity, 0.0f);
    if (y > kFloorNode || v.y >= 0.0f) return v;
    return vec3(v.x, 0.0f, v.z) * max(1.0f + 0.5f * v.y / max(length(vec2(v.x, v.z)), 1e-12f), 0.0f);
}

// Reads the array `velocities`.
SHARED BaselineParticle grid_to_particle(Baseline baseline, BaselineParticle p) {
    ivec3 base = ivec3(p.position - 0.5f);
    vec3 offset = p.position - vec3(base);
    mat3 w = stencil_weights(offset);
    p.velocity = vec3(0.0f);
    p.gradient = mat3(0.0f);
    FOR_UNROLLED (z, 3) {
        FOR_UNROLLED (y, 3) {
            FOR_UNROLLED (x, 3) {
                vec3 v = vec3(velocities[node_index(baseline, base + ivec3(x, y, z))]) * (w[x].x * w[y].y * w[z].z);
                p.velocity += v;
                p.gradient += outerProduct(v, 4.0f * (vec3(x, y, z) - offset));
            }
        }
    }
    p.position = clamp(p.position + p.velocity, 1.0f, float(baseline.side - 3));
    return p;
}
