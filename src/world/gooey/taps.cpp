#include "world/gooey/taps.h"

#include "goo/goo_level_query.h"
#include "goo/particles.h"
#include "world/snapshot/definitions.h"

namespace ooze {

void Tap::serialize(Archive& archive) {
    serialize_definition(archive, def);
    archive("is_open", is_open);
    archive("length", length);
    archive("poured", poured);
    archive.expect(length >= 0);
}

OozeTapId Taps::add(const OozeTapDef& def) {
    const int goo = goos_.index_of(def.goo);
    const auto feeds_goo = [&](const Tap& tap) { return is_same(name_of(tap.def.goo), name_of(def.goo)); };
    if (std::ranges::none_of(taps_.all(), feeds_goo)) goos_.suit_tap(goo, def.radius);
    check_position(load3(def.position), goos_[goo].body.cell_size);
    return taps_.add({def});
}

void Taps::transfer(OozeGooId from, OozeGooId to) {
    for (Tap& tap : taps_.all()) tap.def.goo = is_same(name_of(tap.def.goo), name_of(from)) ? to : tap.def.goo;
}

void Taps::step() {
    for (Tap& tap : taps_.all()) {
        if (tap.is_open && load3(tap.def.velocity) != vec3(0) && goos_.has(tap.def.goo))
            pour(tap, goos_.index_of(tap.def.goo));
    }
}

// The stream is filled by the R2 sequence across and evenly along, so it is as regular at any speed and radius.
void Taps::pour(Tap& tap, int index) {
    constexpr double kMaxParticlesInStep = 100'000;
    const Goo& goo = goos_[index];
    const dvec3 mouth = load3(tap.def.position), velocity = load3(tap.def.velocity), axis = normalize(velocity);
    const double cell = goo.body.cell_size, radius = tap.def.radius,
                 spacing = volume_of(1, cell) / (kPi * radius * radius);
    const double room = min(goos_.room_for_particles(), kMaxParticlesInStep);
    tap.length = min(tap.length + length(velocity) * kStep, room * spacing);
    const auto count = size_t(tap.length / spacing);
    if (goo.particles > 0) goos_.add_nozzle(index, {mouth, velocity, radius + cell, false});
    if (count < (goo.particles == 0 ? kMinParticles : 1) || goo.pour_pause > 0 || max_of(abs(mouth)) > 5e8 * cell)
        return;

    const auto level_query = GooLevelQuery::within(Box<double>{mouth, mouth}.grown(tap.length + radius + cell), level_,
                                                   cell, goo.body.layers);
    const dvec3 across = normalize(cross(axis, abs(axis.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0))),
                up = cross(axis, across);
    Vector<Particle> particles(count);
    for (Particle& particle : particles) {
        const auto number = double(tap.poured++ % (1 << 24));
        const double distance = radius * std::sqrt(glm::fract(number * 0.7548776662466927));
        const double angle = 2 * kPi * glm::fract(number * 0.5698402909980532);
        dvec3 offset = axis * (tap.length -= spacing) + (across * std::cos(angle) + up * std::sin(angle)) * distance;
        // A mouth that is against a wall pours on its own side of that wall.
        for (int tries = 0; tries < 8 && !level_query.is_clear(mouth, mouth + 1.1 * offset); ++tries) offset /= 2;
        particle = particle_at((mouth + offset) / cell);
        for (int i = 0; i < 3; ++i) particle.motion[i].w = float(velocity[i] / cell);
    }
    tap.length = max(tap.length, 0.0);
    vec3 absorption = look_of(goo.def).absorption;
    for (int i = 0; i < 3; ++i) absorption[i] = float(given_or(tap.def.absorption[i], absorption[i]));
    const bool was_empty = goo.particles == 0;
    goos_.pour(index, std::move(particles), absorption);
    if (was_empty) goos_.add_nozzle(index, {mouth, velocity, radius + cell, false});
}

} // namespace ooze
