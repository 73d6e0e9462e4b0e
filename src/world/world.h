#pragma once

#include <ooze/gpu.h>

#include <memory>

#include "core/id_pool.h"
#include "core/parallel.h"
#include "level/level.h"
#include "world/bodies/goo_lod.h"
#include "world/bodies/trail_instances.h"
#include "world/bodies/world_emitters.h"
#include "world/coupling/carried_colliders.h"
#include "world/coupling/coupling.h"
#include "world/events/event_detector.h"
#include "world/gooey/drains.h"
#include "world/gooey/string_sources.h"
#include "world/gooey/taps.h"
#include "world/meshes/goo_meshes.h"

namespace ooze {

/// Owns the level and every body in it, and fixes the order of a step. Definitions must have passed check_settings().
class World {
public:
    explicit World(const OozeWorldDef& def);

    void step(double seconds);
    /// Closes the gaps that destroyed bodies have left, and frees unused assets. Call before iterating over all bodies
    /// of a kind. Compacting changes no result.
    void compact(Cleanup cleanup = Cleanup::kRoutine);
    /// Call after a body is destroyed or an asset is released. Compacts often enough to keep memory proportional to
    /// what is alive, and seldom enough to take amortized constant time.
    void note_discard();
    void adapt(const OozeQualityDef& def);
    void build_navigation() { crawlers_.navigation().build_all(threads_); }
    void set_profiling(bool on) { profiling_ = on; }
    bool is_profiling() const { return profiling_; }
    const OozeWorldDef& def() const { return def_; }
    /// seconds() is the host's time. lead() is how far the last step took the world beyond the host's time, in seconds.
    double seconds() const { return double(steps_) * OOZE_STEP_SECONDS - lead_; }
    double lead() const { return lead_; }
    void set_draw_delay(double seconds);
    /// As seconds() and lead(), for the time that is drawn.
    double drawn_seconds() const { return max(seconds() - draw_delay_.value_or(0), 0.0); }
    double drawn_lead() const { return lead_ + draw_delay_.value_or(0); }
    const Vector<OozeEvent>& events() const { return event_detector_.events(); }
    /// Loading needs a new world with the same definition.
    void serialize(Archive& archive);
    OozeWorldStats stats();
    /// See ooze_world_get_profile().
    Profile profile() const;

    void remove_soft(OozeSoftId id);
    /// Call before and after a soft body jumps to another place, or changes what it meets.
    void note_soft_jump(int index);
    HostColliders& colliders() { return colliders_; }
    CarriedColliders& carried_colliders() { return carried_colliders_; }
    Level& level() { return level_; }
    GooBodies& goos() { return goos_; }
    const Probes& probes() const { return probes_; }
    Models& models() { return models_; }
    SoftBodies& softs() { return softs_; }
    CrawlerBodies& crawlers() { return crawlers_; }
    TrailInstances& trails() { return trails_; }
    SpriteBodies& sprites() { return sprites_; }
    WorldEmitters& emitters() { return emitters_; }
    Taps& taps() { return taps_; }
    Drains& drains() { return drains_; }
    Stains& stains() { return stains_; }
    const GooStrings& strings() const { return strings_; }
    GooMeshes& meshes() { return meshes_; }
    StringSources& string_sources() { return string_sources_; }

    /// The GPU queue, or null if the world has no runner.
    gpu::Queue* queue() { return queue_.get(); }

private:
    void take_step(bool is_interpolated);
    void take_goo_events();
    void disturb(const Box<double>& box, uint32_t layers, bool has_jumped);
    void log_approximations(bool has_dropped_time);

    OozeWorldDef def_;
    double put_off_ = 0;                 ///< seconds for which the GPU was not ready
    double lead_ = 0, settled_lead_ = 0; ///< see lead(); `settled_lead_` is as of the last call that stepped
    std::optional<double> draw_delay_;   ///< empty until the host first sets one
    std::array<bool, 3> has_warned_{};
    uint64_t steps_ = 0;
    int discards_ = 0;    ///< bodies and assets discarded since unused assets were last freed
    double crawl_ms_ = 0; ///< the last step's time for crawlers and trails
    double soft_ms_ = 0, sprite_ms_ = 0;
    bool profiling_ = false;

    Threads threads_;
    std::unique_ptr<gpu::Queue> queue_;
    Level level_;
    Probes probes_{level_};
    Models models_;
    GooBodies goos_;
    SoftBodies softs_;
    CrawlerBodies crawlers_{probes_, models_, goos_, steps_};
    TrailInstances trails_{probes_, models_, goos_, crawlers_};
    SpriteBodies sprites_;
    WorldEmitters emitters_;
    HostColliders colliders_{level_, std::bind_front(&World::disturb, this)};
    BodyCoupling coupling_{level_, colliders_, goos_, softs_, crawlers_};
    GooLodController quality_{goos_, level_};
    CarriedColliders carried_colliders_{level_, colliders_, goos_};
    Taps taps_{goos_, level_};
    Drains drains_{goos_, level_};
    WetSpots wet_spots_{probes_, colliders_, goos_};
    Stains stains_{wet_spots_, goos_, uint32_t(def_.seed)};
    GooStrings strings_{wet_spots_, probes_, colliders_, goos_, stains_, uint32_t(def_.seed) + 1};
    StringSources string_sources_{wet_spots_, goos_, strings_, uint32_t(def_.seed) + 2};
    GooMeshes meshes_{goos_, strings_, probes_, threads_};
    EventDetector event_detector_{{probes_, colliders_, goos_, softs_, crawlers_, sprites_}};
};

} // namespace ooze
