#pragma once

#include "playground/options.h"
#include "playground/recorder.h"
#include "playground/ui/commands.h"
#include "playground/ui/cost_panel.h"
#include "playground/ui/file_actions.h"
#include "playground/ui/gui.h"
#include "playground/ui/mouse.h"
#include "playground/ui/stats_log.h"
#include "playground/ui/tune_panel.h"
#include "stage/export/outputs.h"

namespace playground {

/// The playground's window, and the order of its frame.
class App {
public:
    /// Throws BadInput for a scene that cannot start. `messages` is as for Device.
    App(const Options& options, std::atomic<int>& messages);

    /// Until the user quits, the frames are done, or `must_stop` is set.
    void run(const std::atomic<bool>& must_stop);

private:
    /// These two are in menus.cpp.
    std::vector<Command> list_commands();
    void draw_menus();

    void open(const std::filesystem::path& scene);
    void take_frame(double seconds);
    void watch_file(double seconds);
    void take_input(double seconds);
    void draw_panels(double seconds);
    void show(const Canvas* picture);
    void govern();
    void set_automatic(bool is_automatic);
    std::string describe_quality() const;
    void toggle_recording();

    Options options_;
    stage::Outputs outputs_;
    Window window_;
    Device device_;
    Screen screen_;
    std::optional<Gui> gui_;
    std::optional<Canvas> canvas_;
    bool is_automatic_;
    Governor governor_;
    std::unique_ptr<Game> game_;

    Notices notices_;
    Dialogs dialogs_;
    TunePanel tune_;
    FileActions desk_;
    CostPanel cost_;
    Controls controls_;
    Mouse mouse_;
    std::vector<Command> commands_;
    std::unique_ptr<Recorder> recorder_;
    std::optional<StatsLog> stats_;
    std::filesystem::path photo_; ///< to take of this frame; it gets a number if the name is taken
    int frame_ = 0;
    double since_file_check_ = 0;
    bool shows_help_ = true, shows_gui_ = true, is_done_ = false;
};

} // namespace playground
