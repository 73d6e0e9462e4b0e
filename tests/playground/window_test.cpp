// `ooze play` under an X server, with real key and mouse events.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "stage/import/image.h"
#include "support/desktop.h"
#include "support/machine.h"

namespace {

using namespace test;
using Json = nlohmann::json;
using testing::HasSubstr, testing::Not;

class Window : public testing::Test {
protected:
    void start(std::vector<std::string> words) {
        words.insert(words.begin(), {ooze_program(), "play", "--stats", "stats.jsonl"});
        if (validates()) words.emplace_back("--validate");
        program_.emplace(desktop_.command(words), folder_ / "log");
    }

    static Json last_line(const std::string& text) {
        const size_t end = text.rfind('\n');
        if (end == std::string::npos) return {};
        const size_t start = text.rfind('\n', end - 1) + 1;
        return Json::parse(text.substr(start, end - start));
    }

    /// Returns the first new frame in which it holds. The limit is only there to end a test that has failed.
    Json wait_for(const char* what, const std::function<bool(const Json& frame)>& holds) {
        for (int turn = 0; turn < 9000; ++turn, std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
            const std::string text = read_file(folder_ / "stats.jsonl");
            for (size_t end = 0; (end = text.find('\n', seen_)) != std::string::npos;) {
                frame_ = Json::parse(text.substr(seen_, end - seen_));
                seen_ = end + 1;
                if (holds(frame_)) return frame_;
            }
            if (!program_->is_running()) break;
        }
        throw std::runtime_error(std::string("never seen: ") + what + "\n" + frame_.dump() + "\n" +
                                 read_file(folder_ / "log"));
    }

    /// Until all that was sent has been dealt out.
    void wait_frames(int count) {
        const int first = last_line(read_file(folder_ / "stats.jsonl"))["frame"];
        wait_for("more frames", [&](const Json& frame) { return frame["frame"] >= first + count; });
    }

    Json wait_for_rest() {
        return wait_for("rest", [before = frame_](const Json& frame) mutable {
            const Json old = std::exchange(before, frame);
            return frame["step"] > old["step"] && frame["driven"] == old["driven"];
        });
    }

    static double of(const Json& frame, const char* point, int axis) { return frame["driven"][point][axis]; }

