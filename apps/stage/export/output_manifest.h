#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace stage {

/// The list of the files that Ooze wrote into one folder, with their sizes and checksums. It is kept in that folder.
class OutputManifest {
public:
    static constexpr const char* kFileName = ".ooze-outputs";

    enum class Status { kUnlisted, kUnchanged, kEdited };

    /// Reads the folder's manifest, if it has one. Throws BadInput if some other file has that name.
    explicit OutputManifest(const std::filesystem::path& folder);

    bool is_on_disk() const { return is_on_disk_; }
    bool lists(const std::string& name) const { return checksums_.contains(name); }
    Status status_of(const std::string& name, std::string_view bytes) const;

    /// Call it before the file is written. The name's earlier contents stay listed, in case that write never ends.
    void add(const std::string& name, std::string_view bytes);
    /// Rewrites the manifest without the files that are gone.
    void drop_missing_files();

private:
    std::filesystem::path path_;
    std::map<std::string, std::set<std::string>> checksums_; ///< by file name
    bool is_on_disk_ = false;
};

} // namespace stage
