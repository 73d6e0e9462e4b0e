#include "goo/solver.h"

namespace ooze {

void GooReadback::add_reaction(const BodyState& state, const GooBody& body, size_t particles) {
    const auto footing_of = [&](const ContactLoad& load) {
        return dot(load.normal, dvec3(state.character.ground_normal)) > 0.85 * length(load.normal) ? load.area : 0;
    };
    double footing = 0;
    for (const ContactLoad& load : loads) footing += footing_of(load);
    if (footing == 0) return;
    const double mass = body.material.density * double(particles) * std::pow(body.cell_size, 3) / kParticlesPerCell;
    const dvec3 reaction = dvec3(state.shaping.locomotion_velocity) * (-mass * body.cell_size);
    const dvec3 center = motion_of(state.character, body).center;
    for (ContactLoad& load : loads) {
        const dvec3 impulse = reaction * (footing_of(load) / footing);
        load.impulse += impulse;
        load.angular_impulse += cross(center - load.point, impulse); // the force acts through the centre of mass
    }
}

} // namespace ooze
