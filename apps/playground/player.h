#pragma once

#include "stage/run/camera.h"

namespace playground {

using stage::dvec3, stage::vec2, stage::vec3;

/// Drives one of a simulation's bodies, as a game's controller would. Speeds suit the body's size.
class Player {
public:
    /// Once the scene has changed: keeps its body if that is still there, and else takes the likeliest.
    void find_body(const stage::Simulation& simulation);
    void take_body(const std::string& name) {
        name_ = name;
        is_moving_ = false;
    }
    void take_next_body(stage::Simulation& simulation);
    /// Empty if there is nothing to drive.
    const std::string& body() const { return name_; }
    /// Where a picture shows its body.
    dvec3 center(const stage::Simulation& simulation) const;
    double radius(const stage::Simulation& simulation) const;

    /// Once a frame. The stick is to the camera's right, and away from it. Until it is first pushed, a script has the
    /// say.
    void drive(stage::Simulation& simulation, const stage::Camera& camera, vec2 stick, double seconds);
    /// For a new run, in which a script has the say again.
    void start_afresh() {
        has_driven_ = false;
        forget_commands();
    }
    /// After a rewind, which brings back old commands.
    void forget_commands() {
        is_moving_ = has_driven_;
        joining_.clear();
    }

    /// These throw BadInput if the body cannot do that.
    void jump(stage::Simulation& simulation) const;
    void morph(stage::Simulation& simulation, OozeShape shape) const;
    void split(stage::Simulation& simulation, const stage::Camera& camera) const;
    /// Calls back what was split off, or else the nearest other goo.
    void merge(stage::Simulation& simulation);
    void spit(stage::Simulation& simulation) const;

private:
    stage::Simulation::Piece goo(const stage::Simulation& simulation) const;
    /// That of a fall from half of its radius.
    double pace(const stage::Simulation& simulation) const { return std::sqrt(9.81 * radius(simulation)); }
    void move(stage::Simulation& simulation, vec3 velocity, double seconds) const;
    void gather(stage::Simulation& simulation);

    std::string name_;
    bool is_moving_ = false, has_driven_ = false;
    std::vector<OozeGooId> joining_;
};

} // namespace playground
