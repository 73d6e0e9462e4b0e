#pragma once

#include "playground/game.h"
#include "playground/ui/dialogs.h"
#include "playground/ui/tune_panel.h"

namespace playground {

/// Opens, saves and imports files, and asks before any work would be lost.
class FileActions {
public:
    /// `open_scene` replaces the game.
    FileActions(std::unique_ptr<PlaygroundGame>& game, Dialogs& dialogs, Notices& notices, TunePanel& tune,
                Dialogs::TakePath open_scene)
        : game_(game), dialogs_(dialogs), notices_(notices), tune_(tune), open_scene_(std::move(open_scene)) {}

    /// `then` runs after a successful save.
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});
    /// Runs `then` at once if the scene is saved, or else after the user has chosen whether to save.
    void confirm_leaving(const std::function<void()>& then);
    void ask_for_file();
    /// Opens a scene, or imports a mesh, an image or a sky.
    void open_or_import(const std::filesystem::path& file);

private:
    void write(const std::filesystem::path& file, const std::function<void()>& then);
    void use(const std::filesystem::path& file, FileUse how);

    std::unique_ptr<PlaygroundGame>& game_;
    Dialogs& dialogs_;
    Notices& notices_;
    TunePanel& tune_;
    Dialogs::TakePath open_scene_;
};

} // namespace playground
