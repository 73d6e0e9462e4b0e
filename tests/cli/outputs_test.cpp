// No command overwrites a file of the user's, and a folder holds the files of one run.
#include <map>

#include "cli/program.h"
#include "stage/export/outputs.h"
#include "stage/export/signatures.h"
#include "stage/files.h"
#include "support/art.h"

namespace {

using namespace test;
namespace fs = std::filesystem;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

constexpr const char* kScene = "world = {cell_size = 0.1}\n[[goo]]\nname = 'hero'\nposition = [0, 1, 0]\n";
constexpr const char* kNotOwn = "is not an earlier output";
constexpr const char* kInput = "one of this command's inputs";
constexpr const char* kEdited = "changed since Ooze wrote it";

class OutputFiles : public ProgramTest {
protected:
    OutputFiles() {
        folder_.write("scene.toml", kScene);
        save_art(folder_, "art.png", draw_art({16, 16}, disc(0.9f, 16)));
    }

    int run(int frames, const std::string& options = "") {
        return ooze(fmt::format("run scene.toml --out out --frames {} {}", frames, options), kNoVulkan);
    }

    /// Every path in the folder with its bytes, but for what the program printed.
    std::map<fs::path, std::string> contents() const {
        std::map<fs::path, std::string> all;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_ / ""))
            all[entry.path()] = stage::peek_bytes(entry.path());
        all.erase(folder_ / "stdout");
        all.erase(folder_ / "stderr");
        return all;
    }

    void expect_refusal(const std::string& arguments, const char* reason) {
        const auto before = contents();
        EXPECT_EQ(ooze(arguments, fmt::format("env -u DISPLAY -u WAYLAND_DISPLAY {}", kNoVulkan)), 2) << arguments;
        EXPECT_THAT(file("stderr"), HasSubstr(reason)) << arguments;
        EXPECT_TRUE(contents() == before) << arguments;
    }

    std::vector<int> stats_frames() const {
        std::vector<int> frames;
        for (const nlohmann::json& line : stats()) frames.push_back(line["frame"]);
        return frames;
    }

    std::set<std::string> exports() const {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "out"))
            names.insert(entry.path().filename().string());
        names.erase("stats.jsonl");
        names.erase(stage::OutputManifest::kFileName);
        return names;
    }

    void append(const std::string& name, const std::string& text) const { folder_.write(name, file(name) + text); }

    const std::string run_ = "run scene.toml --out out --frames 2 ";
};

TEST_F(OutputFiles, that_name_an_input_by_any_path_are_refused) {
    ASSERT_EQ(run(1, "--gltf baked.glb --export mesh"), 0);
    append("scene.toml",
           "[[collider]]\nmesh = 'baked.glb'\n[[collider]]\nmesh = 'out/hero.mesh.00001.obj'\n[[sprite]]\nname = "
           "'flat'\nimage = 'art.png'\n");
    fs::create_symlink("scene.toml", folder_ / "symbolic.glb");
    fs::create_hard_link(folder_ / "scene.toml", folder_ / "hard");
    fs::create_directory_symlink(".", folder_ / "here");
    for (const char* option :
         {"--save scene.toml", "--save ./out/../scene.toml", "--save unmade/../here/scene.toml", "--gltf symbolic.glb",
          "--save hard", "--gltf baked.glb", "--save art.png", "--export mesh"})
        expect_refusal(run_ + option, kInput);

    ASSERT_EQ(run(1), 0);
    EXPECT_THAT(exports(), ElementsAre("hero.mesh.00001.obj")) << "an input is no stale export";
    fs::remove(folder_ / "out/stats.jsonl");
    fs::create_symlink("../scene.toml", folder_ / "out/stats.jsonl");
    expect_refusal(run_, kInput);
}

TEST_F(OutputFiles, that_name_each_other_are_refused) {
    fs::create_symlink("a.glb", folder_ / "dangling");
    for (const char* options : {"--save a.glb --gltf ./a.glb", "--save dangling --gltf a.glb", "--save out/stats.jsonl",
                                "--save out", "--save out/hero.mesh.00002.obj --export mesh"})
        expect_refusal(run_ + options, "both need");
    expect_refusal(run_ + "--save out/.ooze-outputs", "another file name");
}

TEST_F(OutputFiles, that_name_any_other_file_of_the_users_are_refused) {
    fs::create_directory(folder_ / "out");
    for (const auto& [name, arguments] :
         std::map<std::string, std::string>{{"model.glb", run_ + "--gltf model.glb"},
                                            {"other.toml", run_ + "--save other.toml"},
                                            {"out/stats.jsonl", run_},
                                            {"out/hero.mesh.00002.obj", run_ + "--export mesh"},
                                            {"out/.ooze-outputs", run_ + "--export mesh"},
                                            {"out/normal.png", "sprite maps art.png --out out"},
                                            {"out/sheet.json", "sprite bake scene.toml --frames 1 --out out"}}) {
        folder_.write(name, "{\"mine\":1}\n");
        expect_refusal(arguments, name.c_str());
        fs::remove(folder_ / name);
    }
}

