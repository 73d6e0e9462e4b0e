#pragma once

#include <map>

#include "draw/painter.h"

namespace godot {

/// Has Godot draw a world, and tells the painter of the scene's lights and sky. For the main thread.
class Display {
public:
    Display(Runner& runner, const std::shared_ptr<World>& world, Value world_3d);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    void add(const Value& node);
    void remove(ObjectId node) {
        lights_.erase(node);
        viewers_.erase(node);
    }
    /// Before each frame. `viewport` is one that shows the slime; with no slime nothing is drawn.
    void update(std::span<const Aabb> slimes, const Value& viewport, double seconds);

private:
    /// Runs the effect after those of every compositor in use, or stops. The resources stay as the user made them.
    void join_compositors(bool is_on);
    void update_sun_view(Lighting& lighting, std::span<const Aabb> slimes, vec3 eye, const Value& viewport);

    Runner& runner_;
    Value world_3d_;
    std::shared_ptr<Painter> painter_;
    Value effect_;
    Owned compositor_; ///< for a scene with none
    std::map<ObjectId, Value> lights_;
    std::map<ObjectId, Value> viewers_; ///< cameras and WorldEnvironments, which may have compositors
    Sky sky_;
    std::optional<SunView> sun_view_;
};

} // namespace godot
