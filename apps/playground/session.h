#pragma once

#include "playground/document.h"
#include "playground/quality.h"
#include "playground/run.h"

namespace playground {

/// Everything that a save would write.
struct SceneDraft {
    SceneDocument document;
    std::filesystem::path folder; ///< base of the document's relative paths
    stage::PaintedMaps painted{};

    bool operator==(const SceneDraft& other) const {
        return document.text() == other.document.text() && folder == other.folder && painted == other.painted;
    }
};

/// An open scene: its file, its edit history and its run. A method that throws changes none of the three.
class EditSession {
public:
    EditSession(const std::filesystem::path& file, const stage::BackendOptions& backend_options, QualityLimits quality);

    const SceneDraft& draft() const { return draft_; }
    const SceneDocument& document() const { return draft_.document; }
    /// All edits before the next end_gesture() are undone together.
    void edit(const SceneDraft& draft);
    void edit(SceneDocument document) { edit({std::move(document), draft_.folder, draft_.painted}); }
    /// Sets or removes a key, and removes the keys that it displaces.
    void set(const TableRef& place, const stage::Key& key, const std::optional<std::string>& written);
    void end_gesture() { is_in_gesture_ = false; }
    void undo() { step_history(undo_stack_, redo_stack_); }
    void redo() { step_history(redo_stack_, undo_stack_); }

    const std::filesystem::path& file() const { return file_; }
    bool is_saved() const { return draft_ == saved_; }
    bool is_sample() const;
    /// False for a sample, a read-only file, or a file with changes that the session has not loaded.
    bool may_replace_its_file() const;
    /// Throws BadInput if a save would replace a sample, or anything but a scene.
    void check_save_path(const std::filesystem::path& file) const;
    void save(const std::filesystem::path& file);
    /// Call a few times per second. A change is loaded once the file has settled, and can be undone.
    bool reload_if_changed();

    /// Restarts from the scene's start, as `ooze run` would.
    void restart();
    QualityLimits quality() const { return quality_; }
    void set_quality(QualityLimits quality);
    /// Overrides the scene's debug view, unless it is OOZE_DEBUG_NONE.
    OozeDebugView debug_view() const { return debug_view_; }
    void set_debug_view(OozeDebugView view);

    SceneRun& run() const { return *run_; }
    stage::Simulation& simulation() const { return run_->simulation; }
    /// Increases with each new run.
    int run_number() const { return run_number_; }

private:
    struct FileStamp {
        std::filesystem::file_time_type time;
        uintmax_t size;

        bool operator==(const FileStamp&) const = default;
    };

    struct SavedMap {
        std::filesystem::path path;
        std::string bytes;
    };

    /// Returns the path used: `wanted`, or a numbered name if another file is there.
    std::filesystem::path save_map(const std::filesystem::path& wanted, const stage::Image& map);
    FileStamp stamp() const;
    void apply(const SceneDraft& draft, bool reads_files_again = false);
    void step_history(std::vector<SceneDraft>& from, std::vector<SceneDraft>& to);

    std::filesystem::path file_;
    stage::BackendOptions backend_options_;
    QualityLimits quality_;
    OozeDebugView debug_view_ = OOZE_DEBUG_NONE;
    FileStamp read_stamp_; ///< the file when it was last loaded or saved
    FileStamp seen_stamp_; ///< the file at the last poll
    std::string file_text_;
    SceneDraft draft_, saved_;
    std::vector<SceneDraft> undo_stack_, redo_stack_;
    bool is_in_gesture_ = false;
    std::shared_ptr<stage::SceneFiles> files_;
    std::map<std::filesystem::path, SavedMap> saved_maps_; ///< keyed by the path first wanted
    std::unique_ptr<SceneRun> run_;
    int run_number_ = 0;
};

} // namespace playground
