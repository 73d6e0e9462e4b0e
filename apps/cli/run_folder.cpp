#include "cli/run_folder.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <regex>

#include "stage/export/signatures.h"
#include "stage/export/vat_writer.h"
#include "stage/files.h"

namespace cli {
namespace {

namespace fs = std::filesystem;
using namespace stage;

constexpr const char* kStatsFile = "stats.jsonl";

/// The frame number of a line of stats.jsonl, or 0 for any other line.
int frame_of_stats(std::string_view line) {
    constexpr std::string_view kStart = R"({"frame":)";
    int frame = 0;
    if (line.starts_with(kStart)) std::from_chars(line.data() + kStart.size(), line.data() + line.size(), frame);
    return frame;
}

/// The lines of a stats.jsonl, or nothing if the text is not the stats of a run.
std::optional<std::vector<std::string_view>> lines_of_stats(std::string_view text) {
    auto lines = lines_of_log(text, "substeps");
    return lines && std::ranges::count(*lines, 0, frame_of_stats) == 0 ? lines : std::nullopt;
}

/// The bodies of a line of stats, as a map: lookups in an ordered object would be slow among thousands.
nlohmann::json bodies_of_stats(std::string_view line) {
    const auto stats = nlohmann::json::parse(line, nullptr, false);
    return stats.contains("bodies") ? stats["bodies"] : nlohmann::json::object();
}

/// The tolerance allows for a snapshot that is loaded on the other back end.
bool are_same_bodies(const nlohmann::json& earlier, const nlohmann::json& loaded) {
    constexpr double kTolerance = 1e-3; // m
    if (earlier.size() != loaded.size()) return false;
    for (const auto& body : loaded.items()) {
        const auto found = earlier.find(body.key());
        if (found == earlier.end() || !found->contains("center")) return false;
        for (size_t axis = 0; axis < 3; ++axis) {
            const double coordinate = body.value()["center"][axis];
            const nlohmann::json& center = found->at("center");
            if (center.size() != 3 || !center[axis].is_number() ||
                std::abs(center[axis].get<double>() - coordinate) > kTolerance)
                return false;
        }
    }
    return true;
}

} // namespace

RunFolder::RunFolder(const RunOptions& options, const Scene& scene, int start, std::string_view bodies)
    : options_(options),
      body_names_(scene.names),
      start_(start),
      folder_(resolved_path(options.out / OutputManifest::kFileName).parent_path()),
      is_another_run_(start == 0) {
    check_named_outputs();
    read_earlier_stats(bodies);
    if (!options.exports.empty()) outputs_.manifest_of(folder_);
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, missing)) {
        if (const std::optional<ExportName> name = parse_export_name(entry.path().filename().string()))
            classify_earlier_export(entry.path(), *name);
        if (is_another_run_ && is_earlier_animation(entry.path()))
            foreign_files_.insert(entry.path().filename().string());
    }
}

std::optional<RunFolder::ExportName> RunFolder::parse_export_name(const std::string& file_name) {
    static const std::regex pattern(R"((?:(.+)\.)?([a-z]+)\.(\d{5}|[1-9]\d{5,8})\.([a-z]+))");
    std::smatch parts;
    if (!std::regex_match(file_name, parts, pattern)) return {};
    const auto kind = std::ranges::find(kExportKinds, parts[2].str(), &ExportKind::name);
    if (kind == kExportKinds.end() || parts[4].str() != kind->extension || parts[1].matched != kind->is_per_body)
        return {};
    return ExportName{parts[1], parts[2], parts[4], std::stoi(parts[3])};
}

bool RunFolder::will_write(const ExportName& name) const {
    return options_.exports.contains(name.kind) && options_.is_exported(name.frame, start_) &&
           (name.body.empty() || body_names_.contains(name.body));
}

void RunFolder::check_named_outputs() {
    const Size size = {options_.width, options_.height};
    const auto is_stats = [](std::string_view bytes) { return lines_of_stats(bytes).has_value(); };
    const auto is_video = [size](std::string_view bytes) { return has_video_signature(bytes, size); };
    const auto is_unsigned = [](std::string_view /*bytes*/) { return false; };
    std::vector<OutputFile> files = {OutputFile{options_.out / kStatsFile, "--out", is_stats, OutputFile::Kind::kLog},
                                     {options_.save, "--save", has_snapshot_signature, OutputFile::Kind::kSnapshot},
                                     {options_.video, "--video", is_video},
                                     {options_.gltf, "--gltf", has_glb_signature},
                                     {options_.usd, "--usd", is_unsigned}};
    for (const fs::path& path : vat_paths(options_.vat)) files.push_back({path, "--vat", is_unsigned});
    for (const OutputFile& output : files) {
        if (output.path.empty()) continue;
        outputs_.add(output);
        const fs::path target = resolved_path(output.path);
        const std::optional<ExportName> name = parse_export_name(target.filename().string());
        if (name && will_write(*name) && target.parent_path() == folder_)
            refuse_shared_path(output.option, "--export", output.path);
    }
    outputs_.check();
}

