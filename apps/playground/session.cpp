#include "playground/session.h"

#include <fmt/format.h>

#include <utility>

#include "stage/export/formats.h"
#include "stage/export/outputs.h"
#include "stage/files.h"
#include "stage/scene/samples.h"
#include "stage/text.h"

namespace playground {

namespace fs = std::filesystem;
using namespace stage;

namespace {

bool is_among_samples(const fs::path& file) {
    std::error_code ignored;
    const std::string from_samples = fs::relative(file, samples_folder(), ignored).generic_string();
    return !from_samples.empty() && !from_samples.starts_with("..");
}

} // namespace

EditSession::EditSession(const fs::path& file, const BackendOptions& backend_options, QualityLimits quality)
    : file_(file),
      backend_options_(backend_options),
      quality_(quality),
      read_stamp_(stamp()),
      seen_stamp_(read_stamp_),
      file_text_(read_scene_text(file)),
      draft_{{file_text_, file.string()}, file.parent_path()},
      saved_(draft_) {
    apply(draft_, true);
}

void EditSession::apply(const SceneDraft& draft, bool reads_files_again) {
    const auto files =
        reads_files_again || draft.folder != draft_.folder ? std::make_shared<SceneFiles>(draft.folder) : files_;
    files->sheets.set_painted(draft.painted);
    const auto scene = std::make_shared<Scene>(parse_scene(draft.document.text(), file_.string(), *files));
    quality_.lower(*scene);
    if (debug_view_ != OOZE_DEBUG_NONE) scene->render.debug = debug_view_;
    if (!run_ || !run_->apply_scene(scene)) {
        auto fresh = std::make_unique<SceneRun>(scene, backend_options_);
        if (run_) fresh->copy_goo_positions_from(*run_);
        run_ = std::move(fresh);
        ++run_number_;
    }
    files_ = files;
    draft_ = draft;
}

void EditSession::edit(const SceneDraft& draft) {
    if (draft == draft_) return;
    SceneDraft before = draft_;
    apply(draft);
    if (!std::exchange(is_in_gesture_, true)) undo_stack_.push_back(std::move(before));
    redo_stack_.clear();
}

void EditSession::set(const TableRef& place, const Key& key, const std::optional<std::string>& written) {
    SceneDocument edited = document().with(place, key.name, written);
    for (size_t i = 0; written && i < key.displaces.size(); ++i) edited = edited.with(place, key.displaces[i], {});
    edit(edited);
}

void EditSession::step_history(std::vector<SceneDraft>& from, std::vector<SceneDraft>& to) {
    if (from.empty()) return;
    SceneDraft left = draft_;
    apply(from.back());
    from.pop_back();
    to.push_back(std::move(left));
    end_gesture();
}

bool EditSession::is_sample() const { return is_among_samples(file_); }

bool EditSession::may_replace_its_file() const {
    std::error_code ignored;
    if (is_sample()) return false;
    return !fs::is_regular_file(file_, ignored) ||
           (reason_to_keep(file_) == nullptr && as_utf8(read_bytes(file_)) == file_text_);
}

void EditSession::check_save_path(const fs::path& file) const {
    const fs::path target = resolved_path(file);
    std::error_code ignored;
    if (!fs::exists(target, ignored)) return;
    const bool is_scene = extension_of(target) == ".toml" || fs::equivalent(target, file_, ignored);
    const char* reason = !is_scene                  ? "which is not a scene"
                         : is_among_samples(target) ? "which is a sample"
                                                    : reason_to_keep(target);
    if (reason != nullptr)
        throw BadInput(fmt::format("the scene was not saved: it would replace {}, {}", file.string(), reason));
}

fs::path EditSession::save_map(const fs::path& wanted, const Image& map) {
    SavedMap& saved = saved_maps_[wanted];
    // Only a map from an earlier save is ever replaced, and only if nobody has edited it since.
    if (saved.path.empty() || peek_bytes(saved.path) != saved.bytes) saved.path = free_path(wanted);
    std::string png = encode_png(map.pixels, map.size, 1);
    write_file(saved.path, png);
    saved.bytes = std::move(png);
    return saved.path;
}

void EditSession::save(const fs::path& file) {
    check_save_path(file);
    const fs::path folder = file.parent_path();
    make_folder(folder);
    SceneDocument written = document().moved(draft_.folder, folder);
    for (TableRef sprite = {"sprite"}; sprite.index < written.count("sprite"); ++sprite.index) {
        const auto map = draft_.painted.find(document().get(sprite, "transmittance_map").value_or(KeyValue{}).text);
        if (map == draft_.painted.end()) continue;
        const fs::path wanted = folder / fmt::format("{}.{}.png", file.stem().string(), written.name_of(sprite));
        written = written.with(sprite, "transmittance_map", write_path(save_map(wanted, *map->second), folder));
    }
    write_file(file, written.text());
    file_ = file;
    file_text_ = written.text();
    saved_ = draft_;
    read_stamp_ = seen_stamp_ = stamp();
}

EditSession::FileStamp EditSession::stamp() const {
    std::error_code missing;
    return {fs::last_write_time(file_, missing), fs::file_size(file_, missing)};
}

bool EditSession::reload_if_changed() {
    // Wait for the file to settle, since an editor may empty a file before writing it.
    if (const FileStamp now = stamp(); std::exchange(seen_stamp_, now) != now || std::exchange(read_stamp_, now) == now)
        return false;
    const std::string text = read_scene_text(file_);
    SceneDraft before = draft_;
    apply({{text, file_.string()}, file_.parent_path()}, true);
    if (before != draft_) {
        undo_stack_.push_back(std::move(before));
        redo_stack_.clear();
    }
    file_text_ = text;
    saved_ = draft_;
    end_gesture();
    return true;
}

void EditSession::restart() {
    run_ = std::make_unique<SceneRun>(run_->scene(), backend_options_);
    ++run_number_;
}

void EditSession::set_quality(QualityLimits quality) {
    const QualityLimits before = std::exchange(quality_, quality);
    if (quality.particles == before.particles && (quality.pixels > 0) == (before.pixels > 0)) return;
    try {
        apply(draft_);
    } catch (...) {
        quality_ = before;
        throw;
    }
}

void EditSession::set_debug_view(OozeDebugView view) {
    debug_view_ = view;
    apply(draft_);
}

} // namespace playground
