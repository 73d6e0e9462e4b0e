#pragma once

#include "stage/run/camera.h"

namespace playground {

using stage::dvec3, stage::vec2, stage::vec3;

/// Drives one of a simulation's bodies, as a game's controller would. Speeds suit the body's size.
class PlayerController {
public:
    /// Call after the scene changes. Keeps the driven body if it still exists, or else takes the best candidate.
    void find_body(const stage::Simulation& simulation);
    void take_body(const std::string& name) {
        name_ = name;
        is_moving_ = false;
    }
    void take_next_body(stage::Simulation& simulation);
    /// The driven body's name. Empty if there is nothing to drive.
    const std::string& body() const { return name_; }
    /// The driven body's centre, as it is drawn.
    dvec3 center(const stage::Simulation& simulation) const;
    double radius(const stage::Simulation& simulation) const;

    /// Call once per frame. The stick's x is to the camera's right, and its y away from the camera. The scene's script
    /// stays in control until the stick is first pushed.
    void drive(stage::Simulation& simulation, const stage::Camera& camera, vec2 stick, double seconds);
    /// Call for a new run, in which the scene's script is in control again.
    void reset() {
        has_driven_ = false;
        forget_commands();
    }
    /// Call after a rewind, which restores old commands.
    void forget_commands() {
        is_moving_ = has_driven_;
        merging_.clear();
    }

    /// The actions below throw BadInput if the driven body cannot perform them.
    void jump(stage::Simulation& simulation) const;
    void morph(stage::Simulation& simulation, OozeShape shape) const;
    void split(stage::Simulation& simulation, const stage::Camera& camera) const;
    /// Merges with the pieces that were split off, or else with the nearest other goo.
    void merge(stage::Simulation& simulation);
    void spit(stage::Simulation& simulation) const;

private:
    stage::Simulation::GooPiece goo(const stage::Simulation& simulation) const;
    /// The speed, in m/s, after a fall of half the body's radius.
    double speed_scale(const stage::Simulation& simulation) const { return std::sqrt(9.81 * radius(simulation)); }
    void move(stage::Simulation& simulation, vec3 velocity, double seconds) const;
    void steer_merging_pieces(stage::Simulation& simulation);

    std::string name_;
    bool is_moving_ = false, has_driven_ = false;
    std::vector<OozeGooId> merging_;
};

} // namespace playground
