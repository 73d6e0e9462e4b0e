#pragma once

#include <fmt/format.h>

#include "stage/run/simulation.h"
#include "support/machine.h"

namespace test {

using glm::dvec3;

/// A scene from its text, run through the stage and the C API.
class Play {
public:
    Play(const std::string& toml, OozeBackend backend, int threads = 0);
    Play(const std::string& toml, const stage::BackendOptions& backend_options);

    void step(int frames);
    std::vector<OozeParticle> particles(size_t goo = 0) const;
    std::vector<dvec3> positions(size_t goo = 0) const;
    dvec3 center(size_t goo = 0) const { return glm::make_vec3(simulation.goo(goo).center); }
    dvec3 velocity(size_t goo = 0) const { return glm::make_vec3(simulation.goo(goo).velocity); }
    dvec3 low(size_t goo = 0) const { return glm::make_vec3(simulation.goo(goo).min); }
    dvec3 high(size_t goo = 0) const { return glm::make_vec3(simulation.goo(goo).max); }
    double volume(size_t goo = 0) const { return simulation.surface(goo).volume; }
    double cell() const { return simulation.stats().cell_size; }
    /// The bytes of every particle of every goo.
    std::string bytes() const;
    bool is_finite() const;

    stage::Scene scene;
    stage::Simulation simulation;
};

/// The cell size at which this volume has this many particles.
inline double cell_for(double volume, int particles) { return std::cbrt(8 * volume / particles); }

} // namespace test
