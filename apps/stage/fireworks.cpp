#include "stage/fireworks.h"

#include <fmt/core.h>

#include <algorithm>

namespace stage {

Fireworks::Fireworks(const Scene& scene, OozeWorld* world, Wardrobe& wardrobe, const std::vector<OozeGooId>& goos,
                     const Hunt& hunt)
    : world_(world) {
    for (const SceneEmitter& emitter : scene.emitters) {
        OozeEmitterDef def = emitter.def;
        const char* key = ooze_setting(OOZE_DEF_EMITTER, 0)->choices[def.source];
        const auto refuse = [&](const char* kind) {
            emitter.source.refuse(key, fmt::format(R"({} is "{}" but must name {})", key, emitter.maker, kind));
        };
        if (def.source == OOZE_FROM_TRAIL) {
            if (!hunt.trails().contains(emitter.maker)) refuse("a crawler or a goo that leaves a trail");
            def.trail = hunt.trails().at(emitter.maker);
        } else if (def.source > OOZE_FROM_GRID) {
            const auto goo = std::ranges::find(scene.goos, emitter.maker, &SceneGoo::name);
            if (goo == scene.goos.end()) refuse("a [[goo]]");
            def.goo = goos[goo - scene.goos.begin()];
        }
        def.gradient = emitter.gradient.data(), def.key_count = emitter.gradient.size();
        def.texture = wardrobe.add_texture(emitter.texture, emitter.source);
        if (emitter.model) def.model = wardrobe.number_of(*emitter.model, emitter.source);
        check(ooze_emitter_create(world, &def, &ids_.emplace_back()), emitter.source);
    }
}

OozeResult Fireworks::carry_out(const Event& event) const {
    if (event.action == Action::kStop) return ooze_emitter_stop(world_, id(event.body));
    return ooze_emitter_place(world_, id(event.body), &event.vector.x, nullptr);
}

OozeEmitterState Fireworks::state(size_t emitter) const {
    OozeEmitterState state;
    check(ooze_emitter_get_state(world_, id(emitter), &state, sizeof state));
    return state;
}

Extent Fireworks::extent_of(size_t emitter) const {
    const OozeEmitterState now = state(emitter);
    return {make_vec3(now.min), make_vec3(now.max), (make_vec3(now.min) + make_vec3(now.max)) / 2.0};
}

std::span<const OozeMote> Fireworks::motes(size_t emitter) const {
    const OozeMote* motes = nullptr;
    size_t count = 0;
    check(ooze_emitter_read(world_, id(emitter), &motes, &count));
    return {motes, count};
}

} // namespace stage
