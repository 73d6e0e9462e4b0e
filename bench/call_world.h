#pragma once

#include "bench/bare_world.h"
#include "stage/import/mesh.h"
#include "stage/run/simulation.h"

namespace bench {

/// A world with a body of every kind, and the inputs of the calls that make more. `scale` multiplies every count:
/// 16,000 particles, a level of 10,000 triangles, a model of 2,000, an image of 65,536 pixels, 10 crawlers and 1,000
/// glowing particles. It is built with the calls of release 0.1.0 alone, so that the release's library can be timed
/// too.
struct CallWorld {
    CallWorld(const stage::BackendOptions& backend_options, int scale);

    void step() const { stage::check(ooze_world_step(get(), OOZE_STEP_SECONDS)); }
    OozeWorld* get() const { return world.get(); }

    stage::Mesh ground, ball;
    std::vector<uint8_t> image;
    uint32_t image_side;

    OozeWorldDef world_def = default_def(ooze_world_def_init);
    OozeColliderDef ground_def = default_def(ooze_collider_def_init);
    OozeGooDef goo_def = default_def(ooze_goo_def_init);
    OozeModelDef model_def = default_def(ooze_model_def_init);
    OozeSoftDef soft_def = default_def(ooze_soft_def_init);
    OozeCrawlerDef crawler_def = default_def(ooze_crawler_def_init);
    OozeSheetDef sheet_def = default_def(ooze_sheet_def_init);
    OozeSpriteDef sprite_def = default_def(ooze_sprite_def_init);
    OozeEmitterDef emitter_def = default_def(ooze_emitter_def_init);
    OozeTrailDef trail_def = default_def(ooze_trail_def_init);

    stage::WorldHandle world;
    OozeGooId goo{};
    OozeColliderId coin{};
    OozeSoftId soft{};
    OozeCrawlerId crawler{};
    OozeSpriteId sprite{};
    OozeEmitterId emitter{};
    OozeTrailId trail{};
    std::string snapshot;
};

} // namespace bench
