// A body of goo: its material, size and motion, without its particles.
#pragma once

#include <ooze/ooze.h>

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

#include "goo/goo_types.glsl"

#include "goo/rigid_motion.glsl"

/// The formulae that the CPU solver also compiles for SIMD lanes, here for one particle or node at a time.
namespace scalar {
using Real = float;
using Real3 = vec3;
using Real4 = vec4;
using Real4x4 = mat4;
#include "goo/material.glsl"
#include "goo/moments.glsl"
} // namespace scalar

using scalar::MotionSums;

/// SI units; see OozeGooDef.
struct MaterialParams {
    double density, bulk_modulus, shear_modulus, yield_stress, viscosity, flow_index, surface_tension;
    double stickiness = 0;

    bool operator==(const MaterialParams&) const = default;
};

struct GooBody {
    MaterialParams material;
    double cell_size;
    double radius;     ///< m; radius of the sphere with the body's volume
    bool packs = true; ///< whether J is tied to the real packing; only tests of the bare solver turn it off
    Layers layers{};

    void serialize(auto& archive) {
        archive("material", material);
        archive("cell_size", cell_size);
        archive("radius", radius);
        archive("corrects_volume", packs);
        serialize_fields(archive, layers);
        archive.expect(cell_size > 0 && radius > 0 && material.density > 0);
    }
};

/// A body's position and velocity as the host last saw them. SI units.
struct GooMotion {
    dvec3 center{0};
    dvec3 velocity{0};
    Box<double> bounds;
    double top_speed = 0;  ///< m/s; the largest velocity component of any particle
    double flow_speed = 0; ///< m/s; the same relative to the body, and leaving out spray
    bool grounded = false;
    bool is_quiet = false; ///< the body has been still for long enough to sleep

    void serialize(auto& archive) {
        archive("center", center);
        archive("velocity", velocity);
        archive("bounds", bounds);
        archive("top_speed", top_speed);
        archive("flow_speed", flow_speed);
        archive("is_grounded", grounded);
        archive("is_quiet", is_quiet);
    }
};

/// The volume of so many particles, in m^3.
inline double volume_of(size_t particles, double cell_size) {
    return double(particles) * cell_size * cell_size * cell_size / kParticlesPerCell;
}
inline double particles_in(double volume, double cell_size) { return std::round(volume / volume_of(1, cell_size)); }

/// A particle's position, in cells from the world's origin.
inline dvec3 lattice_position(const Particle& p) { return dvec3(first_cell(p.bin)) + dvec3(p.position); }

void serialize_struct(auto& archive, MaterialParams& material) {
    archive("density", material.density);
    archive("bulk_modulus", material.bulk_modulus);
    archive("shear_modulus", material.shear_modulus);
    archive("yield_stress", material.yield_stress);
    archive("viscosity", material.viscosity);
    archive("flow_index", material.flow_index);
    archive("surface_tension", material.surface_tension);
    archive("stickiness", material.stickiness);
}

void serialize_struct(auto& archive, Particle& particle) {
    archive("position", particle.position);
    archive("volume_ratio", particle.volume);
    archive("bin", particle.bin);
    archive("affine_velocity", particle.motion);
    archive("strain_diagonal", particle.stretch);
    archive("fill", particle.fill);
    archive("strain_shear", particle.shear);
    archive("dye", particle.dye);
}

/// A stream that a snapshot lacks takes its values from a particle at rest.
void serialize_particles(auto& archive, Vector<Particle>& particles) {
    Particle at_rest{};
    at_rest.volume = at_rest.fill = 1;
    at_rest.stretch = vec3(1);
    archive.streams("particles", particles, at_rest);
}

void serialize_struct(auto& archive, CoarseDensityBlock& block) {
    archive("key", block.key);
    archive("fills", block.fills);
}

} // namespace ooze
