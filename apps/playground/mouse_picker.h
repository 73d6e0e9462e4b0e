#pragma once

#include "playground/document.h"
#include "stage/run/camera.h"

namespace playground {

/// What the mouse does in the world: a click pokes slime or sends a crawler, and a drag carries and throws.
class MousePicker {
public:
    using Ray = stage::Camera::Ray;

    /// With `is_local`, a click paints goo, and a drag pulls only the goo near the pointer.
    void press(const stage::Simulation& simulation, const Ray& ray, bool is_local = false);
    /// Returns false if there is nothing to carry.
    bool drag(stage::Simulation& simulation, const stage::Camera& camera, const Ray& ray);
    /// A clicked crawler chases `target_body`, and becomes the crawler that the next click sends.
    void release(stage::Simulation& simulation, const std::string& target_body);
    /// Call before advancing the simulation.
    void update(stage::Simulation& simulation, double seconds);
    /// Call when bodies may have been recreated.
    void forget(stage::Simulation& simulation);
    /// Call after a rewind, which may restore an old grab.
    void release_all(stage::Simulation& simulation);

    bool has_dragged() const { return has_dragged_; }
    bool is_carrying() const { return is_carrying_; }
    /// The scene table of the body last pressed on, if any.
    std::optional<TableRef> pressed_table(const stage::Simulation& simulation) const;

private:
    /// Sprites have no dynamics, so a thrown sprite is moved here.
    struct ThrownSprite {
        OozeSpriteId sprite;
        stage::dvec3 center, velocity;
        double ground; ///< height of the sprite's centre when it lands, m
    };

    void click(stage::Simulation& simulation, const std::string& target_body);
    void paint(stage::Simulation& simulation);
    void pull_prop(stage::Simulation& simulation, double seconds) const;
    /// The index of the pressed body among the scene's bodies of its kind.
    std::optional<size_t> pressed_index(const stage::Simulation& simulation) const;

    OozeHit hit_{};
    bool is_down_ = false, has_dragged_ = false, is_carrying_ = false;
    stage::dvec3 grab_target_{0}, grab_offset_{0}; ///< `grab_offset_`: from the body's position to the held point, m
    std::optional<ThrownSprite> held_sprite_;
    std::vector<ThrownSprite> thrown_sprites_;
    size_t crawler_index_ = 0;
    int hand_ = 0;
    size_t paint_count_ = 0;
};

} // namespace playground
