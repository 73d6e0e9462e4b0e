#include "stage/run/scene_sprites.h"

#include "stage/scene/edits.h"

#include "stage/run/event_commands.h"

namespace stage {

void SceneSprites::apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache) {
    ids_.resize(std::max(ids_.size(), after.sprites.size()));
    std::map<size_t, dvec3> old_centers;
    std::map<const Sheet*, int32_t> sheets;
    const auto is_same = [](const SceneSprite& a, const SceneSprite& b) {
        return a.sheet == b.sheet && a.source.values == b.source.values;
    };
    const auto destroy = [&](size_t i) {
        if (i < after.sprites.size() && keeps_pose(before.sprites[i].source, after.sprites[i].source))
            old_centers[i] = make_vec3(state(i).center);
        check(ooze_sprite_destroy(world_, ids_[i]));
    };
    replace_changed(before.sprites, after.sprites, is_same, destroy, [&](size_t i) {
        const SceneSprite& sprite = after.sprites[i];
        int32_t& sheet = sheets[sprite.sheet.get()];
        const OozeSheetDef files = sprite.sheet->view();
        if (sheet == 0) check(ooze_world_add_sheet(world_, &files, &sheet), sprite.source);
        OozeSpriteDef def = sprite.def;
        def.sheet = sheet;
        def.caustic_texture = asset_cache.add_texture(sprite.caustic_texture, sprite.source);
        if (old_centers.contains(i)) {
            def.position[0] = old_centers[i].x;
            def.position[2] = old_centers[i].z;
        }
        check(ooze_sprite_create(world_, &def, &ids_[i]), sprite.source);
        check(play(ids_[i], sprite.animation), sprite.source, "play");
    });
    ids_.resize(after.sprites.size());
    for (const auto& [sheet, number] : sheets) check(ooze_world_release_sheet(world_, number));
}

OozeResult SceneSprites::play(OozeSpriteId sprite, const SceneAnimation& animation) const {
    return ooze_sprite_play(world_, sprite, animation.keys.data(), animation.keys.size(), int(animation.loops));
}

OozeResult SceneSprites::apply_event(const Event& event, std::vector<std::string>& warnings) const {
    const OozeSpriteId sprite = id(event.body);
    if (event.action == Action::kPlay) return play(sprite, event.animation);
    if (event.action == Action::kFlip)
        return ooze_sprite_set_flip(world_, sprite, int(event.value.x), int(event.value.y));
    if (event.action != Action::kPoke) return send_command(world_, sprite, event);
    int32_t hit = 1;
    const OozeResult result =
        ooze_sprite_poke(world_, sprite, &event.value.x, float(event.details.at("strength").x), &hit);
    if (hit == 0) {
        warnings.push_back(
            event.source.describe(event.key, "warning: this poke missed, since the sprite is clear there"));
    }
    return result;
}

OozeSpriteState SceneSprites::state(size_t sprite) const {
    return fetch<OozeSpriteState>(ooze_sprite_get_state, world_, id(sprite));
}

BodyExtent SceneSprites::extent_of(size_t sprite) const {
    const OozeSpriteState now = state(sprite);
    return {make_vec3(now.min), make_vec3(now.max), make_vec3(now.center)};
}

OozeSpriteWaves SceneSprites::waves(size_t sprite) const {
    return fetch<OozeSpriteWaves>(ooze_sprite_read_waves, world_, id(sprite));
}

OozeSkin SceneSprites::skin(size_t sprite) const { return fetch<OozeSkin>(ooze_sprite_read_skin, world_, id(sprite)); }

} // namespace stage
