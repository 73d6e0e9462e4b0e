#include "goo/solver.h"

namespace ooze {

void GooReadback::add_reaction(const BodyState& state, const GooBody& body, size_t particles) {
    // The reaction to walking is divided by area among the contacts whose normals are near the ground's.
    const auto support_area_of = [&](const ContactLoad& load) {
        return dot(load.normal, dvec3(state.character.ground_normal)) > 0.85 * length(load.normal) ? load.area : 0;
    };
    double support_area = 0;
    for (const ContactLoad& load : loads) support_area += support_area_of(load);
    if (support_area == 0) return;
    const double mass = body.material.density * double(particles) * std::pow(body.cell_size, 3) / kParticlesPerCell;
    const dvec3 reaction = dvec3(state.shaping.locomotion_velocity) * (-mass * body.cell_size);
    const dvec3 center = motion_of(state.character, body).center;
    for (ContactLoad& load : loads) {
        const dvec3 impulse = reaction * (support_area_of(load) / support_area);
        load.impulse += impulse;
        load.angular_impulse += cross(center - load.point, impulse); // the force acts through the centre of mass
    }
}

} // namespace ooze
