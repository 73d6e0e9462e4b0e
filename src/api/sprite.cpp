#include <ooze/ooze.h>

#include "api/arguments.h"

using namespace ooze;
using namespace ooze::api;
using sprite::Actor;

namespace {

template <class Work>
OozeResult with_actor(OozeWorld* world, OozeSpriteId id, const Work& work) {
    return guarded([&] {
        Sprites& sprites = world_of(world).sprites();
        work(sprites[id]);
        sprites.update_tree(id);
    });
}

vec3 color_within(const float* color, const char* name) {
    for (const float value : std::span(&required(color, name), 3)) number_within(value, name, 0, 1e4);
    return load3(color);
}

OozeResult put(OozeWorld* world, OozeSpriteId id, const double position[3], const float orientation[4], bool glides) {
    return with_actor(world, id, [&](Actor& actor) {
        actor.place(vector_within(position, "position", kFar),
                    orientation != nullptr ? turn_of(orientation) : actor.turn(), glides);
    });
}

template <class Channel>
OozeResult make_sheet_maps(const OozeSheetDef* def, Channel* normal_map, Channel* transmittance_map) {
    return guarded([&] {
        const OozeSheetDef sheet = take_def(def, settings_of(OOZE_DEF_SHEET));
        required(normal_map, "normal_map");
        required(transmittance_map, "transmittance_map");
        Threads threads(0);
        sprite::write_maps(sheet, sprite::make_maps(sheet, threads), normal_map, transmittance_map);
    });
}

} // namespace

void ooze_sheet_def_init(OozeSheetDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_SHEET)); }

OozeResult ooze_sheet_make_maps(const OozeSheetDef* def, uint8_t* normal_map, uint8_t* transmittance_map) {
    return make_sheet_maps(def, normal_map, transmittance_map);
}

OozeResult ooze_sheet_make_maps_16(const OozeSheetDef* def, uint16_t* normal_map, uint16_t* transmittance_map) {
    return make_sheet_maps(def, normal_map, transmittance_map);
}

OozeResult ooze_world_add_sheet(OozeWorld* world, const OozeSheetDef* def, int32_t* sheet) {
    return guarded([&] {
        required(sheet, "the place for the sheet") = 0;
        world_of(world).tidy();
        *sheet = world_of(world).sprites().add_sheet(take_def(def, settings_of(OOZE_DEF_SHEET)));
    });
}

OozeResult ooze_world_release_sheet(OozeWorld* world, int32_t sheet) {
    return discard(world, [&](World& own) { own.sprites().release_sheet(sheet); });
}

void ooze_sprite_def_init(OozeSpriteDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_SPRITE)); }

OozeResult ooze_sprite_create(OozeWorld* world, const OozeSpriteDef* def, OozeSpriteId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        const OozeSpriteDef sprite = take_def(def, settings_of(OOZE_DEF_SPRITE));
        number_within(sprite.tint[3], "tint's alpha", 0, 1);
        world_of(world).models().textures.get_held(sprite.caustic_texture);
        *id = world_of(world).sprites().add(sprite);
    });
}

OozeResult ooze_sprite_destroy(OozeWorld* world, OozeSpriteId id) {
    return discard(world, [&](World& own) { own.sprites().remove(id); });
}

OozeResult ooze_sprite_get_state(OozeWorld* world, OozeSpriteId id, OozeSpriteState* state, size_t size) {
    return with_actor(world, id, [&](const Actor& actor) {
        OozeSpriteState made = {.melted = actor.melted_share(),
                                .frame = actor.def.frame,
                                .playing = int(actor.is_playing()),
                                .flip = {actor.def.flip[0], actor.def.flip[1]},
                                .grounded = int(actor.mover.is_grounded()),
                                .rippling = int(actor.slot >= 0)};
        const sprite::Pose pose = actor.pose();
        const vec2 full = actor.frame().full_size;
        Box<double> bounds;
        sprite::for_each_pixel({2, 2}, 0,
                               [&](vec2 corner) { bounds.include(pose.to_world(full * (corner - vec2(0.5f, 0)))); });
        store3(actor.center(), made.center);
        store3(actor.mover.foot(), made.foot);
        store3(bounds.low, made.min);
        store3(bounds.high, made.max);
        store3(actor.mover.velocity(), made.velocity);
        give(made, state, size);
    });
}

