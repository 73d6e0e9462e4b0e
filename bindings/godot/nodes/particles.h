#pragma once

#include "world/member.h"

namespace godot {

/// OozeParticles.
class Particles : public Member {
public:
    static Class declare();

    uint32_t layers() const override { return 0; }
    void follow_state() override;

protected:
    void changed(const Property& property) override;
    void build() override;
    void tear_down() override;
    uint64_t footing() override;
    void update() override;
    void relocate() override;
    void draw_stand_in() override;

private:
    /// Sets the goo or the trail of its parent, if its source is one.
    void find_source(OozeEmitterDef& def) const;
    bool exists() const { return id_.generation != 0; }

    OozeEmitterId id_{};
    vec3 scale_{1};
    int count_ = 0;
    bool must_stop_ = false;
};

} // namespace godot
