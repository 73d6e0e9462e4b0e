#pragma once

#include <map>

#include "device/shared_world.h"

namespace godot {

/// Adds each of Godot's meshes and textures to a world once, and again if it changes. A null resource gives number 0.
class GodotAssets {
public:
    explicit GodotAssets(SharedWorld& world) : world_(world) {}

    int32_t texture(const Variant& texture);
    int32_t model(const Variant& mesh);
    /// The number of a mesh as a morph target.
    int32_t shape(const Variant& mesh);
    /// Releases the assets whose resources Godot has freed.
    void release_freed();

private:
    struct Entry {
        int32_t number = 0;
        bool has_changed = false;
        std::optional<SignalConnection> watch;
    };
    struct Entries {
        OozeResult (*release)(OozeWorld*, int32_t);
        std::map<ObjectId, Entry> by_resource{};
    };

    void release(const Entries& entries, Entry& entry);
    int32_t find(Entries& entries, const Variant& resource, const std::function<void(int32_t*)>& add);
    OozeModelPart part_of(const Variant& material);

    SharedWorld& world_;
    Entries textures_{ooze_world_release_texture};
    Entries models_{ooze_world_release_model};
    Entries shapes_{ooze_world_release_shape};
};

} // namespace godot
