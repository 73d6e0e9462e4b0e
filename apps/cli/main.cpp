#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "bench/bench.h"
#include "cli/run.h"
#include "stage/handles.h"

namespace {

constexpr int kFailure = 1, kBadInput = 2;

void parse_size(const std::string& text, cli::RunOptions& options) {
    constexpr uint32_t kMaxSide = 8192;
    const char* end = text.data() + text.size();
    const char* cross = std::from_chars(text.data(), end, options.width = 0).ptr;
    const bool is_whole = cross != end && (*cross == 'x' || *cross == 'X') &&
                          std::from_chars(cross + 1, end, options.height = 0).ptr == end;
    if (!is_whole || std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > kMaxSide) {
        throw CLI::ValidationError(
            "--size", fmt::format("{} must be WIDTHxHEIGHT, each from 1 to {}, as in 1280x720", text, kMaxSide));
    }
}

void parse_video(const std::string& text, cli::RunOptions& options) {
    options.video = text;
    if (CLI::detail::to_lower(options.video.extension().string()) != ".webp") {
        throw CLI::ValidationError("--video", text + " must end in .webp, the one format that Ooze films in");
    }
}

void add_run(CLI::App& app, cli::RunOptions& options) {
    using Text = const std::string&;
    CLI::App& run = *app.add_subcommand("run", "Simulate a scene, and write its stats, exports and video");
    run.add_option_function<std::string>(
           "scene", [&](Text text) { options.scene = text; }, "A TOML scene file")
        ->required();
    run.add_option("--frames", options.frames, "Frames of 1/60 s")->required()->check(CLI::Range(1, 100'000'000));
    run.add_option_function<std::string>(
           "--out", [&](Text text) { options.out = text; }, "The folder to write to")
        ->required();
    run.add_option("--backend", options.backend, "auto takes a hardware GPU if there is one")
        ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
    run.add_option("--threads", options.threads, "CPU threads; all by default")->check(CLI::Range(1, 1024));
    run.add_option("--export", options.exports, "Kinds of file to write, with commas between")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"particles", "mesh", "trail", "waves", "image", "linear", "depth"}));
    run.add_option("--every", options.every, "Export and film every K-th frame, and the last")
        ->check(CLI::Range(1, 100'000'000));
    run.add_option_function<std::string>(
        "--size", [&](Text text) { parse_size(text, options); }, "Of pictures; 960x540 by default");
    run.add_option_function<std::string>(
        "--video", [&](Text text) { parse_video(text, options); }, "An animated .webp to write");
    run.add_flag("--validate", options.validate, "Fail on any message from Vulkan's validation layer");
    for (const char* flag : {"--save", "--load"}) {
        const auto refuse = [flag](Text) { throw CLI::ValidationError(flag, "this version of Ooze has no snapshots"); };
        run.add_option_function<std::string>(flag, refuse)->group("");
    }
    run.callback([&] { cli::run(options); });
}

void print_info() {
    fmt::print("ooze {}\nSIMD target: {}\nthreads: {}\n", ooze_version(), ooze_simd_target(), ooze_default_threads());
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
    app.add_subcommand("info", "Show the version, SIMD target, threads and Vulkan devices")->callback(print_info);

    std::string bench_name;
    bool as_json = false;
    CLI::App& bench = *app.add_subcommand("bench", "Time each pass beside a plain baseline");
    bench.add_option("name", bench_name, "One benchmark; by default all that suit this machine")
        ->check(CLI::IsMember(bench::names()));
    bench.add_flag("--json", as_json, "Print one JSON object");
    bench.callback([&] { bench::run(bench_name, as_json); });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : kBadInput;
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run_command(argc, argv);
    } catch (const stage::BadInput& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return kBadInput;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ooze: %s\n", error.what());
        return kFailure;
    }
}
