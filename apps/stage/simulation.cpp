#include "stage/simulation.h"

#include <algorithm>
#include <numeric>

namespace stage {

Simulation::Simulation(const Scene& scene, const Machine& machine) : scene_(scene), goos_(scene.goos.size()) {
    OozeWorldDef world_def = scene.world;
    world_def.backend = machine.backend;
    world_def.threads = machine.threads;
    world_def.gpu = machine.gpu;
    OozeWorld* world = nullptr;
    check(ooze_world_create(&world_def, &world), scene.world_source);
    world_.reset(world);

    for (const SceneCollider& collider : scene.colliders) {
        OozeColliderDef def = collider.def;
        def.mesh = collider.mesh.view();
        check(ooze_collider_create(world, &def, &colliders_.emplace_back()), collider.source);
    }

    // The first goo sets the default cell size, and in a scene that is to be the largest.
    std::vector<size_t> order(scene.goos.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return scene.goos[i].def.volume; });
    for (const size_t i : order) {
        OozeGooDef def = scene.goos[i].def;
        def.mesh = scene.goos[i].mesh.view();
        check(ooze_goo_create(world, &def, &goos_[i]), scene.goos[i].source);
    }
}

void Simulation::step() {
    check(ooze_world_step(world(), OOZE_STEP_SECONDS));
    check(ooze_world_sync(world()));
}

OozeWorldStats Simulation::stats() const {
    OozeWorldStats stats;
    check(ooze_world_get_stats(world(), &stats, sizeof stats));
    return stats;
}

OozeColliderState Simulation::collider(size_t index) const {
    OozeColliderState state;
    check(ooze_collider_get_state(world(), colliders_[index], &state, sizeof state));
    return state;
}

OozeGooState Simulation::goo(size_t index) const {
    OozeGooState state;
    check(ooze_goo_get_state(world(), goos_[index], &state, sizeof state));
    return state;
}

std::span<const OozeParticle> Simulation::particles(size_t goo) const {
    const OozeParticle* particles = nullptr;
    size_t count = 0;
    check(ooze_goo_read_particles(world(), goos_[goo], &particles, &count));
    return {particles, count};
}

OozeSurface Simulation::surface(size_t goo) const {
    OozeSurface surface;
    check(ooze_goo_read_surface(world(), goos_[goo], &surface, sizeof surface));
    return surface;
}

} // namespace stage
