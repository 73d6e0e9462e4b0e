#pragma once

#include "world/member.h"

namespace godot {

/// OozeSoftBody.
class SoftBody : public Member {
public:
    static Class declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_SOFT : OOZE_BODY_NONE, {.soft = id_}}; }
    void follow_state() override;

protected:
    void changed(const Property& property) override;
    void build() override;
    void tear_down() override;
    void update() override;
    void draw_stand_in() override;

private:
    static void declare_methods(Class& type);

    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        World& ready = ready_world();
        ready.call(function, id_, given...);
    }
    const OozeSoftState& state() {
        ready_world();
        return state_;
    }

    OozeSoftId id_{};
    OozeSoftState state_{};
    std::optional<vec3> to_origin_; ///< from its centre, in its own frame
    float size_ = 0;                ///< m
    bool needs_layers_ = false;
};

} // namespace godot
