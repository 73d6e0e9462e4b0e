#pragma once

#include "playground/game.h"
#include "support/machine.h"

namespace test {

/// The playground with no window, and its scene in a folder of its own.
struct Sitting {
    explicit Sitting(const std::string& toml, OozeBackend backend = OOZE_BACKEND_CPU)
        : game(folder.write("scene.toml", toml), {backend, 0, backend == OOZE_BACKEND_GPU ? &runner() : nullptr}, {},
               {160, 90}) {
        game.max_simulating_ms = 1e9; // so that no result depends on the machine's speed
    }

    void play(int steps, stage::vec2 stick = {}) {
        for (int step = 0; step < steps; ++step) game.advance(OOZE_STEP_SECONDS, stick);
    }
    /// Edits one key, as a single undoable gesture.
    void set(const playground::TableRef& place, const char* key, const char* written) {
        game.session.set(place, place.section().key(key), written);
        game.session.end_gesture();
        game.sync_with_session();
    }
    stage::Simulation& simulation() const { return game.session.simulation(); }
    stage::dvec3 center(const std::string& name) const { return simulation().extent_of(name).center; }

    TempFolder folder;
    playground::PlaygroundGame game;
};

/// The bytes of the first goo's particles.
inline std::string particle_bytes(const stage::Simulation& simulation) {
    const auto particles = simulation.particles(0);
    return {reinterpret_cast<const char*>(particles.data()), particles.size_bytes()};
}

inline const std::string kSmallHero = "world = {cell_size = 0.07}\n[[goo]]\nname = 'hero'\nposition = [0, 0.2, 0]\n";

} // namespace test
