#include "stage/export/output_manifest.h"

#include <fmt/format.h>
#include <zlib.h>

#include <fstream>
#include <sstream>

#include "stage/errors.h"
#include "stage/files.h"

namespace stage {
namespace {

// Each entry starts with its line break, so an entry that a full disk cut short does not spoil the next.
constexpr std::string_view kManifestHeader =
    "# The files that Ooze wrote here, as SIZE-CRC32 NAME. Ooze replaces them only while they are unchanged.";

std::string manifest_entry(const std::string& checksum, const std::string& name) {
    return "\n" + checksum + " " + name;
}

std::string size_and_crc32(std::string_view bytes) {
    return fmt::format("{}-{:08x}", bytes.size(),
                       crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace

OutputManifest::OutputManifest(const std::filesystem::path& folder) : path_(folder / kFileName) {
    const std::string text = peek_bytes(path_);
    if (text.empty()) return;
    if (!text.starts_with(kManifestHeader))
        throw BadInput(
            fmt::format("{} is where Ooze lists its outputs, but holds something else; move it", path_.string()));
    is_on_disk_ = true;
    std::istringstream lines(text.substr(kManifestHeader.size()));
    for (std::string line; std::getline(lines, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (const size_t space = line.find(' '); space != std::string::npos)
            checksums_[line.substr(space + 1)].insert(line.substr(0, space));
    }
}

OutputManifest::Status OutputManifest::status_of(const std::string& name, std::string_view bytes) const {
    const auto listed = checksums_.find(name);
    if (listed == checksums_.end()) return Status::kUnlisted;
    return listed->second.contains(size_and_crc32(bytes)) ? Status::kUnchanged : Status::kEdited;
}

void OutputManifest::add(const std::string& name, std::string_view bytes) {
    const std::string checksum = size_and_crc32(bytes);
    if (!checksums_[name].insert(checksum).second) return;
    // Appending lets several programs write into one folder at once.
    std::ofstream file(path_, std::ios::binary | std::ios::app | std::ios::ate);
    if (file.tellp() == 0) file << kManifestHeader;
    file << manifest_entry(checksum, name) << std::flush;
    if (!file) throw_write_error(path_);
    is_on_disk_ = true;
}

void OutputManifest::drop_missing_files() {
    std::error_code unknown;
    std::erase_if(checksums_, [&](const auto& listed) { return !exists(path_.parent_path() / listed.first, unknown); });
    std::string text(kManifestHeader);
    for (const auto& [name, checksums] : checksums_) {
        for (const std::string& checksum : checksums) text += manifest_entry(checksum, name);
    }
    write_file(path_, text);
    is_on_disk_ = true;
}

} // namespace stage
