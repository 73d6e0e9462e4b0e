#pragma once

#include "playground/additions.h"
#include "playground/clock.h"
#include "playground/mouse_picker.h"
#include "playground/player.h"
#include "stage/render/scene_renderer.h"

namespace playground {

/// The cost of one frame, in wall-clock milliseconds.
struct FrameCost {
    int steps = 0;
    double simulating = 0;
    double painting = 0; ///< rendering the picture
    double goo_step = 0; ///< the last goo step, on the processor that ran it
    /// Times of the passes of the last step and of the picture, each on its own processor. Filled only while profiling.
    /// A name may occur twice.
    std::vector<std::pair<std::string, double>> step_passes, picture_passes;
};

/// A playable session without a window: clock, player, camera and picture.
class PlaygroundGame {
public:
    /// Throws BadInput.
    PlaygroundGame(const std::filesystem::path& file, const stage::BackendOptions& backend_options,
                   QualityLimits quality, stage::Size window);

    /// Simulates one frame's worth of time.
    void advance(double seconds, vec2 stick);
    void rewind(double seconds);
    /// The picture's size is the window's, lowered by the session's quality. `bytes` is as in SceneRendererOptions.
    void render_picture(stage::Size window, OozeGpuId bytes = 0);
    std::vector<uint32_t> read_picture() { return scene_renderer_->read_image(); }
    const FrameCost& cost() const { return cost_; }

    /// Call after anything that may have changed the session's scene or run.
    void sync_with_session();
    void restart();

    stage::Camera& camera() { return *camera_; }
    /// Returns to the camera that the scene defines.
    void reset_camera();
    /// The document with its camera set to the current view.
    SceneDocument with_this_view() const;
    /// Where new bodies are added.
    SpawnSpot spot() const;

    EditSession session;
    TickClock clock;
    PlayerController player;
    MousePicker picker;
    bool follows = false; ///< the camera follows the driven body
    bool is_profiling = false;
    double max_simulating_ms = 40; ///< in one frame; on a slower machine, the game slows down

private:
    stage::Simulation& simulation() const { return session.simulation(); }
    void move_camera(double seconds);
    void record_passes();

    const OozeGpuRunner* runner_;
    double aspect_;
    std::shared_ptr<const stage::Scene> scene_; ///< the scene at the last sync_with_session()
    int run_number_ = 0;
    std::optional<stage::Camera> camera_;
    dvec3 follow_offset_{0}, first_target_{0}; ///< `follow_offset_`: from the driven body to the camera's target
    bool has_driven_ = false;
    bool follows_other_body_ = false; ///< the scene's camera follows a body that cannot be driven
    std::unique_ptr<stage::SceneRenderer> scene_renderer_;
    std::tuple<uint32_t, uint32_t, OozeGpuId> canvas_; ///< width, height and buffer that `scene_renderer_` was made for
    double step_ms_ = 0;
    FrameCost cost_;
};

} // namespace playground
