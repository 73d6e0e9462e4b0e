// The members of GooBodies that paint, mix and read colours. See dye.glsl.
#include "world/bodies/goo_bodies.h"

namespace ooze {

Recoloring GooBodies::rebase(Goo& goo, vec3 base) {
    const Recoloring change = {.offset = (goo.dyes.contrast > 0 ? goo.dyes.base : goo.look.absorption) - base,
                               .scale = goo.dyes.contrast};
    goo.dyes.base = base;
    goo.dyes.contrast = 1;
    note_change(goo);
    return change;
}

void GooBodies::paint(int index, dvec3 center, double radius, vec3 absorption) {
    Goo& goo = goos_[index];
    Recoloring change = rebase(goo, goo.look.absorption);
    const dvec3 cells = clamp(center / goo.body.cell_size, -1e9, 1e9);
    change.cell = floor(cells);
    change.fraction = cells - floor(cells);
    change.radius = float(radius / goo.body.cell_size);
    change.painted = pack_dye(absorption - goo.dyes.base);
    goo.dyes.is_mean_stale = true;
    solver_->recolor(index, change);
}

void GooBodies::share_dyes(int index, int other, ParticleSet& own, ParticleSet& theirs) {
    Goo &goo = goos_[index], &gone = goos_[other];
    const vec3 base = goo.look.absorption;
    if (goo.dyes.contrast == 0 && gone.dyes.contrast == 0 && base == gone.look.absorption) return;
    for (const auto& [body, particle_set] : {std::pair(index, &own), std::pair(other, &theirs)}) {
        const Recoloring change = rebase(goos_[body], base);
        solver_->recolor(body, change);
        for (Particle& particle : particle_set->particles) particle.dye = recolored(particle, change);
    }
    goo.dyes.is_mean_stale = true;
}

// Every colour nears the mean, which therefore stays the same.
void GooBodies::mix_colors(int index) {
    constexpr float kFaintestContrast = 1.0f / 16; // below this, newly poured colours would lose precision
    Goo& goo = goos_[index];
    Dyes& dyes = goo.dyes;
    if (dyes.contrast == 0) return;
    const bool is_faint = dyes.contrast < kFaintestContrast;
    if (const auto recent = dyes.is_mean_stale || is_faint ? recent_particles(index) : std::nullopt) {
        dvec3 sum(0);
        Box<float> range;
        for (const Particle& particle : recent->particles) {
            sum += goo.absorption_of(particle);
            range.include(goo.absorption_of(particle));
        }
        if (std::exchange(dyes.is_mean_stale, false)) goo.look.absorption = sum / double(recent->particles.size());
        if (max_of(range.size()) <= 0.004f * length(goo.look.absorption) &&
            std::ssize(recent->particles) == goo.particles)
            dyes = {};
        else if (is_faint)
            solver_->recolor(index, rebase(goo, goo.look.absorption));
        note_change(goo);
    }
    if (dyes.contrast == 0 || goo.def.mixing == 0 || dyes.contrast < kFaintestContrast / 16) return;
    const float kept = std::exp(-min(goo.def.mixing * kFloatStep, 2.0f));
    dyes.contrast *= kept;
    dyes.base = mix(goo.look.absorption, dyes.base, kept);
    note_change(goo);
}

vec3 GooBodies::absorption_near(int index, dvec3 point) {
    const Goo& goo = goos_[index];
    if (goo.dyes.contrast == 0 || goo.particles == 0) return goo.look.absorption;
    const dvec3 cells = point / goo.body.cell_size;
    return goo.absorption_of(std::ranges::min(solver_->read_particles(index), {}, [&](const Particle& particle) {
        return distance(lattice_position(particle), cells);
    }));
}

} // namespace ooze
