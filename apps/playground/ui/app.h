#pragma once

#include "playground/options.h"
#include "playground/ui/commands.h"
#include "playground/ui/cost_panel.h"
#include "playground/ui/file_actions.h"
#include "playground/ui/gui.h"
#include "playground/ui/mouse.h"
#include "playground/ui/stats_log.h"
#include "playground/ui/tune_panel.h"
#include "playground/video_recorder.h"
#include "stage/export/outputs.h"

namespace playground {

/// The playground's window and main loop.
class PlaygroundApp {
public:
    /// Throws BadInput for a scene that cannot start. `message_count` counts Vulkan's validation messages.
    PlaygroundApp(const PlaygroundOptions& options, std::atomic<int>& message_count);

    /// Runs until the user quits, the frame limit is reached, or `must_stop` is set.
    void run(const std::atomic<bool>& must_stop);

private:
    /// list_commands() and draw_menus() are in menus.cpp.
    std::vector<MenuCommand> list_commands();
    void draw_menus();

    void open(const std::filesystem::path& scene);
    void run_frame(double seconds);
    void watch_file(double seconds);
    void handle_input(double seconds);
    void draw_panels(double seconds);
    void show(const RenderTarget* picture);
    void adjust_quality();
    void set_automatic(bool is_automatic);
    std::string describe_quality() const;
    void toggle_recording();

    PlaygroundOptions options_;
    stage::Outputs outputs_;
    AppWindow window_;
    WindowDevice device_;
    Swapchain swapchain_;
    std::optional<Gui> gui_;
    std::optional<RenderTarget> render_target_;
    bool is_automatic_;
    QualityGovernor governor_;
    std::unique_ptr<PlaygroundGame> game_;

    Notices notices_;
    Dialogs dialogs_;
    TunePanel tune_;
    FileActions file_actions_;
    CostPanel cost_;
    InputState controls_;
    MouseController mouse_;
    std::vector<MenuCommand> commands_;
    std::unique_ptr<VideoRecorder> recorder_;
    std::optional<StatsLog> stats_;
    std::filesystem::path screenshot_path_; ///< where to save this frame; numbered if the name is taken
    int frame_index_ = 0;
    double seconds_since_file_check_ = 0;
    bool shows_help_ = true, shows_gui_ = true, is_done_ = false;
};

} // namespace playground
