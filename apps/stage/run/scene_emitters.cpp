#include "stage/run/scene_emitters.h"

#include <fmt/format.h>

#include "stage/handles.h"
#include "stage/scene/edits.h"

#include "stage/run/event_commands.h"

namespace stage {

void SceneEmitters::apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache,
                                const std::vector<OozeGooId>& goos, const SceneCrawlers& crawlers) {
    ids_.resize(std::max(ids_.size(), after.emitters.size()));
    const auto is_same = [&](const SceneEmitter& a, const SceneEmitter& b) {
        if (a.model != b.model || a.source.values != b.source.values) return false;
        if (b.def.source != OOZE_FROM_TRAIL) return true;
        const auto now = crawlers.trails().find(b.source_body);
        return now != crawlers.trails().end() && is_same_id(now->second, trails_.at(a.source_body));
    };
    const auto destroy = [&](size_t i) { check(ooze_emitter_destroy(world_, ids_[i])); };
    replace_changed(before.emitters, after.emitters, is_same, destroy, [&](size_t i) {
        const SceneEmitter& emitter = after.emitters[i];
        OozeEmitterDef def = emitter.def;
        const char* key = ooze_setting(OOZE_DEF_EMITTER, 0)->choices[def.source];
        const auto refuse = [&](const char* kind) {
            emitter.source.refuse(key, fmt::format(R"({} is "{}" but must name {})", key, emitter.source_body, kind));
        };
        if (def.source == OOZE_FROM_TRAIL) {
            if (!crawlers.trails().contains(emitter.source_body)) refuse("a crawler or a goo that leaves a trail");
            def.trail = crawlers.trails().at(emitter.source_body);
        } else if (def.source > OOZE_FROM_GRID) {
            const auto goo = std::ranges::find(after.goos, emitter.source_body, &SceneGoo::name);
            if (goo == after.goos.end()) refuse("a [[goo]]");
            def.goo = goos[goo - after.goos.begin()];
        }
        def.gradient = emitter.gradient.data();
        def.key_count = emitter.gradient.size();
        def.texture = asset_cache.add_texture(emitter.texture, emitter.source);
        if (emitter.model) def.model = asset_cache.add_model(emitter.model, emitter.source);
        check(ooze_emitter_create(world_, &def, &ids_[i]), emitter.source);
    });
    ids_.resize(after.emitters.size());
    trails_ = crawlers.trails();
}

OozeResult SceneEmitters::apply_event(const Event& event) const { return send_command(world_, id(event.body), event); }

OozeEmitterState SceneEmitters::state(size_t emitter) const {
    return fetch<OozeEmitterState>(ooze_emitter_get_state, world_, id(emitter));
}

BodyExtent SceneEmitters::extent_of(size_t emitter) const {
    const OozeEmitterState now = state(emitter);
    return {make_vec3(now.min), make_vec3(now.max), (make_vec3(now.min) + make_vec3(now.max)) / 2.0};
}

std::span<const OozeMote> SceneEmitters::motes(size_t emitter) const {
    const OozeMote* motes = nullptr;
    size_t count = 0;
    check(ooze_emitter_read(world_, id(emitter), &motes, &count));
    return {motes, count};
}

} // namespace stage
