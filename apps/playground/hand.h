#pragma once

#include "playground/document.h"
#include "stage/run/camera.h"

namespace playground {

/// What the mouse does in the world: a click pokes slime or sends a crawler, and a drag carries and throws.
class Hand {
public:
    using Ray = stage::Camera::Ray;

    void press(const stage::Simulation& simulation, const Ray& ray);
    /// Returns false if there is nothing to carry.
    bool drag(stage::Simulation& simulation, const stage::Camera& camera, const Ray& ray);
    /// A crawler that is clicked goes after `quarry`, and is the one that the next click sends.
    void release(stage::Simulation& simulation, const std::string& quarry);
    /// Before time passes.
    void update(stage::Simulation& simulation, double seconds);
    /// Once bodies may have been made anew.
    void forget(stage::Simulation& simulation);
    /// After a rewind, which may bring back a grip.
    void let_go_of_all(stage::Simulation& simulation);

    bool has_dragged() const { return has_dragged_; }
    bool is_carrying() const { return is_carrying_; }
    /// The table of what was last pressed on, if it has one.
    std::optional<Place> pressed_table(const stage::Simulation& simulation) const;

private:
    /// A sprite has no weight of its own, so the hand flies it.
    struct InFlightStep {
        OozeSpriteId sprite;
        stage::dvec3 center, velocity;
        double ground; ///< the height of its centre when it lands
    };

    void click(stage::Simulation& simulation, const std::string& quarry);
    void pull_prop(stage::Simulation& simulation, double seconds) const;
    /// That of the body that was pressed on, among those of its kind.
    std::optional<size_t> number(const stage::Simulation& simulation) const;

    OozeHit hit_{};
    bool is_down_ = false, has_dragged_ = false, is_carrying_ = false;
    stage::dvec3 target_{0}, grip_{0}; ///< the second is from the body's own place to where it is held
    std::optional<InFlightStep> held_sprite_;
    std::vector<InFlightStep> flights_;
    size_t crawler_ = 0;
};

} // namespace playground
