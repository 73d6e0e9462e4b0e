#pragma once

#include "playground/game.h"
#include "playground/ui/dialogs.h"
#include "playground/ui/tune_panel.h"

namespace playground {

/// Opening, saving and bringing in files, with the questions that keep any work from being lost.
class FileActions {
public:
    /// `open_scene` replaces the game.
    FileActions(std::unique_ptr<Game>& game, Dialogs& dialogs, Notices& notices, TunePanel& tune,
                Dialogs::TakePath open_scene)
        : game_(game), dialogs_(dialogs), notices_(notices), tune_(tune), open_scene_(std::move(open_scene)) {}

    /// `then` follows a success.
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});
    /// At once if all is saved, and else when the user has said what to do about that.
    void leave_scene(const std::function<void()>& then);
    void ask_for_file();
    /// A scene, a mesh, an image or a sky.
    void bring(const std::filesystem::path& file);

private:
    void write(const std::filesystem::path& file, const std::function<void()>& then);
    void use(const std::filesystem::path& file, FileUse how);

    std::unique_ptr<Game>& game_;
    Dialogs& dialogs_;
    Notices& notices_;
    TunePanel& tune_;
    Dialogs::TakePath open_scene_;
};

} // namespace playground
