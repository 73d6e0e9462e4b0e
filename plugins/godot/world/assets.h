#pragma once

#include <map>

#include "device/world.h"

namespace godot {

/// Gives each of Godot's meshes and textures to a world once, and again if it changes. Null gives 0.
class Assets {
public:
    explicit Assets(World& world) : world_(world) {}

    int32_t texture(const Value& texture);
    int32_t model(const Value& mesh);
    /// To morph to.
    int32_t shape(const Value& mesh);

private:
    struct Entry {
        int32_t number = 0;
        std::optional<Connection> watch;
    };
    using Entries = std::map<ObjectId, Entry>;

    static int32_t find(Entries& entries, const Value& resource, const std::function<void(int32_t*)>& add);
    OozeModelPart part_of(const Value& material);

    World& world_;
    Entries textures_, models_, shapes_;
};

} // namespace godot
