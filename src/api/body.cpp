#include <bit>

#include "api/handlers.h"

namespace ooze::api {
namespace {

/// Throws unless the body exists.
OozeWorld::UserData& user_data_of(OozeWorld& world, const OozeBody& body) {
    switch (body.kind) {
        case OOZE_BODY_COLLIDER: world->colliders().index_of(body.as.collider); break;
        case OOZE_BODY_GOO: world->goos().index_of(body.as.goo); break;
        case OOZE_BODY_SOFT: world->softs().index_of(body.as.soft); break;
        case OOZE_BODY_CRAWLER: world->crawlers()[body.as.crawler]; break;
        case OOZE_BODY_SPRITE: world->sprites()[body.as.sprite]; break;
        default:
            throw Error(OOZE_BAD_ARGUMENT, "the body's kind must be one OozeBodyKind other than OOZE_BODY_NONE",
                        "body");
    }
    const auto [index, generation] = std::bit_cast<OozeGooId>(body.as);
    Vector<OozeWorld::UserData>& slots = world.user_data[std::countr_zero(uint32_t(body.kind))];
    slots.resize(std::max(slots.size(), size_t(index) + 1));
    if (slots[index].generation != generation) slots[index] = {generation, nullptr};
    return slots[index];
}

Error not_slime() { return {OOZE_BAD_ARGUMENT, "the body must be a goo, a soft body or a crawler", "body"}; }

void pause_soft(World& world, int index, bool is_paused) {
    soft::SoftBody& body = world.softs().solver()[index];
    if (body.is_paused() == is_paused) return;
    if (is_paused)
        body.paused_layers = std::exchange(body.layers, {0, 0});
    else
        body.layers = *std::exchange(body.paused_layers, {});
    world.note_soft_jump(index);
}

} // namespace

void body_set_paused(OozeWorld& world, OozeBody body, bool paused) {
    switch (body.kind) {
        case OOZE_BODY_GOO: return world->goos().set_paused(world->goos().index_of(body.as.goo), paused);
        case OOZE_BODY_SOFT: return pause_soft(*world, world->softs().index_of(body.as.soft), paused);
        case OOZE_BODY_CRAWLER: world->crawlers()[body.as.crawler].is_paused = paused; return;
        default: throw not_slime();
    }
}

void body_set_draw_layers(OozeWorld& world, OozeBody body, uint32_t picture, uint32_t shadow) {
    const DrawLayers layers = {picture, shadow};
    switch (body.kind) {
        case OOZE_BODY_GOO: world->goos()[world->goos().index_of(body.as.goo)].draw_layers = layers; return;
        case OOZE_BODY_SOFT: world->softs().draw_layers(world->softs().index_of(body.as.soft)) = layers; return;
        case OOZE_BODY_CRAWLER: world->crawlers()[body.as.crawler].draw_layers = layers; return;
        default: throw not_slime();
    }
}

void body_set_user_data(OozeWorld& world, OozeBody body, void* user_data) {
    user_data_of(world, body).pointer = user_data;
}

void* body_get_user_data(OozeWorld& world, OozeBody body) { return user_data_of(world, body).pointer; }

} // namespace ooze::api
