#pragma once

#include "playground/additions.h"
#include "playground/clock.h"
#include "playground/hand.h"
#include "playground/player.h"
#include "stage/render/painter.h"

namespace playground {

/// Milliseconds on the wall's clock.
struct FrameCost {
    int steps = 0;
    double simulating = 0, painting = 0;
    double goo_step = 0; ///< of the last of those steps, on the processor that ran it
    /// On their own processors, and only while profiling: those of the last step, and of the picture. A name may
    /// come twice.
    std::vector<std::pair<std::string, double>> step_passes, picture_passes;
};

/// A session as it is played, with no window: its time, its player, its camera and its picture.
class Game {
public:
    /// Throws BadInput.
    Game(const std::filesystem::path& file, const stage::Machine& machine, Quality quality, stage::Size window);

    /// Lets the time of a frame pass.
    void advance(double seconds, vec2 stick);
    void rewind(double seconds);
    /// The picture's size is the window's, lowered by the session's quality. `bytes` is as in PainterOptions.
    void paint(stage::Size window, OozeGpuId bytes = 0);
    std::vector<uint32_t> read_picture() { return painter_->read_image(); }
    const FrameCost& cost() const { return cost_; }

    /// After anything that may have changed the session's scene or its run.
    void catch_up();
    void restart();

    stage::Camera& camera() { return *camera_; }
    /// Back to the scene's own.
    void reset_camera();
    /// With the scene's camera set to what is now in view.
    Document with_this_view() const;
    /// For what is added.
    Spot spot() const;

    Session session;
    Clock clock;
    Player player;
    Hand hand;
    bool follows = false, is_profiling = false;

private:
    stage::Simulation& simulation() const { return session.simulation(); }
    void move_camera(double seconds);
    void note_passes();

    const OozeGpuRunner* runner_;
    double aspect_;
    std::shared_ptr<const stage::Scene> scene_; ///< that it has caught up with
    int run_number_ = 0;
    std::optional<stage::Camera> camera_;
    dvec3 lead_{0}, first_target_{0}; ///< the first is from the player's body to the camera's target
    bool has_driven_ = false;
    bool watches_another_ = false; ///< the scene's camera follows what cannot be driven
    std::unique_ptr<stage::Painter> painter_;
    std::tuple<uint32_t, uint32_t, OozeGpuId> canvas_; ///< the painter's
    double step_ms_ = 0;
    FrameCost cost_;
};

} // namespace playground
