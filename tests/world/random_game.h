#pragma once

#include <string>

#include "stage/handles.h"
#include "support/random.h"

namespace test {

/// A closed room of random size with every feature of goo in it, and a player who gives commands at random.
class RandomGame {
public:
    RandomGame(uint32_t seed, OozeBackend backend);

    void give_command();
    /// Ends every command that does work.
    void end_commands();
    /// Advances by an uneven frame time, and returns it in seconds.
    double play_frame();

    OozeWorld* world() const { return world_.get(); }
    std::vector<OozeGooId> goos() const;
    const std::vector<OozeSoftId>& soft_bodies() const { return soft_bodies_; }
    /// The radius of the largest goo at the start, in metres.
    double radius() const { return radius_; }
    /// The speed of a fall through radius().
    double speed() const { return std::sqrt(2 * kGravity * radius_); }
    /// The room reaches this far from the Y axis, and as high.
    double half_width() const { return 6 * radius_; }
    /// The kilograms of goo that were created, poured and grown.
    double mass_given() const { return kDensity * volume_given_; }
    bool has_drain() const { return has_drain_; }
    /// The settings and commands so far.
    const std::string& log() const { return log_; }

    static constexpr double kGravity = 9.81, kDensity = 1000;

private:
    void add_room();
    void add_goo(double radius, glm::dvec3 position);
    void add_tap();
    void add_other_bodies();
    void pose_molds();
    /// A point in the room that is well clear of its walls and obstacles.
    glm::dvec3 clear_point();

    Random random_;
    double radius_, volume_given_ = 0, pour_rate_ = 0, pose_seconds_ = 0;
    bool has_drain_ = false, is_pouring_ = false, is_posing_ = true;
    stage::WorldHandle world_;
    std::vector<OozeGooId> goos_, skinned_;
    std::vector<OozeSoftId> soft_bodies_;
    OozeTapId tap_{};
    std::string log_;
};

} // namespace test
