#pragma once

#include <optional>

#include "core/archive.h"
#include "goo/character/climber.h"
#include "goo/character/expression.h"
#include "goo/character/goo_commands.h"
#include "goo/character/goo_gait.h"
#include "goo/character/morph.h"
#include "goo/presets.h"

namespace ooze {

/// Holds the host's commands for one body until the steps have carried them out. SI units; see ooze.h for each command.
class GooControls {
public:
    /// A move command that also follows a slope and stretches the mold; see Intent.
    struct Crawl {
        vec3 velocity, stretch, slope;
        float rise;
    };

    /// Creates an empty object for serialize() to load into.
    GooControls() = default;
    /// Throws for a bad curve.
    GooControls(const OozeGooDef& def, const MoldLibrary& molds, const Mold& mold, uint32_t seed);

    /// Controls for the other half of a split: the same shape, handling and pending impulse, but no other commands.
    GooControls twin(uint32_t seed) const;
    /// Blends the pending impulses in a merge, where `other` has `fraction` of the total mass. The mold then returns
    /// slowly, so that a neck can widen first.
    void absorb(const GooControls& other, double fraction);

    void move(dvec3 velocity);
    void crawl(const Crawl& crawl);
    void turn(dvec3 direction);
    void jump(double speed);
    void kick(dvec3 change_of_velocity);
    /// A kick that wakes the body only if the change of velocity exceeds `gentle` (m/s).
    void nudge(dvec3 change_of_velocity, double gentle);
    void poke(dvec3 point, double strength);
    void grab(int hand, dvec3 point);
    void drag(int hand, dvec3 point);
    void release(int hand);
    void set_gravity(std::optional<dvec3> gravity);
    void set_hold(double hold);
    /// `center` is the body's, through which a new plane passes.
    void tune(const GooHandling& handling, const GooGait& gait, dvec3 center);
    /// The body's plane, if it has one, now passes through this point, and a climber has lost its hold.
    void note_teleport(dvec3 point, dvec3 world_gravity) {
        plane_point_ = point;
        climber_ = Climber(up_for(world_gravity));
    }
    /// Throws unless the body has a skinned mold with this many bones.
    void pose(std::span<const float> matrices);
    void look_at(std::optional<dvec3> target) { expression_.look_at(target); }
    void morph(const MoldLibrary& molds, const Mold& target, double seconds);
    int add_socket(const MoldLibrary& molds, vec3 direction);
    /// Removes all sockets, and adds the definition's eyes.
    void replace_sockets(const OozeGooDef& def, const MoldLibrary& molds);
    /// Takes another body's handling and gait, but for `hold`, which a command may have set.
    void retune(const GooControls& other);
    /// See Morph.
    void change_molds(const Morph::MoldMap& map) { morph_.change_molds(map); }
    /// Lets the goo flow freely for `seconds`, so that it regains its shape.
    void melt(double seconds);
    /// Turns the core of molded goo about an axis for a while, which marbles its colours.
    void stir(dvec3 axis);
    void wake();

    /// Call before each step, with the motion that is expected then. Returns whether a foot falls in the step.
    bool prepare(const GooBody& body, const GooMotion& motion, dvec3 world_gravity, const LevelProbe& probe,
                 bool is_asleep);
    GooCommands goo_commands(const GooBody& body, dvec3 world_gravity) const;
    /// Advances the timers. Call once after each step.
    void advance(const GooBody& body, bool has_face);

    dvec3 gravity_or(dvec3 worlds) const { return gravity_.value_or(worlds); }
    dvec3 wanted_velocity() const { return move_; }
    const Morph& shape() const { return morph_; }
    int socket_count() const { return morph_.socket_count(); }
    /// The eyes are a body's first sockets.
    int eye_count() const { return eye_count_; }
    const Expression& expression() const { return expression_; }
    double hold() const { return handling_.hold; }
    void serialize(Archive& archive, MoldLibrary& molds);

private:
    /// The state of grab(), drag() and release().
    struct Hand {
        int state = kHandAway;
        dvec3 grabbed{0}, target{0}; ///< `grabbed` follows the target if the hand holds only the goo near it

        /// The velocity with which `grabbed` follows.
        dvec3 velocity() const { return (target - grabbed) * min(20.0, 30 / max(distance(target, grabbed), 1e-9)); }
        void serialize(Archive& archive) {
            archive("grab_state", state);
            archive("grab_point", grabbed);
            archive("grab_target", target);
        }
    };
    /// Commands that expire by themselves. Each `_seconds` field is the time remaining.
    struct TransientCommands {
        dvec3 kick{0}, poke_point{0}, stir_axis{0};
        double jump = 0, poke_strength = 0, surge = 0;
        double poke_seconds = 0, surge_seconds = 0, melt_seconds = 0, busy_seconds = 0, merge_seconds = 0,
               stir_seconds = 0;
        dvec3 jolt{0}; ///< the change of velocity that starts a ripple
        bool has_turned = false, is_steered = false;
    };

    /// Whether the hand carries the whole body by a spring, rather than holding the goo near it.
    bool carries(int hand) const { return hand == 0 && handling_.hold > 0; }
    /// Records a surge: a gain of `speed` (m/s) due within `delay` seconds, which steps must be planned for before the
    /// host can measure it.
    void expect_surge(double speed, double delay);

    void add_eyes(const OozeGooDef& def, const MoldLibrary& molds);
    vec3 up_for(dvec3 world_gravity) const { return normalize_or(-gravity_or(world_gravity), {0, 1, 0}); }
    /// The requested velocity, along the surface that the body climbs and within its plane.
    dvec3 requested_velocity(vec3 up) const;
    float posed_weight() const;

    GooHandling handling_{};
    Morph morph_;
    std::optional<dvec3> gravity_;
    dvec3 move_{0}, heading_{0, 0, 1};
    Crawl crawl_{};
    std::array<Hand, kGrips> hands_;
    TransientCommands transient_;
    GooGait gait_;
    Climber climber_;
    Expression expression_;
    int eye_count_ = 0;
    dvec3 plane_point_{0};
    vec3 ripple_jolt_{0}; ///< see Intent::jolt
};

} // namespace ooze