    TempFolder folder_;
    Desktop desktop_{folder_ / ""};
    std::optional<Process> program_;
    Json frame_;
    size_t seen_ = 0;
};

TEST_F(Window, is_played_tuned_saved_and_resized_with_keys_and_the_mouse) {
    // So few particles that no machine lowers them.
    const std::string scene =
        "# Mine\n[world]\ncell_size = 0.075\n[camera]\nfollow = 'hero'\nposition = [0, 0.8, 2]\n[[goo]]\nname = "
        "'hero'\nposition = [0, 0.2, 0]\n";
    folder_.write("my scene.toml", scene);
    start({"my scene.toml", "--size", "640x400"});
    wait_for("a frame", [](const Json&) { return true; });
    desktop_.send("mousemove 320 200 search --name Ooze windowfocus");

    desktop_.send("keydown d");
    wait_for("driving to the right", [](const Json& frame) { return of(frame, "center", 0) > 0.5; });
    desktop_.send("keyup d key space");
    wait_for("a jump", [](const Json& frame) { return of(frame, "min", 1) > 0.2; });
    const Json blob = wait_for_rest();
    EXPECT_NEAR(of(blob, "center", 2), 0, 0.15);

    desktop_.send("click 1");
    wait_for("a poke",
             [&](const Json& frame) { return std::abs(of(frame, "center", 2) - of(blob, "center", 2)) > 0.002; });
    desktop_.send("key 3");
    wait_for("a donut", [&](const Json& frame) {
        const auto width = [](const Json& any) { return of(any, "max", 0) - of(any, "min", 0); };
        return width(frame) > 1.2 * width(blob);
    });
    desktop_.send("key p");
    const int paused_at = wait_for("a pause", [](const Json& frame) { return frame["paused"]; })["step"];
    desktop_.send("keydown BackSpace");
    wait_for("a rewind", [&](const Json& frame) { return frame["step"] < paused_at - 10; });
    desktop_.send("keyup BackSpace");

    // The slider is then the panel's only row.
    desktop_.send("key ctrl+f");
    wait_frames(5);
    desktop_.send("type viscosity");
    wait_frames(3);
    desktop_.send("search --name Ooze mousemove --window %1 510 117 mousedown 1 mousemove_relative -- -70 0 mouseup 1");
    desktop_.send("key ctrl+s");
    wait_for("an edit", [](const Json& frame) { return !frame["saved"]; });
    wait_for("a save", [](const Json& frame) { return frame["saved"]; });
    const std::string saved = read_file(folder_ / "my scene.toml");
    ASSERT_THAT(saved, testing::StartsWith(scene + "viscosity = "));
    EXPECT_LT(std::stod(saved.substr(saved.rfind('=') + 1)), 300) << "the preset's is over 1000";

    desktop_.send("key r period period period period period period period period");
    const Json stepped = wait_for("eight steps from the start", [](const Json& frame) { return frame["step"] == 8; });
    ASSERT_EQ(Process(desktop_.command({ooze_program(), "run", "my scene.toml", "--frames", "8", "--out", "out"}),
                      folder_ / "run")
                  .wait(),
              0);
    EXPECT_EQ(last_line(read_file(folder_ / "out/stats.jsonl"))["bodies"]["hero"]["max"], stepped["driven"]["max"]);

    folder_.write("my scene.toml", saved + "viscocity = 3\n");
    EXPECT_THAT(
        wait_for("an error", [](const Json& frame) { return frame["error"] != ""; })["error"].get<std::string>(),
        HasSubstr("my scene.toml:11: unknown key"));
    folder_.write("my scene.toml", saved + "[[goo]]\nname = 'friend'\nposition = [1, 0.2, 0]\n");
    wait_for("a reload", [](const Json& frame) { return frame["goos"] == 2 && frame["error"] == ""; });

    desktop_.send("key F9 search --name Ooze windowunmap --sync windowmap --sync windowfocus windowsize 500 330");
    wait_for("a new size", [](const Json& frame) { return frame["window"] == Json{500, 330}; });
    desktop_.send("key F12 ctrl+q");
    EXPECT_EQ(program_->wait(), 0);
    EXPECT_THAT(read_file(folder_ / "log"), Not(HasSubstr("validation")));
    EXPECT_EQ(read_file(folder_ / "log").find("no GPU") != std::string::npos, frame_["picture"] != frame_["window"]);
    EXPECT_EQ(stage::read_image(folder_ / "my scene.png").size, (stage::Size{500, 330}));
    EXPECT_THAT(read_file(folder_ / "my scene.webp"), HasSubstr("WEBP"));
}

TEST_F(Window, opens_on_a_teal_slime_in_the_middle) {
    start({"--frames", "3", "--screenshot", "shots/first.png", "--size", "900x600"});
    ASSERT_EQ(program_->wait(), 0) << read_file(folder_ / "log");
    const stage::Image shot = stage::read_image(folder_ / "shots/first.png");
    ASSERT_EQ(shot.size, (stage::Size{900, 600}));
    const uint8_t* belly = &shot.pixels[size_t{4} * (345 * 900 + 410)];
    EXPECT_GT(belly[1], belly[0] + 40);
    EXPECT_EQ(last_line(read_file(folder_ / "stats.jsonl"))["step"], 3);
}

TEST(NoWindow, with_no_display_it_says_so_and_points_to_ooze_run) {
    const TempFolder folder;
    EXPECT_EQ(Process({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", ooze_program(), "play"}, folder / "log").wait(),
              1);
    EXPECT_THAT(read_file(folder / "log"), AllOf(HasSubstr("there is no display"), HasSubstr("`ooze run`")));
    EXPECT_EQ(Process({ooze_program(), "play", "missing.toml"}, folder / "log").wait(), 2);
    EXPECT_THAT(read_file(folder / "log"), testing::StartsWith("missing.toml:1: cannot read the scene"));
}

} // namespace
