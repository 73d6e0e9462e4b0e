// A body of goo, apart from its particles.
#pragma once

#include <ooze/ooze.h>

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

#include "goo/goo_types.glsl"

/// The material and slow terms, one particle or node at a time.
namespace scalar {
using Real = float;
#include "goo/material.glsl"
} // namespace scalar

#include "goo/slow_terms.glsl"

/// SI units; see OozeGooDef.
struct MaterialParams {
    double density, bulk_modulus, shear_modulus, yield_stress, viscosity, flow_index, surface_tension;

    bool operator==(const MaterialParams&) const = default;
};

struct GooBody {
    MaterialParams substance;
    double cell_size;
    double radius;     ///< of the ball with its volume
    bool packs = true; ///< whether J is tied to the real packing; only tests of the bare solver turn it off
    Layers layers{};

    void serialize(auto& archive) {
        archive.record(substance);
        archive(cell_size, radius, packs, layers);
    }
};

/// Where a body is, as last seen.
struct GooMotion {
    dvec3 center{0};
    dvec3 velocity{0};
    Box<double> bounds;
    double top_speed = 0; ///< of any particle, along any axis
    bool grounded = false;
    bool is_quiet = false; ///< for long enough to sleep

    void serialize(auto& archive) { archive(center, velocity, bounds, top_speed, grounded, is_quiet); }
};

/// In cells from the world's origin.
inline dvec3 lattice_position(const Particle& p) { return dvec3(first_cell(p.bin)) + dvec3(p.position); }

} // namespace ooze
