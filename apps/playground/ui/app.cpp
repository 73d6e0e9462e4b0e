#include "playground/ui/app.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <thread>

#include "playground/ui/widgets.h"
#include "stage/export/signatures.h"
#include "stage/files.h"
#include "stage/scene/samples.h"

namespace playground {

using namespace stage;

namespace {

/// Outputs are checked before the window opens, so that an error comes quickly and needs no display.
Outputs checked_outputs(const PlaygroundOptions& options) {
    read_scene_text(scene_or_sample(options.scene));
    Outputs outputs;
    outputs.add(
        {options.screenshot, "--screenshot", [](std::string_view bytes) { return has_png_signature(bytes, 3); }});
    outputs.add({options.stats, "--stats", StatsLog::has_signature, OutputFile::Kind::kLog});
    outputs.check();
    return outputs;
}

} // namespace

PlaygroundApp::PlaygroundApp(const PlaygroundOptions& options, std::atomic<int>& message_count)
    : options_(options),
      outputs_(checked_outputs(options)),
      window_(options.size, !has_hardware_gpu()),
      device_(window_, options.validate, message_count),
      swapchain_(device_),
      gui_(std::in_place, window_, device_, swapchain_),
      is_automatic_(options.quality == "auto"),
      governor_(device_.is_hardware),
      file_actions_(game_, dialogs_, notices_, tune_, [this](const std::filesystem::path& scene) { open(scene); }),
      commands_(list_commands()) {
    open(scene_or_sample(options.scene));
    outputs_.check(); // against the files that the scene names
    outputs_.make_folders();
    if (!options.stats.empty()) stats_.emplace(options.stats);
}

void PlaygroundApp::open(const std::filesystem::path& scene) {
    const bool is_on_gpu = options_.backend == "gpu" || (options_.backend == "auto" && device_.is_hardware);
    const BackendOptions backend_options = {is_on_gpu ? OOZE_BACKEND_GPU : OOZE_BACKEND_CPU, 0,
                                            ooze_vulkan_runner(device_.ooze_runner.get())};
    const Size size = window_.is_minimised() ? Size{16, 9} : window_.pixels();
    game_ = std::make_unique<PlaygroundGame>(scene, backend_options,
                                             is_automatic_ ? governor_.first_guess() : QualityLimits{}, size);
    governor_ = QualityGovernor(device_.is_hardware);
    notices_.set_file_error("");
    const Scene& opened = game_->session.simulation().scene();
    tune_.show({!opened.goos.empty()       ? "goo"
                : !opened.crawlers.empty() ? "crawler"
                : !opened.softs.empty()    ? "soft"
                : !opened.sprites.empty()  ? "sprite"
                                           : "particles"});
    for (const std::string& warning : opened.warnings) notices_.show_message(warning);
}

void PlaygroundApp::run(const std::atomic<bool>& must_stop) {
    using Time = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds kShortestFrame(2); // limits the frame rate when there is no vsync
    if (is_automatic_ && !device_.is_hardware) {
        const std::string message =
            "There is no GPU, so the goo has fewer particles and the picture is smaller. View > Full quality turns "
            "that off.";
        fmt::print("{}\n", message);
        std::fflush(stdout);
        notices_.show_message(message);
    }
    gui_->begin_frame();
    ImGui::GetBackgroundDrawList()->AddText({em(1), em(1)}, IM_COL32_WHITE, "Compiling shaders...");
    Gui::end_frame();
    show(nullptr);

    for (Time::time_point last = Time::now();
         !is_done_ && !must_stop && (options_.frames == 0 || frame_index_ < options_.frames);) {
        std::this_thread::sleep_until(last + kShortestFrame);
        window_.poll(window_.is_minimised() ? 0.2 : 0);
        const Time::time_point now = Time::now();
        const double seconds = std::chrono::duration<double>(now - std::exchange(last, now)).count();
        if (window_.take_close_request() && !dialogs_.is_asking()) {
            if (window_.is_minimised()) glfwRestoreWindow(window_.handle());
            file_actions_.confirm_leaving([this] { is_done_ = true; });
        }
        if (!window_.is_minimised()) run_frame(seconds);
    }
    if (recorder_) toggle_recording();
    if (options_.screenshot.empty() || !render_target_) return;
    Image screenshot;
    do {
        window_.poll(0);
    } while (!swapchain_.show(window_.pixels(), &*render_target_, Gui::draw, &screenshot));
    outputs_.write(options_.screenshot, encode_png(screenshot.pixels, screenshot.size, 3));
}

void PlaygroundApp::run_frame(double seconds) {
    if (gui_->scale() != window_.scale()) gui_.emplace(window_, device_, swapchain_);
    const Size window = window_.pixels();
    gui_->begin_frame();
    // With a frame limit, each frame is one step, so that a screenshot does not depend on the machine's speed.
    handle_input(options_.frames > 0 || frame_index_ == 0 ? OOZE_STEP_SECONDS : seconds);
    draw_panels(seconds);
    Gui::end_frame();

    const Size size = game_->session.quality().picture_for(window);
    if (!render_target_ || render_target_->size() != size) render_target_.emplace(device_, size);
    game_->render_picture(window, render_target_->bytes());
    if (recorder_ && recorder_->wants_picture(seconds)) recorder_->add(game_->read_picture(), size);
    if (screenshot_path_.empty())
        show(&*render_target_);
    else
        notices_.attempt([&] { show(&*render_target_); });

    cost_.note(game_->cost(), seconds);
    if (stats_) stats_->add(frame_index_ + 1, seconds, *game_, window, notices_.error());
    ++frame_index_;
    if (is_automatic_ && options_.frames == 0) adjust_quality();
    window_.set_title(
        fmt::format("{}{} - Ooze", game_->session.file().filename().string(), game_->session.is_saved() ? "" : " *"));
}

void PlaygroundApp::watch_file(double seconds) {
    constexpr double kInterval = 0.2; // seconds
    if ((seconds_since_file_check_ += seconds) < kInterval) return;
    seconds_since_file_check_ = 0;
    try {
        if (!game_->session.reload_if_changed()) return;
        notices_.set_file_error("");
        notices_.show_message("Reloaded " + game_->session.file().filename().string());
    } catch (const std::runtime_error& error) {
        notices_.set_file_error(error.what());
    }
}

void PlaygroundApp::handle_input(double seconds) {
    constexpr double kLookSpeed = 2.5; // radians a second
    controls_.read(dialogs_.is_asking());
    if (!ImGui::IsAnyItemActive()) game_->session.end_gesture();
    for (const MenuCommand& command : commands_) {
        if (controls_.is_pressed(command.shortcut)) {
            notices_.attempt(command.act);
            game_->sync_with_session();
        }
    }
    for (const std::filesystem::path& file : window_.take_dropped_files())
        notices_.attempt([&] { file_actions_.open_or_import(file); });
    watch_file(seconds);
    try {
        if (const std::optional<TableRef> pressed = mouse_.update(*game_)) tune_.show(*pressed);
        if (const glm::dvec2 look = controls_.look(); look != glm::dvec2(0))
            game_->camera().orbit(-kLookSpeed * seconds * look.x, -kLookSpeed * seconds * look.y);
        if (controls_.is_held({.key = GLFW_KEY_BACKSPACE, .button = GLFW_GAMEPAD_BUTTON_LEFT_BUMPER}))
            game_->rewind(seconds);
        else
            game_->advance(dialogs_.is_asking() ? 0 : seconds, controls_.stick());
    } catch (const std::runtime_error& error) {
        // The window stays, so that the scene can still be saved.
        notices_.show_error(error.what());
        game_->clock.is_paused = true;
    }
}

void PlaygroundApp::draw_panels(double seconds) {
    if (shows_gui_) {
        draw_menus();
        if (shows_help_) draw_help(controls_.has_gamepad(), cost_.is_open ? em(22.4f) : 0);
        tune_.draw(*game_, notices_);
        game_->sync_with_session();
        cost_.draw(*game_, notices_, device_.name);
    }
    notices_.draw(seconds);
    if (const std::function<void()> answer = dialogs_.draw()) notices_.attempt(answer);
}

void PlaygroundApp::show(const RenderTarget* picture) {
    Image screenshot;
    if (!swapchain_.show(window_.pixels(), picture, Gui::draw, screenshot_path_.empty() ? nullptr : &screenshot) ||
        screenshot_path_.empty())
        return;
    const std::filesystem::path file = free_path(std::exchange(screenshot_path_, {}));
    write_file(file, encode_png(screenshot.pixels, screenshot.size, 3));
    notices_.show_message("Saved " + absolute(file).string());
}

void PlaygroundApp::adjust_quality() {
    const FrameCost& cost = game_->cost();
    const QualityLimits old = game_->session.quality();
    const QualityLimits quality =
        governor_.watch({cost.goo_step, cost.painting, count_particles(game_->session.simulation().scene()),
                         render_target_->size().pixels(), window_.pixels().pixels()},
                        old);
    if (quality == old) return;
    try {
        game_->session.set_quality(quality);
        game_->sync_with_session();
    } catch (const BadInput&) {
        return; // the scene cannot start with such coarse cells, so it continues unchanged
    }
    if (quality.particles != old.particles || old.pixels == 0)
        notices_.show_message("Lowered to keep up: " + describe_quality());
}

void PlaygroundApp::set_automatic(bool is_automatic) {
    game_->session.set_quality(is_automatic ? governor_.first_guess() : QualityLimits{});
    is_automatic_ = is_automatic;
}

std::string PlaygroundApp::describe_quality() const {
    const Size size = game_->session.quality().picture_for(window_.pixels());
    const double particles = count_particles(game_->session.simulation().scene());
    return fmt::format("{}x{}", size.width, size.height) +
           (particles > 0 ? fmt::format(", {:.0f} particles", particles) : "");
}

void PlaygroundApp::toggle_recording() {
    if (!recorder_) {
        recorder_ = std::make_unique<VideoRecorder>(game_->session.file().stem() += ".webp",
                                                    game_->session.quality().picture_for(window_.pixels()));
        return;
    }
    const std::unique_ptr<VideoRecorder> finished = std::move(recorder_);
    finished->finish();
    notices_.show_message("Saved " + absolute(finished->file()).string());
}

} // namespace playground
