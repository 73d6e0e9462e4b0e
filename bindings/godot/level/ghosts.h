#pragma once

#include <map>

#include "bind/value.h"

namespace godot {

/// A kinematic cylinder for each slime in Godot's physics, so that areas and rays find it. Bodies are told to pass
/// through, since they meet the slime itself.
class Ghosts {
public:
    explicit Ghosts(Rid space) : space_(space) {}

    void add_body(const Value& node);
    void remove_body(ObjectId node);

    void place(ObjectId slime, const Aabb& bounds, uint32_t layers);
    void remove(ObjectId slime) { ghosts_.erase(slime); }

private:
    struct Ghost {
        Owned shape, body;
        Aabb bounds;
        vec2 size{0}; ///< radius and height
        uint32_t layers = 0;
    };

    Rid space_;
    std::map<ObjectId, Rid> bodies_;
    std::map<ObjectId, Ghost> ghosts_;
};

} // namespace godot
