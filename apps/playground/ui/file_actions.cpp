#include "playground/ui/file_actions.h"

#include <fmt/format.h>

#include "stage/files.h"

namespace playground {

namespace fs = std::filesystem;

void FileActions::write(const fs::path& file, const std::function<void()>& then) {
    game_->session.save(file);
    notices_.set_file_error("");
    notices_.show_message("Saved " + file.string());
    if (then) then();
}

void FileActions::save(const std::function<void()>& then) {
    game_->session.may_replace_its_file() ? write(game_->session.file(), then) : save_as(then);
}

void FileActions::save_as(const std::function<void()>& then) {
    const EditSession& session = game_->session;
    const fs::path suggested = stage::free_path(session.is_sample() ? session.file().filename() : session.file());
    dialogs_.ask_for_path("Save the scene as", suggested, "Save", [this, then](fs::path file) {
        if (!file.has_filename())
            throw stage::BadInput("the scene was not saved: " + file.string() + " is a folder, so add a name");
        if (!file.has_extension()) file += ".toml";
        game_->session.check_save_path(file);
        if (std::error_code ignored; !fs::exists(stage::resolved_path(file), ignored)) return write(file, then);
        dialogs_.ask(file.string() + " is there already.", {{"Replace it", [this, file, then] { write(file, then); }}});
    });
}

void FileActions::confirm_leaving(const std::function<void()>& then) {
    if (game_->session.is_saved()) return then();
    dialogs_.ask("The scene has changes that are not saved.",
                 {{"Save", [this, then] { save(then); }}, {"Don't save", then}});
}

void FileActions::ask_for_file() {
    const EditSession& session = game_->session;
    dialogs_.ask_for_path("Open a scene, or bring in a mesh, an image or a sky",
                          (session.is_sample() ? fs::path() : session.file().parent_path()) / "./", "Open",
                          [this](const fs::path& file) { open_or_import(file); });
}

void FileActions::open_or_import(const fs::path& file) {
    const auto as = [&](FileUse how) { return [this, file, how] { use(file, how); }; };
    switch (kind_of(file)) {
        case FileKind::kScene: return confirm_leaving([this, file] { open_scene_(file); });
        case FileKind::kImage: return use(file, FileUse::kSprite);
        case FileKind::kSky: return use(file, FileUse::kSky);
        case FileKind::kMesh:
            dialogs_.ask(
                fmt::format("What should {} become?", file.filename().string()),
                {{"Goo", as(FileUse::kGoo)}, {"A soft body", as(FileUse::kSoft)}, {"A level", as(FileUse::kLevel)}});
    }
}

void FileActions::use(const fs::path& file, FileUse how) {
    PlaygroundGame& game = *game_;
    game.session.edit(with_file(game.session.draft(), file, how, game.spot()));
    game.session.end_gesture();
    if (how == FileUse::kLevel) {
        game.restart();
        game.reset_camera();
    }
    if (how == FileUse::kGoo) game.player.take_body(game.session.simulation().scene().goos.back().name);
    constexpr const char* kTables[] = {"goo", "soft", "collider", "sprite", "sky"}; // in the order of FileUse
    tune_.show({kTables[size_t(how)], game.session.document().count(kTables[size_t(how)]) - 1});
    notices_.show_message(fmt::format("Brought in {}. Ctrl+Z undoes the import.", file.filename().string()));
}

} // namespace playground
