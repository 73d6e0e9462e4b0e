#include "api/arguments.h"
#include "api/handlers.h"

namespace ooze::api {
namespace {

using sprite::SpriteBody;

/// Calls change(the sprite), and then updates the sprite's bounds for queries.
template <class Change>
void change_sprite(OozeWorld& world, OozeSpriteId id, const Change& change) {
    change(world->sprites()[id]);
    world->sprites().update_tree(id);
}

} // namespace

OozeSpriteId sprite_create(OozeWorld& world, const OozeSpriteDef& def) {
    number_within(def.tint[3], "tint's alpha", 0, 1);
    world->models().textures.get_held(def.caustic_texture);
    return world->sprites().add(def);
}

void sprite_destroy(OozeWorld& world, OozeSpriteId id) {
    world->sprites().remove(id);
    world->note_discard();
}

OozeSpriteState sprite_get_state(OozeWorld& world, OozeSpriteId id) {
    const SpriteBody& body = world->sprites()[id];
    OozeSpriteState state = {.melted = body.melted_fraction(),
                             .frame = body.def.frame,
                             .playing = int(body.is_playing()),
                             .flip = {body.def.flip[0], body.def.flip[1]},
                             .grounded = int(body.mover.is_grounded()),
                             .rippling = int(body.slot >= 0)};
    const sprite::SpritePose pose = body.pose();
    const vec2 full_size = body.frame().full_size;
    Box<double> bounds;
    sprite::for_each_pixel({2, 2}, 0,
                           [&](vec2 corner) { bounds.include(pose.to_world(full_size * (corner - vec2(0.5f, 0)))); });
    store3(body.center(), state.center);
    store3(body.mover.foot(), state.foot);
    store3(bounds.low, state.min);
    store3(bounds.high, state.max);
    store3(body.mover.velocity(), state.velocity);
    return state;
}

void sprite_place(OozeWorld& world, OozeSpriteId id, dvec3 position, const std::optional<glm::dquat>& orientation) {
    change_sprite(world, id, [&](SpriteBody& body) { body.place(position, orientation.value_or(body.turn()), true); });
}

void sprite_teleport(OozeWorld& world, OozeSpriteId id, dvec3 position) {
    change_sprite(world, id, [&](SpriteBody& body) { body.place(position, body.turn(), false); });
}

void sprite_move(OozeWorld& world, OozeSpriteId id, dvec3 velocity) { world->sprites()[id].mover.move(velocity); }
void sprite_jump(OozeWorld& world, OozeSpriteId id, float speed) { world->sprites()[id].mover.jump(speed); }

int32_t sprite_poke(OozeWorld& world, OozeSpriteId id, dvec3 point, float strength) {
    bool hits = false;
    change_sprite(world, id, [&](SpriteBody& body) { hits = body.poke(point, strength); });
    return int32_t(hits);
}

void sprite_play(OozeWorld& world, OozeSpriteId id, const OozeSpriteKey* keys, size_t count, bool loops) {
    change_sprite(world, id, [&](SpriteBody& body) {
        body.play({count > 0 ? non_null(keys, "keys") : nullptr, count}, loops);
    });
}

void sprite_set_flip(OozeWorld& world, OozeSpriteId id, bool x, bool y) {
    change_sprite(world, id, [&](SpriteBody& body) {
        body.def.flip[0] = int(x);
        body.def.flip[1] = int(y);
    });
}

void sprite_set_tint(OozeWorld& world, OozeSpriteId id, dvec4 tint) {
    SpriteBody& body = world->sprites()[id];
    body.def.tint[3] = float(number_within(tint.a, "tint's alpha", 0, 1));
    store3(tint, body.def.tint);
}

void sprite_flash(OozeWorld& world, OozeSpriteId id, dvec3 color, float seconds) {
    world->sprites()[id].flash(color, seconds);
}

void sprite_melt(OozeWorld& world, OozeSpriteId id, float seconds) {
    change_sprite(world, id, [&](SpriteBody& body) { body.melt(seconds); });
}

OozeSpriteWaves sprite_read_waves(OozeWorld& world, OozeSpriteId id) {
    world.waves = world->sprites().wave_heights(world->sprites()[id]);
    return {world.waves.values.data(), uint32_t(world.waves.size.x), uint32_t(world.waves.size.y)};
}

OozeSkin sprite_read_skin(OozeWorld& world, OozeSpriteId id) {
    using sprite::kMeshSide;
    const SpriteBody& body = world->sprites()[id];
    const sprite::SpritePose pose = body.pose();
    const vec2 full_size = body.frame().full_size;
    OozeWorld::Skin& lent = world.skin = {};
    for (const auto& [resting, moved] : world->sprites().mesh_of(body)) {
        lent.positions.push_back(pose.to_world(moved));
        lent.normals.emplace_back(pose.normal());
        lent.uvs.emplace_back(resting.x / full_size.x + 0.5f, 1 - resting.y / full_size.y);
    }
    sprite::for_each_pixel(ivec2(kMeshSide - 1), 0, [&](ivec2 quad) {
        const uint32_t low = quad.y * kMeshSide + quad.x;
        const uint32_t high = low + kMeshSide;
        lent.indices.insert(lent.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
    });
    return lent.view();
}

} // namespace ooze::api
