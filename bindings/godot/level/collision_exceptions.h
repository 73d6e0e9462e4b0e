#pragma once

#include <ooze/ooze.h>

#include <map>
#include <set>

#include "bind/variant.h"

namespace godot {

/// Lets a slime pass through one node. The library knows only layers, so such a node is moved to a layer that nothing
/// else is on, and every other slime's mask follows it there.
class CollisionExceptions {
public:
    /// Throws if no layer is free.
    void add(ObjectId slime, ObjectId other);
    void remove(ObjectId slime, ObjectId other);

    /// The library's layers for a node that is on `layers` in Godot.
    uint32_t layers_of(ObjectId node, uint32_t layers);
    /// The library's mask for a slime, or for a query if `slime` is 0.
    uint32_t mask_of(ObjectId slime, uint32_t mask) const;

private:
    struct Excepted {
        uint32_t own_layer = 0, layers = OOZE_ALL_LAYERS; ///< in the library, and in Godot
        std::set<ObjectId> slimes;
    };

    uint32_t free_layer() const;

    std::map<ObjectId, Excepted> excepted_;
    uint32_t used_layers_ = 1;
};

} // namespace godot
