#pragma once

#include "plane/plane_level.h"
#include "plane/rectangle_proxies.h"
#include "sprite/canvas.h"
#include "world/step_clock.h"

namespace godot {

class Goo2DNode;

/// The library's world for the 2D goo of one World2D. It runs on the CPU, and lives while it has goo.
class PlaneWorld : public std::enable_shared_from_this<PlaneWorld> {
public:
    static std::shared_ptr<PlaneWorld> of(const Variant& node);
    /// Public only for std::make_shared; call of() instead.
    PlaneWorld(const Variant& world_2d, const Variant& tree);

    SharedWorld& world() { return world_; }
    PlaneLevel& level() { return level_; }
    QueryProxies& proxies() { return proxies_; }
    vec3 gravity() const { return load3(def_.gravity); }
    const PlaneUnits& units() const { return units_; }
    const SpriteCanvas::Shaders& shaders() const { return shaders_; }

    std::vector<ObjectId> nodes;

private:
    /// Scripts may add and free nodes during the loop.
    void for_each_node(const std::function<void(Goo2DNode&)>& work);
    Variant node_of(const OozeBody& body) const;
    void tick();

    PlaneUnits units_;
    OozeWorldDef def_;
    SharedWorld world_;
    PlaneLevel level_;
    RectangleProxies proxies_;
    StepClock clock_;
    SpriteCanvas::Shaders shaders_ = SpriteCanvas::make_shaders("#define MESH\n");
    SignalConnection ticks_, frames_, additions_, removals_;
};

} // namespace godot
