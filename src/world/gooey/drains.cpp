#include "world/gooey/drains.h"

#include "world/snapshot/definitions.h"

namespace ooze {

void Drains::Drain::serialize(Archive& archive) { serialize_definition(archive, def); }

void Drains::step(uint64_t step) {
    for (int index = 0; index < goos_.count(); ++index) {
        const Goo& goo = goos_[index];
        if (goo.particles > 0 && (!drains_.all().empty() || goo.def.lifetime > 0 || goo.def.max_volume > 0))
            drain(index, step);
    }
}

// Goo is removed in every third step, which is how often a GPU can report its particles after a removal.
void Drains::drain(int index, uint64_t step) {
    constexpr int kPeriod = 3;
    Goo& goo = goos_[index];
    GooSolver& solver = goos_.solver();
    const double cell = goo.body.cell_size;
    const int oldest = goo.def.lifetime > 0 ? goo.cohorts.age(goo.particles, step, goo.def.lifetime / kStep) : 0;
    const GooMotion motion = solver.settled_motion(index);
    Vector<Box<double>> boxes; // in cells
    for (const Drain& drain : drains_.all()) {
        const dvec3 center = load3(drain.def.position), half = dvec3(load3(drain.def.box)) / 2.0;
        if (motion.bounds.grown(2 * kPeriod * kStep * motion.top_speed + cell).overlaps({center - half, center + half}))
            boxes.push_back({(center - half) / cell, (center + half) / cell});
    }
    const bool is_paced_by_gpu = !boxes.empty() && solver.latency() > 0;
    if (!is_paced_by_gpu && step % kPeriod != 0) return;
    const std::optional<Vector<Particle>> recent = boxes.empty() ? Vector<Particle>() : solver.recent_particles(index);
    // Another edit that waits for all of the particles goes first.
    if (!recent || goo.pour_pause > 0) return;

    // A particle is tested along its path since the last test, so that it cannot skip a thin drain.
    const auto is_drained = [&](const Particle& particle) {
        return std::ranges::any_of(boxes, [&](const Box<double>& box) {
            const auto [enters, leaves] = box.cut(lattice_position(particle), -velocity_of(particle), kPeriod * kStep);
            return enters <= leaves;
        });
    };
    Vector<int> kept;
    for (int i = oldest; i < goo.particles; ++i) {
        if (i >= std::ssize(*recent) || !is_drained((*recent)[i])) kept.push_back(i);
    }
    const double limit = goo.def.max_volume > 0 ? particles_in(goo.def.max_volume, cell) : double(kept.size());
    const auto count = size_t(min(limit, double(kept.size())));
    if (count < size_t(goo.particles)) goos_.keep(index, std::span(kept).last(count), level_);
}

} // namespace ooze
