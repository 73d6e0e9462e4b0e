// A body of goo: its material, size and motion, without its particles.
#pragma once

#include <ooze/ooze.h>

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

#include "goo/goo_types.glsl"

/// The material model and the slow terms, compiled for one particle or node at a time.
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
    MaterialParams material;
    double cell_size;
    double radius;     ///< m; radius of the sphere with the body's volume
    bool packs = true; ///< whether J is tied to the real packing; only tests of the bare solver turn it off
    Layers layers{};

    void serialize(auto& archive) {
        archive.record(material);
        archive(cell_size, radius, packs, layers);
    }
};

/// A body's position and velocity as the host last saw them. SI units.
struct GooMotion {
    dvec3 center{0};
    dvec3 velocity{0};
    Box<double> bounds;
    double top_speed = 0; ///< m/s; the largest velocity component of any particle
    bool grounded = false;
    bool is_quiet = false; ///< the body has been still for long enough to sleep

    void serialize(auto& archive) { archive(center, velocity, bounds, top_speed, grounded, is_quiet); }
};

/// A particle's position, in cells from the world's origin.
inline dvec3 lattice_position(const Particle& p) { return dvec3(first_cell(p.bin)) + dvec3(p.position); }

} // namespace ooze
