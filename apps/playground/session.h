#pragma once

#include "playground/document.h"
#include "playground/quality.h"
#include "playground/run.h"

namespace playground {

/// All that a save would write.
struct Draft {
    Document document;
    std::filesystem::path folder; ///< from which its files' names lead
    stage::PaintedMaps painted{};

    bool operator==(const Draft& other) const {
        return document.text() == other.document.text() && folder == other.folder && painted == other.painted;
    }
};

/// A scene that is open: its file, its edits, and its run. Whatever throws leaves all of them as they were.
class Session {
public:
    Session(const std::filesystem::path& file, const stage::Machine& machine, Quality quality);

    const Draft& draft() const { return draft_; }
    const Document& document() const { return draft_.document; }
    /// Those that come before the next end_gesture() are undone as one.
    void edit(const Draft& draft);
    void edit(Document document) { edit({std::move(document), draft_.folder, draft_.painted}); }
    /// Takes out the keys that this one displaces.
    void set(const Place& place, const stage::Key& key, const std::optional<std::string>& written);
    void end_gesture() { is_in_gesture_ = false; }
    void undo() { move_through(undone_by_, redone_by_); }
    void redo() { move_through(redone_by_, undone_by_); }

    const std::filesystem::path& file() const { return file_; }
    bool is_saved() const { return draft_ == saved_; }
    bool is_sample() const;
    /// False for a sample, a read-only file, and a file that holds something which the session has not taken on.
    bool may_replace_its_file() const;
    /// Throws BadInput if a save would replace a sample, or anything but a scene.
    void check_save_path(const std::filesystem::path& file) const;
    void save(const std::filesystem::path& file);
    /// Call it a few times a second. A change is read once it has settled, and can be undone.
    bool reload_if_changed();

    /// From the scene's start, as `ooze run` would.
    void restart();
    Quality quality() const { return quality_; }
    void set_quality(Quality quality);
    /// In place of the scene's, unless it is none.
    OozeDebugView debug_view() const { return debug_view_; }
    void set_debug_view(OozeDebugView view);

    Run& run() const { return *run_; }
    stage::Simulation& simulation() const { return run_->simulation; }
    /// Differs for each run.
    int run_number() const { return run_number_; }

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        uintmax_t size;

        bool operator==(const Stamp&) const = default;
    };

    struct SavedMap {
        std::filesystem::path path;
        std::string bytes;
    };

    /// Returns where the map went: at `wanted`, or beside whatever is there.
    std::filesystem::path save_map(const std::filesystem::path& wanted, const stage::Image& map);
    Stamp stamp() const;
    void apply(const Draft& draft, bool reads_files_again = false);
    void move_through(std::vector<Draft>& from, std::vector<Draft>& to);

    std::filesystem::path file_;
    stage::Machine machine_;
    Quality quality_;
    OozeDebugView debug_view_ = OOZE_DEBUG_NONE;
    Stamp read_stamp_, seen_stamp_;
    std::string file_text_;
    Draft draft_, saved_;
    std::vector<Draft> undone_by_, redone_by_;
    bool is_in_gesture_ = false;
    std::shared_ptr<stage::SceneFiles> files_;
    std::map<std::filesystem::path, SavedMap> saved_maps_; ///< by the path that each was first meant for
    std::unique_ptr<Run> run_;
    int run_number_ = 0;
};

} // namespace playground
