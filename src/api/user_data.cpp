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

} // namespace

void body_set_user_data(OozeWorld& world, OozeBody body, void* user_data) {
    user_data_of(world, body).pointer = user_data;
}

void* body_get_user_data(OozeWorld& world, OozeBody body) { return user_data_of(world, body).pointer; }

} // namespace ooze::api