TEST_F(OutputFiles, of_the_playground_are_checked_before_it_needs_a_display) {
    if (!exists(fs::path(ooze_program()).replace_filename("ooze-play"))) GTEST_SKIP() << "the playground is not built";
    folder_.write("notes.txt", "mine");
    expect_refusal("play scene.toml --stats scene.toml", kInput);
    expect_refusal("play scene.toml --stats notes.txt", kNotOwn);
    expect_refusal("play scene.toml --screenshot art.png", kNotOwn);
    expect_refusal("play scene.toml --screenshot a.png --stats a.png", "both need");
}

TEST_F(OutputFiles, are_replaced_by_the_same_command_until_they_are_edited) {
    for (const auto& [arguments, name] : std::map<std::string, std::string>{
             {run_ + "--gltf a.glb --save a.ooze", "a.glb"},
             {run_ + "--export mesh,particles", "out/hero.mesh.00002.obj"},
             {"sprite maps art.png --out maps", "maps/normal.png"},
             {"sprite bake scene.toml --frames 2 --size 16x16 --out baked", "baked/sheet.json"}}) {
        ASSERT_EQ(ooze(arguments, kNoVulkan), 0) << arguments;
        ASSERT_EQ(ooze(arguments, kNoVulkan), 0) << file("stderr");
        // Signatures stand in for a manifest that is lost, or that version 0.1 never wrote.
        ASSERT_TRUE(fs::remove((folder_ / name).replace_filename(stage::OutputManifest::kFileName)));
        ASSERT_EQ(ooze(arguments, kNoVulkan), 0) << file("stderr");
        EXPECT_THAT(file("stderr"), IsEmpty());

        const std::string written = file(name);
        std::string edited = written;
        ++edited[edited.size() - 20];
        folder_.write(name, edited);
        expect_refusal(arguments, kEdited);
        folder_.write(name, written);
        fs::permissions(folder_ / name, fs::perms::owner_read);
        expect_refusal(arguments, "read-only");
        fs::remove(folder_ / name);
    }
}

TEST_F(OutputFiles, leave_a_part_file_alone_and_go_through_a_link_or_into_an_empty_file) {
    folder_.write("a.ooze.part", "mine");
    folder_.write("empty.glb", "");
    fs::create_symlink("a.ooze", folder_ / "latest");
    ASSERT_EQ(run(1, "--save latest --gltf empty.glb"), 0) << file("stderr");
    EXPECT_EQ(file("a.ooze.part"), "mine");
    EXPECT_TRUE(is_symlink(folder_ / "latest") && file("a.ooze").starts_with("OOZESNAP"));
    EXPECT_TRUE(file("empty.glb").starts_with("glTF"));
}

TEST_F(OutputFiles, sprite_maps_keeps_a_painted_map_in_its_place_and_never_replaces_its_image) {
    ASSERT_EQ(ooze("sprite maps art.png --out ."), 0);
    save_art(folder_, "normal.png", draw_art({16, 16}, [](vec2 at) { return vec4(0.5f + 0.2f * at, 1, 1); }));
    const std::string painted = file("normal.png"), made = file("transmittance.png");
    expect_refusal("sprite maps art.png --out .", kEdited);
    expect_refusal("sprite maps normal.png --out .", kInput);
    ASSERT_EQ(ooze("sprite maps art.png --normal-map normal.png --out ."), 0) << file("stderr");
    EXPECT_TRUE(file("normal.png") == painted && file("transmittance.png") != made);
}

