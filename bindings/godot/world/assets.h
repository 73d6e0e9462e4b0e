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
    /// Releases those that Godot has freed.
    void release_freed();

private:
    struct Entry {
        int32_t number = 0;
        bool has_changed = false;
        std::optional<Connection> watch;
    };
    struct Entries {
        OozeResult (*release)(OozeWorld*, int32_t);
        std::map<ObjectId, Entry> by_resource{};
    };

    void release(const Entries& entries, Entry& entry);
    int32_t find(Entries& entries, const Value& resource, const std::function<void(int32_t*)>& add);
    OozeModelPart part_of(const Value& material);

    World& world_;
    Entries textures_{ooze_world_release_texture};
    Entries models_{ooze_world_release_model};
    Entries shapes_{ooze_world_release_shape};
};

} // namespace godot
