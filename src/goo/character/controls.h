#pragma once

#include <optional>

#include "core/archive.h"
#include "core/random.h"
#include "goo/character/morph.h"
#include "goo/character/orders.h"
#include "goo/presets.h"

namespace ooze {

/// What a host has asked of one body, until the steps have carried it out. SI units; see ooze.h for each command.
class Controls {
public:
    /// A move with more to it; see Intent.
    struct Crawl {
        vec3 velocity, stretch, slope;
        float rise;
    };

    static constexpr int kEyes = 2; ///< the first sockets of a body that has eyes

    /// To be loaded.
    Controls() = default;
    Controls(const Handling& handling, const Molds& molds, const Mold& mold, uint32_t seed);

    /// For the other half of a split: the same shape and habits, and its share of an impulse, but no course.
    Controls twin(uint32_t seed) const;
    /// For a merge in which the other body is this share of the mass.
    void absorb(const Controls& other, double share);

    void move(dvec3 velocity);
    void crawl(const Crawl& crawl);
    void turn(dvec3 direction);
    void jump(double speed);
    void kick(dvec3 change_of_velocity);
    /// A kick that wakes it only if it is faster than `gentle`.
    void nudge(dvec3 change_of_velocity, double gentle);
    void poke(dvec3 point, double strength);
    void grab(dvec3 point);
    void drag(dvec3 point);
    void release();
    void set_gravity(std::optional<dvec3> gravity);
    void set_hold(double hold);
    /// Expects the eyes that it has.
    void set_handling(const Handling& handling) { handling_ = handling; }
    void morph(const Molds& molds, const Mold& target, double seconds);
    int add_socket(const Molds& molds, vec3 direction);
    /// Lets the goo flow freely for a moment, to find its shape again.
    void melt(double seconds);
    void wake();

    Orders orders(const GooBody& body, dvec3 world_gravity) const;
    /// After each step.
    void advance();

    dvec3 gravity_or(dvec3 worlds) const { return gravity_.value_or(worlds); }
    const Morph& shape() const { return morph_; }
    int socket_count() const { return morph_.socket_count(); }
    bool has_eyes() const { return handling_.eyes; }
    /// 0 with the eyes open, 1 with them shut.
    float blink() const;
    double hold() const { return handling_.hold; }
    void serialize(Archive& archive, Molds& molds);

private:
    struct Hand {
        int state = kHandAway;
        dvec3 grabbed{0}, target{0};
    };
    /// What wears off by itself. Seconds are those that are left.
    struct Passing {
        dvec3 kick{0}, poke_point{0};
        double jump = 0, poke_strength = 0, surge = 0;
        double poke_seconds = 0, surge_seconds = 0, melt_seconds = 0, busy_seconds = 0;
        bool has_turned = false;
    };

    void expect_surge(double speed, double delay);

    Handling handling_{};
    Morph morph_;
    std::optional<dvec3> gravity_;
    dvec3 move_{0}, heading_{0, 0, 1};
    Crawl crawl_{};
    Hand hand_;
    Passing passing_;
    Random random_{0};
    double until_blink_ = 0;
};

} // namespace ooze
