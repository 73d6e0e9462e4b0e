// The commands, and the bar that offers them.
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "playground/ui/app.h"
#include "playground/ui/widgets.h"
#include "stage/scene/samples.h"

namespace playground {

std::vector<MenuCommand> PlaygroundApp::list_commands() {
    const auto toggle = [](const char* label, int key, bool& flag) {
        return MenuCommand{"View", label, {key}, [&flag] { flag = !flag; }, [&flag] { return flag; }};
    };
    const auto with_body = [this](auto act) {
        return [this, act] { (game_->player.*act)(game_->session.simulation()); };
    };
    const auto drop = [this](Toy toy) {
        return [this, toy] { game_->session.edit(with_toy(game_->session.document(), toy, game_->spot())); };
    };
    const auto pad = [](int key, int button) { return Shortcut{.key = key, .button = button}; };
    std::vector<MenuCommand> commands = {
        {"File", "Open or bring in...", {GLFW_KEY_O, true}, [this] { file_actions_.ask_for_file(); }},
        {"File", "Save", {GLFW_KEY_S, true}, [this] { file_actions_.save(); }},
        {"File", "Save as...", {GLFW_KEY_S, true, true}, [this] { file_actions_.save_as(); }},
        {"File", "Screenshot", {GLFW_KEY_F12}, [this] { screenshot_path_ = game_->session.file().stem() += ".png"; }},
        {"File", "Record", {GLFW_KEY_F9}, [this] { toggle_recording(); }, [this] { return recorder_ != nullptr; }},
        {"File", "Quit", {GLFW_KEY_Q, true}, [this] { file_actions_.confirm_leaving([this] { is_done_ = true; }); }},

        {"Edit", "Undo", {GLFW_KEY_Z, true}, [this] { game_->session.undo(); }},
        {"Edit", "Redo", {GLFW_KEY_Y, true}, [this] { game_->session.redo(); }},
        {"", "Redo, in no menu", {GLFW_KEY_Z, true, true}, [this] { game_->session.redo(); }},
        {"Edit", "Find a key", {GLFW_KEY_F, true}, [this] { tune_.find(); }},
        {"Edit", "Drop a crate", {GLFW_KEY_C}, drop(Toy::kCrate)},
        {"Edit", "Drop a jelly cube", {GLFW_KEY_J}, drop(Toy::kJelly)},
        {"Edit", "Add a tap of honey", {GLFW_KEY_G}, drop(Toy::kTap)},

        {"Slime", "Jump", pad(GLFW_KEY_SPACE, GLFW_GAMEPAD_BUTTON_A), with_body(&PlayerController::jump)},
        {"Slime", "Split", pad(GLFW_KEY_Q, GLFW_GAMEPAD_BUTTON_X),
         [this] { game_->player.split(game_->session.simulation(), game_->camera()); }},
        {"Slime", "Merge", pad(GLFW_KEY_E, GLFW_GAMEPAD_BUTTON_Y), with_body(&PlayerController::merge)},
        {"Slime", "Spit", pad(GLFW_KEY_F, GLFW_GAMEPAD_BUTTON_B), with_body(&PlayerController::spit)},
        {"Slime",
         "Drive the next body",
         {GLFW_KEY_TAB},
         [this] {
             game_->player.take_next_body(game_->session.simulation());
             notices_.show_message(game_->player.body().empty() ? "There is nothing to drive"
                                                                : "Driving " + game_->player.body());
         }},

        {"Time", "Pause", pad(GLFW_KEY_P, GLFW_GAMEPAD_BUTTON_START), [this] { game_->clock.is_paused ^= true; },
         [this] { return game_->clock.is_paused; }},
        {"Time", "One step", {GLFW_KEY_PERIOD}, [this] { game_->clock.take_one_step(); }},
        {"Time",
         "Slow motion",
         {GLFW_KEY_T},
         [this] { game_->clock.speed = game_->clock.speed > 0.1 ? game_->clock.speed / 4 : 1; },
         [this] { return game_->clock.speed < 1; }},
        {"Time", "Rewind (or hold Backspace)", {}, [this] { game_->rewind(0.5); }},
        {"Time", "Restart", pad(GLFW_KEY_R, GLFW_GAMEPAD_BUTTON_BACK), [this] { game_->restart(); }},

        toggle("Keys", GLFW_KEY_F1, shows_help_),
        toggle("Tune", GLFW_KEY_F2, tune_.is_open),
        toggle("Cost and debug views", GLFW_KEY_F3, cost_.is_open),
        {"View",
         "Hide all of the controls",
         {GLFW_KEY_H},
         [this] {
             if (!(shows_gui_ ^= true)) notices_.show_message("H brings the controls back");
         }},
        {"View",
         "Follow what is driven",
         {GLFW_KEY_V},
         [this] { game_->follows ^= true; },
         [this] { return game_->follows; }},
        {"View", "The scene's own camera", {GLFW_KEY_0}, [this] { game_->reset_camera(); }},
        {"View", "Full quality", {}, [this] { set_automatic(!is_automatic_); }, [this] { return !is_automatic_; }}};

    constexpr int kButtons[] = {GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER, GLFW_GAMEPAD_BUTTON_DPAD_UP,
                                GLFW_GAMEPAD_BUTTON_DPAD_RIGHT, GLFW_GAMEPAD_BUTTON_DPAD_DOWN,
                                GLFW_GAMEPAD_BUTTON_DPAD_LEFT};
    for (int shape = 0; shape < int(std::size(kButtons)); ++shape) {
        commands.push_back({"Slime", fmt::format("Become a {}", stage::section("goo").key("shape").choices[shape]),
                            pad(GLFW_KEY_1 + shape, kButtons[shape]),
                            [this, shape] { game_->player.morph(game_->session.simulation(), OozeShape(shape)); }});
    }
    for (const auto& [menu, folder] : {std::pair("Samples", ""), {"Gallery", "gallery"}}) {
        for (const std::string& name : stage::sample_names(folder)) {
            const std::filesystem::path file = stage::samples_folder() / folder / (name + ".toml");
            commands.push_back({menu,
                                name,
                                {},
                                [this, file] { file_actions_.open_or_import(file); },
                                [this, file] { return game_->session.file() == file; }});
        }
    }
    return commands;
}

void PlaygroundApp::draw_menus() {
    if (!ImGui::BeginMainMenuBar()) return;
    const MenuCommand* chosen = nullptr;
    for (const char* menu : {"File", "Samples", "Gallery", "Edit", "Slime", "Time", "View"}) {
        if (ImGui::BeginMenu(menu)) {
            chosen = draw_menu_items(commands_, menu);
            ImGui::EndMenu();
        }
    }
    ImGui::Separator();
    ImGui::MenuItem("Tune", nullptr, &tune_.is_open);
    ImGui::MenuItem("Cost", nullptr, &cost_.is_open);

    const TickClock& clock = game_->clock;
    if (clock.is_paused) text("paused", kAccent);
    if (clock.speed < 1) text(fmt::format("1/{:.0f} speed", 1 / clock.speed), kAccent);
    if (recorder_) text(fmt::format("recording {:.0f} s", recorder_->seconds()), kErrorColor);
    const std::string status =
        (game_->session.quality() == QualityLimits{} ? "" : "lowered to " + describe_quality() + "    ") +
        fmt::format("{:.0f} fps", cost_.frames_per_second());
    const float left = ImGui::GetWindowWidth() - ImGui::CalcTextSize(status.c_str()).x - em(1);
    if (left > ImGui::GetCursorPosX()) {
        ImGui::SetCursorPosX(left);
        dim_text(status);
    }
    ImGui::EndMainMenuBar();
    if (chosen != nullptr) {
        notices_.attempt(chosen->act);
        game_->sync_with_session();
    }
}

} // namespace playground
