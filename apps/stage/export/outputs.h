#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "stage/export/output_manifest.h"

namespace stage {

struct OutputFile {
    enum class Kind {
        kListed,   ///< Listed in the folder's manifest, which reveals any later edit.
        kLog,      ///< Grows as the program runs, so only `has_signature` identifies the file.
        kSnapshot, ///< Has a checksum of its own, and may replace the snapshot that was loaded.
    };

    std::filesystem::path path;
    std::string option; ///< the flag that named the file, such as "--video"
    /// Whether a file that no manifest lists has the form that Ooze gives this output; see signatures.h.
    std::function<bool(std::string_view bytes)> has_signature;
    Kind kind = Kind::kListed;
};

/// The files that one command writes. An existing file is replaced only if it is empty or is Ooze's own unchanged
/// output, and never if the command reads it.
class Outputs {
public:
    /// An empty path is an option that was not given, and is ignored.
    void add(OutputFile output);
    /// Throws BadInput if an output may not be written, or two outputs are the same file. Writes nothing.
    void check();
    /// Creates the parent folders of the added outputs.
    void make_folders() const;

    /// Replaces only the file that check() allowed. If a different file has appeared since, writes to a numbered name
    /// instead, with a warning. Returns the path that was written.
    std::filesystem::path write(const std::filesystem::path& path, std::string_view bytes);

    /// `folder` is a resolved path. Throws as OutputManifest does.
    OutputManifest& manifest_of(const std::filesystem::path& folder);

private:
    struct Planned {
        OutputFile output;
        std::filesystem::path target;                                  ///< the resolved path
        std::optional<std::filesystem::file_time_type> checked_time{}; ///< when the replaceable file was last modified
    };

    static void check_no_overlap(const Planned& one, const Planned& other);
    void check_replaceable(const Planned& planned);

    std::vector<Planned> planned_;
    std::map<std::filesystem::path, OutputManifest> manifests_;
};

inline constexpr const char* kReasonToKeepInput = "which is one of this command's inputs";
/// Why Ooze must keep an existing file, whoever wrote it. Null if the file may be replaced.
const char* reason_to_keep(const std::filesystem::path& file);
/// Why Ooze must keep a file that it cannot show to be its own unchanged output.
const char* reason_to_keep(OutputManifest::Status status);
/// Both functions throw BadInput.
[[noreturn]] void refuse_shared_path(const std::string& option, const std::string& other_option,
                                     const std::filesystem::path& path);
[[noreturn]] void refuse_output(const std::string& option, const std::filesystem::path& path, const char* reason);

} // namespace stage
