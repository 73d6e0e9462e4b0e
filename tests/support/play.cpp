#include "support/play.h"

#include <algorithm>

namespace test {
namespace {

stage::Scene scene_from(const std::string& toml) { return stage::read_scene(TempFolder().write("scene.toml", toml)); }

} // namespace

Play::Play(const std::string& toml, OozeBackend backend, int threads)
    : Play(toml, {backend, threads, backend == OOZE_BACKEND_GPU ? &runner() : nullptr}) {}

Play::Play(const std::string& toml, const stage::BackendOptions& backend_options)
    : scene(scene_from(toml)), simulation(scene, backend_options) {}

void Play::step(int frames) {
    for (int frame = 0; frame < frames; ++frame) simulation.step();
}

std::vector<OozeParticle> Play::particles(size_t goo) const {
    const auto lent = simulation.particles(goo);
    return {lent.begin(), lent.end()};
}

std::vector<dvec3> Play::positions(size_t goo) const {
    std::vector<dvec3> places;
    for (const OozeParticle& particle : simulation.particles(goo)) places.push_back(glm::make_vec3(particle.position));
    return places;
}

std::string Play::bytes() const {
    std::string all;
    for (size_t goo = 0; goo < scene.goo_names.size(); ++goo) {
        if (!simulation.has_goo(goo)) continue;
        const auto lent = simulation.particles(goo);
        all.append(reinterpret_cast<const char*>(lent.data()), lent.size_bytes());
    }
    return all;
}

bool Play::is_finite() const {
    return std::ranges::all_of(simulation.particles(0), [](const OozeParticle& p) {
        return std::isfinite(length(glm::make_vec3(p.position)) + length(glm::make_vec3(p.velocity)));
    });
}

} // namespace test
