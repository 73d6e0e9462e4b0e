#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "bench/bench.h"
#include "cli/play.h"
#include "cli/sprite.h"
#include "stage/exit_status.h"
#include "stage/handles.h"
#include "stage/scene/samples.h"

namespace {

using Text = const std::string&;

stage::Size parse_size(const char* flag, const std::string& text, const char* example) {
    constexpr uint32_t kMaxSide = 8192;
    stage::Size size{};
    const char* end = text.data() + text.size();
    const char* cross = std::from_chars(text.data(), end, size.width).ptr;
    const bool is_whole =
        cross != end && (*cross == 'x' || *cross == 'X') && std::from_chars(cross + 1, end, size.height).ptr == end;
    if (is_whole && std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= kMaxSide)
        return size;
    throw CLI::ValidationError(
        flag, fmt::format("{} must be WIDTHxHEIGHT, each from 1 to {}, as in {}", text, kMaxSide, example));
}

CLI::Option* add_path(CLI::App& command, const char* name, std::filesystem::path& path, const char* help) {
    return command.add_option_function<std::string>(
        name, [&path](Text text) { path = text; }, help);
}

template <class Path>
void add_output(CLI::App& command, const char* flag, Path& path, const char* extension, const char* help) {
    const auto set = [=, &path](Text text) {
        path = text;
        if (CLI::detail::to_lower(std::filesystem::path(text).extension().string()) != extension)
            throw CLI::ValidationError(
                flag, fmt::format("{} must end in {}, the only format that this option writes", text, extension));
    };
    command.add_option_function<std::string>(flag, set, help);
}

void add_backend(CLI::App& command, std::string& backend) {
    command.add_option("--backend", backend, "Where goo is simulated; auto picks a hardware GPU if there is one")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
}

void add_validate(CLI::App& command, bool& validate) {
    command.add_flag("--validate", validate, "Fail on any message from Vulkan's validation layer");
}

/// Adds the options that `run` and `sprite bake` share.
void add_simulation(CLI::App& command, cli::RunOptions& options) {
    command
        .add_option_function<std::string>(
            "scene", [&](Text text) { options.scene = stage::scene_or_sample(text); },
            "A TOML scene file, or a sample's name")
        ->required();
    command.add_option("--frames", options.frames, "The number of frames to simulate, each 1/60 s long")
        ->required()
        ->check(CLI::Range(1, 100'000'000));
    add_path(command, "--out", options.out, "The folder to write to")->required();
    add_backend(command, options.backend);
    command.add_option("--threads", options.threads, "CPU threads; all by default")->check(CLI::Range(1, 1024));
    command.add_option("--every", options.every, "Export and render every K-th frame, and the last")
        ->check(CLI::Range(1, 100'000'000));
    const auto set_size = [&](Text text) {
        const stage::Size size = parse_size("--size", text, "1280x720");
        options.width = size.width;
        options.height = size.height;
    };
    command.add_option_function<std::string>(
        "--size", set_size,
        fmt::format("The size of each picture in pixels; {}x{} by default", options.width, options.height));
}

void add_run(CLI::App& app, cli::RunOptions& options) {
    CLI::App& run = *app.add_subcommand("run", "Simulate a scene, and write its stats, exports and video");
    add_simulation(run, options);
    std::vector<std::string> kinds;
    kinds.reserve(cli::kExportKinds.size());
    for (const cli::ExportKind& kind : cli::kExportKinds) kinds.emplace_back(kind.name);
    run.add_option("--export", options.exports, "The kinds of file to write, separated by commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(kinds));
    add_output(run, "--video", options.video, ".webp", "An animated .webp to write");
    add_output(run, "--gltf", options.gltf, ".glb", "An animated .glb of the bodies to write");
    add_output(run, "--usd", options.usd, ".usda", "An animated .usda of the bodies to write");
    add_output(run, "--vat", options.vat, ".glb",
               "A .glb to write, with vertex-animation textures of the bodies beside it");
    run.add_option_function<std::string>(
           "--detail",
           [&](Text text) {
               options.detail = text == "low"    ? OOZE_DETAIL_LOW
                                : text == "high" ? OOZE_DETAIL_HIGH
                                                 : OOZE_DETAIL_MEDIUM;
           },
           "The number of triangles in baked goo; by default medium for --usd, and low for --gltf and --vat")
        ->check(CLI::IsMember({"low", "medium", "high"}));
    add_validate(run, options.validate);
    add_path(run, "--save", options.save, "A snapshot to write after the last frame");
    add_path(run, "--load", options.load, "A snapshot of this scene to resume from");
    run.callback([&] { cli::run(options); });
}

void add_play(CLI::App& app, playground::PlaygroundOptions& options) {
    CLI::App& play = *app.add_subcommand("play", "Play with a scene in a window, and tune it");
    play.add_option("scene", options.scene, "A TOML scene file, or a sample's name");
    play.add_option("--frames", options.frames, "Quit after this many frames, taking one step in each")
        ->check(CLI::Range(1, 100'000'000));
    add_output(play, "--screenshot", options.screenshot, ".png", "A .png of the window's last frame to write");
    play.add_option_function<std::string>(
        "--size", [&](Text text) { options.size = parse_size("--size", text, "1280x720"); },
        "The size of the window in pixels");
    play.add_option("--quality", options.quality, "auto lowers the quality until this machine keeps up")
        ->check(CLI::IsMember({"auto", "full"}));
    add_backend(play, options.backend);
    play.add_option("--stats", options.stats, "A file that gets a line of JSON for each frame");
    add_validate(play, options.validate);
    play.callback([&] { cli::play(options); });
}

void add_sprite(CLI::App& app, stage::SheetRequest& request, cli::RunOptions& options) {
    CLI::App& sprite =
        *app.add_subcommand("sprite", "Make a sprite's maps, or a sprite from goo")->require_subcommand(1);
    CLI::App& maps = *sprite.add_subcommand("maps", "Write an image's normal.png and transmittance.png");
    add_path(maps, "image", request.image, "A PNG, JPEG, WebP, TGA or BMP image")->required();
    add_path(maps, "--out", options.out, "The folder to write to")->required();
    add_path(maps, "--normal-map", request.normal_map,
             "A painted normal map, from which to estimate the transmittance");
    add_path(maps, "--transmittance-map", request.transmittance_map, "A painted transmittance map to keep");
    CLI::Option* atlas = add_path(maps, "--atlas", request.atlas,
                                  "An atlas of the image's frames; by default, the atlas with the image's name");
    maps.add_option_function<std::string>(
            "--grid", [&](Text text) { request.grid = parse_size("--grid", text, "4x2"); },
            "Columns and rows of frames")
        ->excludes(atlas);
    maps.add_option_function<std::string>(
            "--green", [&](Text text) { request.green = text == "up" ? OOZE_GREEN_UP : OOZE_GREEN_DOWN; },
            "Where the painted normal map's green channel points; detected by default")
        ->check(CLI::IsMember({"up", "down"}));
    maps.add_flag("--keep-background", request.keeps_background,
                  "Keep the flat background of an image with no alpha channel");
    maps.callback([&] { cli::make_sprite_maps(request, options.out); });

    CLI::App& bake =
        *sprite.add_subcommand("bake", "Render a scene's goo into a sprite sheet, with its maps and an atlas");
    add_simulation(bake, options);
    bake.callback([&] { cli::bake_sprite(options); });
}

void print_info() {
    fmt::print("ooze {}\nSIMD target: {}\nthreads: {}\n", ooze_version(), ooze_simd_target(), ooze_default_threads());
    fmt::print("samples: {}\n", fmt::join(stage::sample_names(), ", "));
    const std::vector<OozeVulkanDevice> devices = stage::vulkan_devices();
    if (devices.empty()) fmt::print("Vulkan devices: none\n");
    for (size_t i = 0; i < devices.size(); ++i) {
        fmt::print("Vulkan device {}: {} ({})\n", i, devices[i].name,
                   devices[i].hardware != 0 ? "hardware" : "software");
    }
}

int run_command(int argc, char** argv) {
    CLI::App app("Ooze, a slime engine for games", "ooze");
    app.require_subcommand(1);
    app.set_version_flag("--version", ooze_version());
    cli::RunOptions run_options;
    add_run(app, run_options);
    playground::PlaygroundOptions play_options;
    add_play(app, play_options);
    stage::SheetRequest sheet;
    cli::RunOptions sprite_options = {.width = 128, .height = 128};
    add_sprite(app, sheet, sprite_options);
    app.add_subcommand("info", "Show the version, SIMD target, threads and Vulkan devices")->callback(print_info);

    std::string bench_name;
    bool as_json = false;
    CLI::App& bench = *app.add_subcommand("bench", "Time each pass beside a plain baseline");
    bench.add_option("name", bench_name, "The benchmark to run; by default, all that suit this machine")
        ->check(CLI::IsMember(bench::names()));
    bench.add_flag("--json", as_json, "Print one JSON object");
    bench.callback([&] { bench::run(bench_name, as_json); });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : stage::kBadInputStatus;
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    return stage::exit_status_of([&] { return run_command(argc, argv); });
}
