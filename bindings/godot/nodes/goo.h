#pragma once

#include "nodes/trail.h"

namespace godot {

/// OozeGoo.
class Goo : public Member {
public:
    static Class declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_GOO : OOZE_BODY_NONE, {.goo = id_}}; }
    void follow_state() override;
    void hear(const OozeEvent& event, const Value& other) override;

    /// Zero while it has no body.
    OozeGooId goo() const { return is_built() ? id_ : OozeGooId{}; }
    const Trail& trail() const { return trail_; }

protected:
    void changed(const Property& property) override;
    void build() override;
    void tear_down() override;
    void update() override;
    void relocate() override;
    void draw_stand_in() override;
    void add_warnings(std::vector<std::string>& lines) override;

private:
    static void declare_commands(Class& type);
    static void declare_state(Class& type);

    /// Calls the library with its world, its id and then these.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        World& ready = ready_world();
        ready.call(function, id_, given...);
    }
    const OozeGooState& state() {
        ready_world();
        return state_;
    }
    OozeGooDef definition() const;
    OozeColliderId collider_of(const Value& node);
    Value split(Arguments given);
    void merge(Arguments given);
    void place_sockets();

    OozeGooId id_{};
    OozeGooState state_{};
    Trail trail_;
    std::vector<std::pair<vec3, int32_t>> sockets_; ///< by direction, since the library takes none back
    bool needs_tuning_ = false, needs_layers_ = false, needs_hold_ = false, is_shown_asleep_ = false;
};

/// OozeSocket.
class Socket : public Instance {
public:
    static Class declare();
    std::vector<std::string> warnings() override;
    void notify(int what) override;

protected:
    void changed(const Property& property) override;

private:
    void refresh_parent() const;
};

} // namespace godot