OozeResult ooze_sprite_place(OozeWorld* world, OozeSpriteId id, const double position[3], const float orientation[4]) {
    return put(world, id, position, orientation, true);
}

OozeResult ooze_sprite_teleport(OozeWorld* world, OozeSpriteId id, const double position[3]) {
    return put(world, id, position, nullptr, false);
}

OozeResult ooze_sprite_move(OozeWorld* world, OozeSpriteId id, const float velocity[3]) {
    return with_actor(world, id, [&](Actor& actor) { actor.mover.move(vector_within(velocity, "velocity", kFast)); });
}

OozeResult ooze_sprite_jump(OozeWorld* world, OozeSpriteId id, float speed) {
    return with_actor(world, id, [&](Actor& actor) { actor.mover.jump(number_within(speed, "speed", 0, kFast)); });
}

OozeResult ooze_sprite_poke(OozeWorld* world, OozeSpriteId id, const double point[3], float strength, int32_t* hit) {
    return with_actor(world, id, [&](Actor& actor) {
        const bool hits =
            actor.poke(vector_within(point, "point", kFar), float(number_within(strength, "strength", 0, 100)));
        if (hit != nullptr) *hit = int(hits);
    });
}

OozeResult ooze_sprite_play(OozeWorld* world, OozeSpriteId id, const OozeSpriteKey* keys, size_t count, int32_t loops) {
    return with_actor(world, id, [&](Actor& actor) {
        actor.play({count > 0 ? &required(keys, "keys") : nullptr, count}, loops != 0);
    });
}

OozeResult ooze_sprite_set_flip(OozeWorld* world, OozeSpriteId id, int32_t x, int32_t y) {
    return with_actor(world, id, [&](Actor& actor) {
        actor.def.flip[0] = int(x != 0);
        actor.def.flip[1] = int(y != 0);
    });
}

OozeResult ooze_sprite_set_tint(OozeWorld* world, OozeSpriteId id, const float tint[4]) {
    return with_actor(world, id, [&](Actor& actor) {
        const vec3 color = color_within(tint, "tint");
        actor.def.tint[3] = float(number_within(tint[3], "tint's alpha", 0, 1));
        store3(color, actor.def.tint);
    });
}

OozeResult ooze_sprite_flash(OozeWorld* world, OozeSpriteId id, const float color[3], float seconds) {
    return with_actor(world, id, [&](Actor& actor) {
        actor.flash(color_within(color, "color"), float(number_within(seconds, "seconds", 1e-3, 1e6)));
    });
}

OozeResult ooze_sprite_melt(OozeWorld* world, OozeSpriteId id, float seconds) {
    return with_actor(world, id, [&](Actor& actor) { actor.melt(float(number_within(seconds, "seconds", 0, 1e6))); });
}

OozeResult ooze_sprite_read_waves(OozeWorld* world, OozeSpriteId id, OozeSpriteWaves* waves, size_t size) {
    return with_actor(world, id, [&](const Actor& actor) {
        const sprite::Grid<float>& lent = world->waves = world_of(world).sprites().wave_heights(actor);
        give(OozeSpriteWaves{lent.values.data(), uint32_t(lent.size.x), uint32_t(lent.size.y)}, waves, size);
    });
}

OozeResult ooze_sprite_read_skin(OozeWorld* world, OozeSpriteId id, OozeSkin* skin, size_t size) {
    using sprite::kMeshSide;
    return with_actor(world, id, [&](const Actor& actor) {
        const sprite::Pose pose = actor.pose();
        const vec2 full = actor.frame().full_size;
        OozeWorld::Skin& lent = world->skin = {};
        for (const auto& [resting, moved] : world_of(world).sprites().mesh_of(actor)) {
            lent.positions.push_back(pose.to_world(moved));
            lent.normals.emplace_back(pose.normal());
            lent.uvs.emplace_back(resting.x / full.x + 0.5f, 1 - resting.y / full.y);
        }
        sprite::for_each_pixel(ivec2(kMeshSide - 1), 0, [&](ivec2 quad) {
            const uint32_t low = quad.y * kMeshSide + quad.x, high = low + kMeshSide;
            lent.indices.insert(lent.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
        });
        give(lent.view(), skin, size);
    });
}