TEST_F(OutputFiles, a_resumed_run_goes_on_with_the_stats_and_exports_up_to_its_snapshot) {
    ASSERT_EQ(run(2, "--save at2.ooze --export mesh --every 2"), 0);
    fs::copy_file(folder_ / "at2.ooze", folder_ / "latest.ooze");
    const std::string first_lines = file("out/stats.jsonl");
    for (int i = 0; i < 2; ++i)
        ASSERT_EQ(run(2, "--load latest.ooze --save latest.ooze --export mesh --every 2"), 0) << file("stderr");
    EXPECT_THAT(stats_frames(), ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_EQ(exports().size(), 3U);

    for (const std::string& torn : {std::string(R"({"frame":7,"ti)"), std::string(9, '\0')}) {
        append("out/stats.jsonl", torn);
        ASSERT_EQ(run(1, "--load latest.ooze"), 0) << file("stderr");
        EXPECT_THAT(stats_frames(), ElementsAre(1, 2, 3, 4, 5, 6, 7));
    }

    ASSERT_EQ(run(1, "--load at2.ooze --export mesh"), 0) << file("stderr");
    EXPECT_THAT(file("stderr"), IsEmpty());
    EXPECT_THAT(stats_frames(), ElementsAre(1, 2, 3));
    EXPECT_TRUE(file("out/stats.jsonl").starts_with(first_lines));
    EXPECT_THAT(exports(), ElementsAre("hero.mesh.00002.obj", "hero.mesh.00003.obj"));

    ASSERT_EQ(run(1, "--load latest.ooze"), 0);
    EXPECT_THAT(stats_frames(), ElementsAre(1, 2, 3, 7));
    EXPECT_THAT(file("stderr"), HasSubstr("end at frame 3, and go on from frame 7"));
}

TEST_F(OutputFiles, a_snapshot_of_another_run_does_not_go_on_with_the_folders_stats) {
    ASSERT_EQ(run(2, "--save a.ooze"), 0);
    append("scene.toml", "velocity = [1, 0, 0]");
    ASSERT_EQ(run(2, "--export mesh"), 0);
    ASSERT_EQ(run(1, "--load a.ooze"), 0);
    EXPECT_THAT(file("stderr"), HasSubstr("held another run"));
    EXPECT_THAT(stats_frames(), ElementsAre(3));
    EXPECT_THAT(exports(), IsEmpty());
}

TEST_F(OutputFiles, a_shorter_run_removes_the_earlier_exports_and_none_of_the_users_files) {
    for (const bool has_manifest : {true, false}) {
        fs::remove_all(folder_ / "out");
        ASSERT_EQ(run(4, "--export mesh,particles --save out/a.ooze"), 0);
        if (!has_manifest) fs::remove(folder_ / "out" / stage::OutputManifest::kFileName);
        folder_.write("out/notes.txt", "mine");
        fs::copy_file(folder_ / "out/hero.mesh.00001.obj", folder_ / "out/hero.mesh.00099.obj");
        append("out/hero.mesh.00003.obj", "f 1 2 3\n");
        fs::last_write_time(folder_ / "out/hero.mesh.00003.obj",
                            fs::last_write_time(folder_ / "out/stats.jsonl") + std::chrono::milliseconds(1));
        const std::string edited = file("out/hero.mesh.00003.obj");
        for (int i = 0; i < 2; ++i) {
            ASSERT_EQ(run(1, "--export mesh"), 0) << file("stderr");
            EXPECT_THAT(exports(), ElementsAre("a.ooze", "hero.mesh.00001.obj", "hero.mesh.00003.obj",
                                               "hero.mesh.00099.obj", "notes.txt"));
            EXPECT_THAT(file("stderr"), HasSubstr("left as they are: hero.mesh.00003.obj, hero.mesh.00099.obj"));
        }
        EXPECT_THAT(stats_frames(), ElementsAre(1));
        EXPECT_TRUE(file("out/hero.mesh.00003.obj") == edited);
    }
}

TEST_F(OutputFiles, an_earlier_runs_gltf_in_the_folder_is_kept_and_named) {
    ASSERT_EQ(run(1, "--gltf out/a.glb"), 0);
    ASSERT_EQ(run(1), 0);
    EXPECT_THAT(exports(), ElementsAre("a.glb"));
    EXPECT_THAT(file("stderr"), HasSubstr("not of this run, which are left as they are: a.glb"));
}

TEST_F(OutputFiles, a_file_that_appears_during_the_work_is_kept_and_so_is_the_output) {
    stage::Outputs outputs;
    outputs.add({folder_ / "a.glb", "--gltf", stage::has_glb_signature});
    outputs.check();
    folder_.write("a.glb", "mine");
    EXPECT_EQ(outputs.write(folder_ / "a.glb", "output"), folder_ / "a-2.glb");
    EXPECT_EQ(file("a.glb"), "mine");
    EXPECT_EQ(file("a-2.glb"), "output");
}

TEST(Signatures, tell_a_video_of_steps_from_any_other_animation) {
    const auto video_of = [](double seconds_a_frame) {
        stage::WebpVideoWriter video({8, 8});
        for (uint32_t frame = 1; frame <= 3; ++frame)
            video.add(std::vector<uint32_t>(64, 0xff000000 + 80 * frame), frame * seconds_a_frame);
        return video.finish();
    };
    EXPECT_TRUE(stage::has_video_signature(video_of(OOZE_STEP_SECONDS), {8, 8}));
    EXPECT_FALSE(stage::has_video_signature(video_of(OOZE_STEP_SECONDS), {16, 8}));
    EXPECT_FALSE(stage::has_video_signature(video_of(0.04), {8, 8}));
    EXPECT_FALSE(stage::has_video_signature("RIFF", {8, 8}));
}

} // namespace
