#include "level/collision_exceptions.h"

#include <bit>

namespace godot {

uint32_t CollisionExceptions::free_layer() const {
    uint32_t taken = used_layers_;
    for (const auto& [node, excepted] : excepted_) taken |= excepted.own_layer;
    if (~taken == 0) throw GodotError("each node that slime has an exception with needs an unused collision layer");
    return std::bit_floor(~taken);
}

void CollisionExceptions::add(ObjectId slime, ObjectId other) {
    std::erase_if(excepted_, [](const auto& entry) { return Variant::object(entry.first).is_null(); });
    if (!excepted_.contains(other)) excepted_[other].own_layer = free_layer();
    excepted_[other].slimes.insert(slime);
}

void CollisionExceptions::remove(ObjectId slime, ObjectId other) {
    const auto found = excepted_.find(other);
    if (found == excepted_.end()) return;
    found->second.slimes.erase(slime);
    if (found->second.slimes.empty()) excepted_.erase(found);
}

uint32_t CollisionExceptions::layers_of(ObjectId node, uint32_t layers) {
    used_layers_ |= layers;
    for (auto& [other, excepted] : excepted_) {
        if ((excepted.own_layer & layers) != 0) guarded([this, &own = excepted.own_layer] { own = free_layer(); });
    }
    const auto found = excepted_.find(node);
    if (found == excepted_.end()) return layers;
    found->second.layers = layers;
    return layers != 0 ? found->second.own_layer : 0;
}

uint32_t CollisionExceptions::mask_of(ObjectId slime, uint32_t mask) const {
    uint32_t result = mask;
    for (const auto& [node, excepted] : excepted_) {
        result &= ~excepted.own_layer;
        if ((mask & excepted.layers) != 0 && !excepted.slimes.contains(slime)) result |= excepted.own_layer;
    }
    return result;
}

} // namespace godot
