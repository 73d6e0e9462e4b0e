#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace stage {

/// The files that Ooze wrote into one folder, with their sizes and checksums. The manifest is stored in that folder.
class OutputManifest {
public:
    static constexpr const char* kFileName = ".ooze-outputs";

    enum class Status { kUnlisted, kUnchanged, kEdited };

    /// Reads the folder's manifest, if there is one. Throws BadInput if some other file has the manifest's name.
    explicit OutputManifest(const std::filesystem::path& folder);

    bool is_on_disk() const { return is_on_disk_; }
    bool lists(const std::string& name) const { return checksums_.contains(name); }
    Status status_of(const std::string& name, std::string_view bytes) const;

    /// Lists a file that is about to be written. Earlier checksums stay listed, in case the write never finishes.
    void add(const std::string& name, std::string_view bytes);
    /// Rewrites the manifest without the files that are gone.
    void drop_missing_files();

private:
    std::filesystem::path path_;
    std::map<std::string, std::set<std::string>> checksums_; ///< by file name
    bool is_on_disk_ = false;
};

} // namespace stage
