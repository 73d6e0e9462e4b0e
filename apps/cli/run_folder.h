#pragma once

#include <optional>

#include "cli/run.h"
#include "stage/export/json_log.h"
#include "stage/export/outputs.h"
#include "stage/scene/scene.h"

namespace cli {

/// The output files of `ooze run`. The folder holds the stats and exports of one run; a resumed run appends to them.
class RunFolder {
public:
    /// `start` is the frame that was loaded, or 0, and `bodies` are that frame's stats, in JSON. Writes nothing, and
    /// throws BadInput if the run would replace a file that must be kept.
    RunFolder(const RunOptions& options, const stage::Scene& scene, int start, std::string_view bodies);

    /// Removes an earlier run's stats and exports, except for the frames that this run continues from.
    void begin();

    void add_stats(std::string_view line) { stats_->add(line); }
    /// `kind` is one of kExportKinds. `body` is empty for a picture.
    void write_export(const std::string& body, std::string_view kind, int frame, std::string_view bytes);
    /// Writes the file of --save, --video or --gltf.
    void write(const std::filesystem::path& path, std::string_view bytes) { outputs_.write(path, bytes); }

private:
    struct ExportName {
        std::string body, kind, extension;
        int frame;
    };

    static std::optional<ExportName> parse_export_name(const std::string& file_name);
    bool will_write(const ExportName& name) const;
    void check_named_outputs();
    void read_earlier_stats(std::string_view bodies);
    bool is_in_earlier_stats(const std::filesystem::path& file, const ExportName& name) const;
    /// Whether the file is an earlier run's --video or --gltf, which this run does not replace.
    bool is_earlier_animation(const std::filesystem::path& file);
    void classify_earlier_export(const std::filesystem::path& file, const ExportName& name);
    void warn_of_earlier_files() const;

    const RunOptions& options_;
    std::set<std::string> body_names_;
    int start_;
    std::filesystem::path folder_; ///< --out, resolved
    stage::Outputs outputs_;
    std::optional<stage::JsonLog> stats_;

    // The remaining fields describe the earlier run in the folder.
    std::string kept_stats_;
    int last_kept_frame_ = 0, last_frame_ = 0;
    std::set<std::string> earlier_body_names_;
    bool is_another_run_; ///< the earlier run is not the run being resumed
    bool has_unlisted_files_ = false;
    std::vector<std::filesystem::path> to_remove_, to_list_;
    std::set<std::string> foreign_files_; ///< files that stay but are not from this run
};

} // namespace cli
