#include "stage/export/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

namespace fs = std::filesystem;

/// Returns nothing if the file does not exist.
std::optional<fs::file_time_type> modification_time(const fs::path& file) {
    std::error_code missing;
    const fs::file_time_type time = fs::last_write_time(file, missing);
    return missing ? std::nullopt : std::optional(time);
}

bool is_device_or_pipe(const fs::path& path) {
    std::error_code missing;
    return fs::is_other(path, missing);
}

bool is_at_or_under(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

} // namespace

const char* reason_to_keep(const fs::path& file) {
    const fs::file_status status = fs::status(file);
    if (fs::is_directory(status)) return "which is a folder";
    if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) return "which is read-only";
    return std::ifstream(file) ? nullptr : "which cannot be read";
}

const char* reason_to_keep(OutputManifest::Status status) {
    return status == OutputManifest::Status::kEdited ? "which has been changed since Ooze wrote it"
                                                     : "which is not an earlier output of Ooze's";
}

void refuse_shared_path(const std::string& option, const std::string& other_option, const fs::path& path) {
    throw BadInput(fmt::format("{} and {} both need {}. Nothing was written; give one of them another path", option,
                               other_option, path.string()));
}

void refuse_output(const std::string& option, const fs::path& path, const char* reason) {
    throw BadInput(fmt::format("{} would replace {}, {}. Nothing was written; give {} another path, or move that file",
                               option, path.string(), reason, option));
}

void Outputs::add(OutputFile output) {
    if (output.path.empty()) return;
    fs::path target = resolved_path(output.path);
    planned_.push_back({std::move(output), std::move(target)});
}

void Outputs::check() {
    for (Planned& planned : planned_) {
        if (is_device_or_pipe(planned.output.path)) continue;
        if (!planned.target.has_filename() || planned.target.filename() == OutputManifest::kFileName)
            throw BadInput(fmt::format("{} cannot write to {}; give it another file name", planned.output.option,
                                       planned.output.path.string()));
        for (const Planned& other : planned_) {
            if (&other != &planned) check_no_overlap(planned, other);
        }
        if (planned.output.kind == OutputFile::Kind::kListed) manifest_of(planned.target.parent_path());
        planned.checked_time = modification_time(planned.target);
        if (planned.checked_time) check_replaceable(planned);
    }
}

void Outputs::check_no_overlap(const Planned& one, const Planned& other) {
    std::error_code missing;
    if (!is_at_or_under(other.target, one.target) && !fs::equivalent(one.target, other.target, missing)) return;
    refuse_shared_path(one.output.option, other.output.option, one.output.path);
}

void Outputs::check_replaceable(const Planned& planned) {
    using Status = OutputManifest::Status;
    const auto& [path, option, has_signature, kind] = planned.output;
    const std::string bytes = peek_bytes(planned.target);
    const bool is_own_snapshot = kind == OutputFile::Kind::kSnapshot && has_signature(bytes);
    if (is_input(planned.target) && !is_own_snapshot) refuse_output(option, path, kReasonToKeepInput);
    if (const char* reason = reason_to_keep(planned.target)) refuse_output(option, path, reason);
    if (bytes.empty() || is_own_snapshot) return;
    const Status status =
        kind == OutputFile::Kind::kListed
            ? manifest_of(planned.target.parent_path()).status_of(planned.target.filename().string(), bytes)
            : Status::kUnlisted;
    if (status == Status::kUnchanged || (status == Status::kUnlisted && has_signature(bytes))) return;
    refuse_output(option, path, reason_to_keep(status));
}

void Outputs::make_folders() const {
    for (const Planned& planned : planned_) make_folder(planned.output.path.parent_path());
}

fs::path Outputs::write(const fs::path& path, std::string_view bytes) {
    if (is_device_or_pipe(path)) {
        write_file(path, bytes);
        return path;
    }
    const auto planned = std::ranges::find(planned_, path, [](const Planned& any) { return any.output.path; });
    const OutputFile::Kind kind = planned != planned_.end() ? planned->output.kind : OutputFile::Kind::kListed;
    const bool may_replace = planned != planned_.end() && modification_time(path) == planned->checked_time &&
                             (kind == OutputFile::Kind::kSnapshot || !is_input(path));
    fs::path written = may_replace ? path : free_path(path);
    const fs::path target = resolved_path(written);
    if (kind == OutputFile::Kind::kListed) manifest_of(target.parent_path()).add(target.filename().string(), bytes);
    write_file(written, bytes);
    if (written != path)
        fmt::print(stderr, "warning: {} came into use while Ooze ran, and is left as it is; the output is in {}\n",
                   path.string(), written.string());
    return written;
}

OutputManifest& Outputs::manifest_of(const fs::path& folder) {
    return manifests_.try_emplace(folder, folder).first->second;
}

} // namespace stage
