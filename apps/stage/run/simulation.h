#pragma once

#include <span>

#include "stage/handles.h"
#include "stage/run/props.h"
#include "stage/run/scene_crawlers.h"
#include "stage/run/scene_emitters.h"
#include "stage/run/scene_soft_bodies.h"
#include "stage/run/scene_sprites.h"

namespace stage {

struct Machine {
    OozeBackend backend = OOZE_BACKEND_CPU;
    int threads = 0;
    const OozeGpuRunner* gpu = nullptr;
};

/// A scene, running in the library. Colliders are numbered as in the scene, and goos as in its goo_names.
class Simulation {
public:
    /// Throws BadInput for what the library refuses. Keeps a reference to the scene.
    Simulation(const Scene& scene, const Machine& machine);

    /// Carries out the events that are due, takes one step, and waits for it.
    void step() { advance(kTicks); }
    /// The same for any time, for slow motion and fast screens. A step is taken at its first tick, and pictures then
    /// catch up with it.
    void advance(int ticks);
    static constexpr int kTicks = 64; ///< in a step
    /// That are left of the last step.
    int ticks_ahead() const { return ticks_ahead_; }

    /// Goes on with an edit of its scene, and keeps a reference to that. Bodies that the edit leaves alone do not
    /// notice. Returns false if the edit can only apply from the start. Then, and if it throws BadInput, nothing has
    /// changed.
    bool adopt(const Scene& edited);

    /// All that is needed to come back to a time, so long as this simulation and the scene of that time last.
    struct Moment {
        std::shared_ptr<const Simulation> books;
        std::string world;
    };
    Moment moment() const;
    void return_to(const Moment& moment);

    /// Goo that was split off by other means than an event, and the number of the [[goo]] that it came from.
    struct Piece {
        OozeGooId id;
        size_t origin;
    };
    /// Throws BadInput if it is too small.
    void split(Piece whole, vec3 normal);
    /// Those that still exist, the scene's own too.
    std::vector<Piece> pieces() const;

    /// What the stage itself remembers, which a snapshot of the world does not hold.
    struct Memory {
        int steps;
        std::vector<OozeGooId> goos;
        std::vector<size_t> heirs;
        Props::Memory props;
    };
    Memory memory() const { return {steps_, goos_, heirs_, props_.memory}; }
    /// Once the world has been loaded. Events go on from there.
    void resume(Memory memory);
    int steps() const { return steps_; }

    const Scene& scene() const { return *scene_; }
    OozeWorld* world() const { return world_.get(); }
    OozeWorldStats stats() const;
    OozeColliderId collider_id(size_t index) const { return props_.id(index); }
    OozeColliderState collider(size_t index) const { return props_.state(index); }
    OozeGooId goo_id(size_t index) const { return goos_[index]; }
    /// False until it is split off, and once it has merged into another.
    bool has_goo(size_t index) const { return ooze_goo_exists(world(), goos_[index]) != 0; }
    /// The goo that holds this one's matter now, or that will give it up.
    size_t heir_of(size_t goo) const;
    OozeGooState goo(size_t index) const { return state_of(world(), goos_[index]); }
    OozeSocket socket(size_t goo, int number) const;
    /// Each lasts until it is called again.
    std::span<const OozeParticle> particles(size_t goo) const;
    OozeSurface surface(size_t goo) const;
    std::span<const OozeEvent> events() const;
    const Props& props() const { return props_; }
    Props& props() { return props_; }
    const SceneSoftBodies& soft_bodies() const { return soft_bodies_; }
    const SceneCrawlers& crawlers() const { return crawlers_; }
    SceneCrawlers& crawlers() { return crawlers_; }
    const SceneSprites& sprites() const { return sprites_; }
    const SceneEmitters& emitters() const { return emitters_; }
    /// Of a body of any kind. A crawler that steers goo has that goo's.
    Extent extent_of(const std::string& name) const;
    Extent extent_of_soft(size_t index) const;
    Extent extent_of_crawler(size_t index) const;

    /// About events that could not be carried out.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// A copy shares the world, so it serves only as a moment's books.
    Simulation(const Simulation&) = default;
    Simulation& operator=(const Simulation&) = default;

    /// The same, but of a crawler at rest, which costs nothing to find.
    Extent resting_extent_of(const std::string& name) const;
    OozeResult carry_out(const Event& event, int32_t shape);
    void add_shapes();
    void add_goos();
    void prepare_step();
    bool can_adopt(const Scene& edited) const;
    void adopt_the_rest(const Scene& before);

    const Scene* scene_;
    std::shared_ptr<OozeWorld> world_;
    Props props_{world()};
    std::vector<OozeGooId> goos_;
    std::vector<Piece> pieces_;
    SceneSoftBodies soft_bodies_{world()};
    SceneCrawlers crawlers_{world()};
    SceneSprites sprites_{world()};
    SceneEmitters emitters_{world()};
    std::vector<size_t> heirs_;
    std::vector<int32_t> shapes_; ///< for each event
    size_t next_event_ = 0;
    int steps_ = 0;
    int ticks_ahead_ = 0;
    std::vector<std::string> warnings_;
};

} // namespace stage
