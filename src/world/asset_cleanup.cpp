#include "world/asset_cleanup.h"

#include "world/world.h"

namespace ooze {

void free_unused_assets(World& world, Cleanup cleanup) {
    Models& models = world.models();
    world.goos().free_unused_molds(cleanup);
    world.sprites().free_unused_sheets(cleanup);
    world.softs().free_unused_soft_assets(cleanup);

    world.softs().mark_models();
    for (const CrawlerBody& crawler_body : world.crawlers().all()) {
        if (!crawler_body.steers_goo()) models.mark_used(crawler_body.def.model);
    }
    for (const auto& entry : world.emitters().all()) {
        const OozeEmitterDef& def = entry->emitter.def;
        if (def.draw == OOZE_DRAW_MODEL) models.mark_used(def.model);
        models.textures.mark_used(def.texture);
    }
    for (const sprite::SpriteBody& actor : world.sprites().all()) models.textures.mark_used(actor.def.caustic_texture);

    Vector<Texture*> copies = models.free_unused(cleanup);
    world.trails().list_textures(copies);
    models.textures.free_unused(copies, cleanup);
}

} // namespace ooze
