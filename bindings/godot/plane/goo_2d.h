#pragma once

#include "bind/classes.h"
#include "level/area_follower.h"
#include "plane/goo_canvas.h"
#include "plane/plane_world.h"

namespace godot {

/// OozeGoo2D.
class Goo2DNode : public ExtensionInstance, private AreaFollower {
public:
    static ClassInfo declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    OozeGooId goo() const { return id_; }
    PlaneLevel::NearGoo surroundings() const;
    /// Returns whether the goo runs in this tick.
    bool before_step();
    void apply_forces(float seconds);
    /// Shows the goo to Godot's physics, unless the goo is paused or on no layer.
    void update_proxy();
    /// `clock` is null between ticks.
    void follow_state(const StepClock* clock);
    void handle_event(const OozeEvent& event, const Variant& other);
    void before_frame();

protected:
    void changed(const PropertyInfo& property) override;

private:
    static void declare_methods(ClassInfo& type);

    vec3 world_gravity() const override { return plane_world_->gravity(); }
    void send_gravity(const float* gravity) override { plane_world_->world().call(ooze_goo_set_gravity, id_, gravity); }

    bool exists() const { return id_.generation != 0; }
    float radius() const;
    OozeGooDef definition() const;
    void build();
    void tear_down();
    /// Brings the goo up to date with the node. A failure is reported once.
    void prepare();
    /// Calls a library function with the world, the goo's id and then `given`. Throws if the node has no goo.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& world = ready().world();
        world.call(function, id_, given...);
    }
    PlaneWorld& ready();
    Variant split(Arguments given);
    Variant save();
    void load(const Variant& state);
    Variant stored_state();
    void set_stored_state(Arguments given);

    std::shared_ptr<PlaneWorld> plane_world_;
    std::optional<GooCanvas> canvas_;
    OozeGooId id_{};
    OozeGooState state_{};
    SteppedPose pose_;
    vec2 last_position_{0};
    Variant pending_state_;
    std::string error_text_;
    float sent_radius_ = 0; ///< pixels
    int sent_shape_ = 0;
    bool is_stale_ = true, is_paused_ = false, is_freed_ = false, needs_drawing_ = true;
};

} // namespace godot