void RunFolder::read_earlier_stats(std::string_view bodies) {
    const std::string text = peek_bytes(folder_ / kStatsFile);
    const std::vector<std::string_view> lines = lines_of_stats(text).value_or(std::vector<std::string_view>());
    if (lines.empty()) return;
    last_frame_ = frame_of_stats(lines.back());
    for (const std::string_view line : {lines.front(), lines.back()}) {
        const nlohmann::json named = bodies_of_stats(line);
        for (const auto& body : named.items()) earlier_body_names_.insert(body.key());
    }

    const std::span kept(lines.begin(), std::ranges::find_if(lines, [&](std::string_view line) {
                             return frame_of_stats(line) > start_;
                         }));
    if (kept.empty()) return;
    const nlohmann::json last_bodies = bodies_of_stats(kept.back());
    last_kept_frame_ = frame_of_stats(kept.back());
    // Stats that end before the loaded frame can be compared with that frame only by the names of their bodies.
    is_another_run_ = last_kept_frame_ == start_ && !are_same_bodies(last_bodies, nlohmann::json::parse(bodies));
    for (const auto& body : last_bodies.items()) is_another_run_ = is_another_run_ || !body_names_.contains(body.key());
    if (is_another_run_) return;
    for (const std::string_view line : kept) kept_stats_.append(line).push_back('\n');
}

// A frame's exports are written before its stats, so an export newer than the stats was edited or copied in.
bool RunFolder::is_in_earlier_stats(const fs::path& file, const ExportName& name) const {
    return name.frame >= 1 && name.frame <= last_frame_ &&
           (name.body.empty() || earlier_body_names_.contains(name.body)) &&
           fs::last_write_time(file) <= fs::last_write_time(folder_ / kStatsFile);
}

bool RunFolder::is_earlier_animation(const fs::path& file) {
    const std::string extension = extension_of(file);
    if ((extension != ".webp" && extension != ".glb" && extension != ".usda") || is_input(file)) return false;
    for (std::error_code missing;
         const fs::path& output : {options_.video, options_.gltf, options_.usd, options_.vat}) {
        if (fs::equivalent(file, output, missing)) return false;
    }
    return outputs_.manifest_of(folder_).lists(file.filename().string());
}

void RunFolder::classify_earlier_export(const fs::path& file, const ExportName& name) {
    using Status = OutputManifest::Status;
    const OutputManifest& manifest = outputs_.manifest_of(folder_);
    const bool is_continued = !is_another_run_ && name.frame <= start_;
    if (is_continued && manifest.is_on_disk()) return;

    const std::string bytes = peek_bytes(file);
    const Status status = manifest.status_of(file.filename().string(), bytes);
    const bool is_own = manifest.is_on_disk() ? status == Status::kUnchanged
                                              : is_regular_file(file) && is_in_earlier_stats(file, name) &&
                                                    has_export_signature(bytes, name.extension);
    const char* reason = is_input(file)                ? kReasonToKeepInput
                         : is_symlink(file) || !is_own ? reason_to_keep(status)
                                                       : reason_to_keep(file);
    if (reason == nullptr) {
        (is_continued ? to_list_ : to_remove_).push_back(file);
        return;
    }
    if (will_write(name)) refuse_output("--out", options_.out / file.filename(), reason);
    if (!is_continued) foreign_files_.insert(file.filename().string());
    has_unlisted_files_ = true;
}

void RunFolder::begin() {
    outputs_.make_folders();
    for (const fs::path& file : to_remove_) fs::remove(file);
    for (const fs::path& file : to_list_) outputs_.manifest_of(folder_).add(file.filename().string(), peek_bytes(file));
    // Once the folder has a manifest, an unlisted file never counts as Ooze's output, however old the file is.
    if (!to_remove_.empty() || has_unlisted_files_) outputs_.manifest_of(folder_).drop_missing_files();
    stats_.emplace(options_.out / kStatsFile, std::exchange(kept_stats_, {}));
    warn_of_earlier_files();
}

void RunFolder::warn_of_earlier_files() const {
    constexpr ptrdiff_t kMaxNames = 5;
    const std::string out = options_.out.string();
    if (start_ > 0 && is_another_run_) {
        fmt::print(stderr, "warning: {} held another run than the one that was loaded; this run replaces it\n", out);
    } else if (last_kept_frame_ > 0 && last_kept_frame_ < start_) {
        fmt::print(stderr, "warning: the stats in {} end at frame {}, and go on from frame {}\n", out, last_kept_frame_,
                   start_ + 1);
    }
    if (foreign_files_.empty()) return;
    const ptrdiff_t named = std::min(std::ssize(foreign_files_), kMaxNames);
    fmt::print(
        stderr, "warning: {} also holds files that are not of this run, which are left as they are: {}{}\n", out,
        fmt::join(foreign_files_.begin(), std::next(foreign_files_.begin(), named), ", "),
        named < std::ssize(foreign_files_) ? fmt::format(" and {} more", std::ssize(foreign_files_) - named) : "");
}

void RunFolder::write_export(const std::string& body, std::string_view kind, int frame, std::string_view bytes) {
    const std::string_view extension = std::ranges::find(kExportKinds, kind, &ExportKind::name)->extension;
    outputs_.write(options_.out / fmt::format("{}{}{}.{:05}.{}", body, body.empty() ? "" : ".", kind, frame, extension),
                   bytes);
}

} // namespace cli
