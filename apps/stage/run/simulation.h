#pragma once

#include <ooze/scene.h>

#include <span>

#include "stage/handles.h"
#include "stage/run/scene_characters.h"
#include "stage/run/scene_colliders.h"
#include "stage/run/scene_crawlers.h"
#include "stage/run/scene_emitters.h"
#include "stage/run/scene_soft_bodies.h"
#include "stage/run/scene_sprites.h"

namespace stage {

struct BackendOptions {
    OozeBackend backend = OOZE_BACKEND_CPU;
    int threads = 0;
    const OozeGpuRunner* gpu = nullptr;
};

/// A scene, running in the library. Colliders are numbered as in the scene, and goos as in its goo_names.
class Simulation {
public:
    /// Throws BadInput for a definition that the library refuses. Keeps a reference to the scene.
    Simulation(const Scene& scene, const BackendOptions& backend_options);

    /// Applies the events that are due, takes one step, and waits for the step to finish.
    void step() { advance(kTicks); }
    /// Advances by any number of ticks, for slow motion and fast screens. A step is simulated at its first tick, and
    /// the rendered time then catches up.
    void advance(int ticks);
    static constexpr int kTicks = 64; ///< ticks per step
    /// The ticks that remain of the last step.
    int ticks_ahead() const { return ticks_ahead_; }

    /// Continues with an edited scene, and keeps a reference to that scene. Unedited bodies are not disturbed. Returns
    /// false if the edit needs a restart. After false or a BadInput, nothing has changed.
    bool apply_scene(const Scene& edited);

    /// The state needed to rewind. Valid while this simulation and the checkpoint's scene exist.
    struct Checkpoint {
        std::shared_ptr<const Simulation> stage_state;
        std::string world;
    };
    Checkpoint checkpoint() const;
    void restore_checkpoint(const Checkpoint& checkpoint);

    /// A goo, and the index of the [[goo]] table that it came from, perhaps by splitting.
    struct GooPiece {
        OozeGooId id;
        size_t origin;
    };
    /// Splits a goo outside the scene's events. Throws BadInput if the goo is too small.
    void split(GooPiece whole, vec3 normal);
    /// Every goo that still exists, including the scene's own.
    std::vector<GooPiece> pieces() const;

    /// The stage's own state, which the library's snapshot does not hold.
    struct Memory {
        int steps;
        std::vector<OozeGooId> goos;
        std::vector<size_t> containing_goos;
        SceneColliders::Memory colliders;
    };
    Memory memory() const { return {steps_, goos_, containing_goos_, colliders_.memory}; }
    /// Restores the stage's state after the world has been loaded. Events continue from the loaded step.
    void resume(Memory memory);
    int steps() const { return steps_; }

    const Scene& scene() const { return *scene_; }
    OozeWorld* world() const { return world_.get(); }
    OozeWorldStats stats() const;
    OozeColliderId collider_id(size_t index) const { return colliders_.id(index); }
    OozeColliderState collider(size_t index) const { return colliders_.state(index); }
    OozeGooId goo_id(size_t index) const { return goos_[index]; }
    /// False before the goo is split off, and after the goo has merged into another.
    bool has_goo(size_t index) const { return ooze_goo_exists(world(), goos_[index]) != 0; }
    /// The goo that holds this goo's particles now: itself, the goo that it merged into, or the goo that it will split
    /// from.
    size_t goo_containing(size_t goo) const;
    OozeGooState goo(size_t index) const { return state_of(world(), goos_[index]); }
    OozeSocket socket(size_t goo, int number) const;
    /// The result of each of these four is valid until the same function is called again.
    std::span<const OozeParticle> particles(size_t goo) const;
    std::span<const OozeGooColor> colors(size_t goo) const;
    OozeSurface surface(size_t goo) const;
    std::span<const OozeEvent> events() const;
    const SceneColliders& colliders() const { return colliders_; }
    SceneColliders& colliders() { return colliders_; }
    const SceneSoftBodies& soft_bodies() const { return soft_bodies_; }
    const SceneCrawlers& crawlers() const { return crawlers_; }
    SceneCrawlers& crawlers() { return crawlers_; }
    const SceneSprites& sprites() const { return sprites_; }
    const SceneEmitters& emitters() const { return emitters_; }
    /// The colliders, goos, soft bodies, crawlers and sprites that have a name and exist now.
    std::vector<OozeSceneBody> named_bodies() const;
    /// The extent of a body of any kind. A crawler that steers goo has the goo's extent.
    BodyExtent extent_of(const std::string& name) const;
    BodyExtent extent_of_soft(size_t index) const;
    BodyExtent extent_of_crawler(size_t index) const;

    /// Warnings about events that could not be applied.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// A copy shares the world, so copies serve only as a checkpoint's `stage_state`.
    Simulation(const Simulation&) = default;
    Simulation& operator=(const Simulation&) = default;

    /// As extent_of(), but uses a crawler's rest extent, which needs no skinning.
    BodyExtent resting_extent_of(const std::string& name) const;
    OozeResult apply_event(const Event& event, int32_t shape);
    void add_shapes();
    void add_goos();
    /// A goo's definition, with its curves and textures.
    static OozeGooDef definition_of(const SceneGoo& goo, AssetCache& asset_cache);
    /// Starts the characters afresh, and replays the events so far on them.
    void reset_characters();
    void add_taps();
    void prepare_step();
    bool can_apply_scene(const Scene& edited) const;
    void apply_other_bodies(const Scene& before);

    const Scene* scene_;
    std::shared_ptr<OozeWorld> world_;
    SceneColliders colliders_{world()};
    std::vector<OozeGooId> goos_;
    std::vector<OozeTapId> taps_;
    std::vector<GooPiece> pieces_;
    SceneCharacters characters_;
    SceneSoftBodies soft_bodies_{world()};
    SceneCrawlers crawlers_{world()};
    SceneSprites sprites_{world()};
    SceneEmitters emitters_{world()};
    std::vector<size_t> containing_goos_;
    std::vector<int32_t> shapes_; ///< the shape id of each event
    size_t next_event_ = 0;
    int steps_ = 0;
    int ticks_ahead_ = 0;
    std::vector<std::string> warnings_;
};

} // namespace stage
