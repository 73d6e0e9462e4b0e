// Decides which bodies sleep and how many substeps and transfers the others take, and converts each body to grid units.
#pragma once

#include <optional>
#include <span>

#include "core/containers.h"
#include "core/scratch.h"
#include "goo/character/goo_commands.h"
#include "level/contact_load.h"
#include "level/level.h"

namespace ooze {

struct StepSettings {
    int min_substeps;
    int max_substeps;
    bool sleep;
    OozeSolver solver = OOZE_SOLVER_SUBCYCLED;
};

struct StepInput {
    const Level& level;
    const StepSettings& settings;
    std::span<const GooCommands> goo_commands; ///< one for each body
    std::span<const float> mold_values;        ///< see MoldLibrary::values()
    const BoxTree* disturbed; ///< boxes in which something was just added or removed; no body there may sleep
    bool profiling;
    uint64_t mold_revision = 0; ///< changes whenever `mold_values` does
    std::pmr::memory_resource* scratch = std::pmr::new_delete_resource();
    std::span<const PosedBall> posed_balls{}; ///< see MoldBlend::first_ball
};

/// A collider that a body may touch in a step, with the data needed to turn the summed contacts into a Load.
struct WatchedCollider {
    OozeBody name;
    dvec3 position; ///< m; the collider's position half way through the step
    dvec3 anchor;   ///< m; the body's anchor
    double cell_size;
    double momentum_unit; ///< N s for one particle mass moving at one cell per substep

    /// Empty if the body did not touch the collider. See load_of().
    std::optional<ContactLoad> load(const mat4& sums) const;
    void serialize(auto& archive) {
        archive("body", name);
        archive("position", position);
        archive("anchor", anchor);
        archive("cell_size", cell_size);
        archive("momentum_unit", momentum_unit);
    }
};

struct StepPlan {
    Vector<BodyParams> bodies;
    Vector<PlacedCollider> colliders;
    Vector<WatchedCollider> watches;
    Vector<int> neighbours;             ///< see BodyParams::first_neighbour
    Vector<uint64_t> level_hashes;      ///< for each awake body; changes when its stationary colliders do
    Vector<int> moving_colliders;       ///< those of `colliders` that move or change their shape, in rising order
    BoxTree reaches;                    ///< the bodies' boxes, kept so that the next plan finds its islands quickly
    int islands = 0;                    ///< count of awake islands
    int first_awake = 0, end_awake = 0; ///< every body outside this range sleeps
    int substeps = 0;                   ///< the maximum over all islands
    int transfers = 0;                  ///< the maximum over all islands
    bool slowed = false;                ///< some body wanted more than max_substeps
};

inline bool is_awake(const BodyParams& body) { return body.island >= 0; }

/// The substeps that a body needs, at rest, for its sound waves and for its capillary waves.
double substeps_for_sound(const GooBody& body);
double substeps_for_tension(const GooBody& body);

/// `motions` were seen `age` steps before this step starts. The memory of `spent`, an old plan, is reused.
StepPlan plan_step(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const StepInput& input,
                   StepPlan spent = {});

/// A plan for one particle-to-grid transfer of every body, which moves nothing.
StepPlan plan_survey(std::span<const GooBody> bodies, std::span<const GooMotion> motions, int age, const Level& level,
                     OozeSolver solver);

} // namespace ooze
