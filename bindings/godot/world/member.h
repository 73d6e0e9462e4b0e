#pragma once

#include "bind/classes.h"
#include "draw/stand_in.h"
#include "world/world_instance.h"

namespace godot {

/// OozeNode3D: a node that has a body in the library's world while it is in the tree and visible.
class Member : public Instance {
public:
    static Class declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    bool lives_in(const WorldInstance& world_instance) const { return world_instance_.get() == &world_instance; }
    /// Makes the body what the node now asks for. A failure is reported once, and leaves it with none.
    void prepare();
    void rebuild() { is_stale_ = true; }
    bool is_built() const { return is_built_; }
    const Aabb& bounds() const { return bounds_; }
    virtual OozeBody body() const { return {}; }
    /// On which areas and rays find it.
    virtual uint32_t layers() const { return (*this)["collision_layer"].as<uint32_t>(); }

    /// After a step.
    virtual void follow_state() = 0;
    virtual void hear(const OozeEvent& event, const Value& other);
    void show_plainly();

protected:
    void changed(const Property& property) override;

    /// It may be torn down again half way.
    virtual void build() = 0;
    virtual void tear_down() = 0;
    /// Changes when something else has that it was built on.
    virtual uint64_t footing() { return 0; }
    /// Takes the changes that need no new body.
    virtual void update() {}
    /// A script or the editor has moved the node.
    virtual void relocate() { rebuild(); }
    virtual void draw_stand_in() = 0;
    virtual void add_warnings(std::vector<std::string>& /*lines*/) {}

    /// Of a body that the library has made of itself.
    void adopt();
    /// For a script's command: throws unless it has a body.
    World& ready_world();
    World& world() const { return world_instance_->world(); }
    WorldInstance& world_instance() const { return *world_instance_; }
    Transform3D placement() const { return self().call("get_global_transform").as<Transform3D>(); }
    /// The node follows its body, except in the editor.
    void move_node(vec3 position, const std::optional<mat3>& rotation = {});
    StandIn& stand_in(StandIn::Finish finish);

    Aabb bounds_;

private:
    void dismantle();
    Value cast_ray(Arguments given);

    std::shared_ptr<WorldInstance> world_instance_;
    bool is_built_ = false, is_stale_ = true;
    uint64_t footing_ = 0;
    Transform3D placed_;
    std::string problem_;
    std::map<StandIn::Finish, StandIn> stand_ins_;
};

/// The signals that `hear` emits unless it is overridden.
void add_contact_signals(Class& type);

} // namespace godot
