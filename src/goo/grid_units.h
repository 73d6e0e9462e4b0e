// Converts from SI to grid units (cells, substeps and particle masses), for a substep of dt seconds.
#pragma once

#include <cmath>

#include "goo/body.h"

namespace ooze {

/// Grid units in 1 Pa.
inline double stress_unit_of(const GooBody& body, double dt) {
    return dt * dt / (body.material.density * body.cell_size * body.cell_size);
}

inline Material material_of(const GooBody& body, double dt) {
    const MaterialParams& s = body.material;
    const double stress_unit = stress_unit_of(body, dt), shear = s.shear_modulus * stress_unit;
    const double flow_index = s.viscosity > 0 ? s.flow_index : 1;
    const double relaxation = s.viscosity / (s.shear_modulus * std::pow(dt, flow_index));
    // 8 per second for a body of radius 0.18 m, and scaled with the natural rate of other sizes.
    const double packing_rate = body.packs ? 8 * std::sqrt(0.18 / body.radius) : 0;
    return {.bulk = float(s.bulk_modulus * stress_unit),
            .shear = float(shear),
            .yield_strain = float(min(std::sqrt(2.0 / 3) * s.yield_stress / s.shear_modulus, 1e6)),
            .relaxation = float(min(relaxation, 1e30)),
            .flow_index = float(flow_index),
            .log2_relaxation = float(std::log2(max(relaxation, 1e-30))),
            .tension = float(s.surface_tension * stress_unit / body.cell_size),
            .packing_rate = float(min(packing_rate, 0.5 / kStep) * dt),
            // Proportional to the shear wave speed, so that ripples a few cells long are damped but a body's wobble is
            // not.
            .damping = float(min(0.4 * std::sqrt(shear), 0.09))};
}

} // namespace ooze
