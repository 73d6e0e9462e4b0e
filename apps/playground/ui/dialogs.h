#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace playground {

/// A queue of modal questions.
class Dialogs {
public:
    struct Answer {
        std::string label;
        std::function<void()> act;
    };
    using TakePath = std::function<void(const std::filesystem::path&)>;

    /// Every question also gets a Cancel button.
    void ask(std::string question, std::vector<Answer> answers);
    /// Asks for a path, and lists the typed folder's files to pick from.
    void ask_for_path(std::string question, const std::filesystem::path& suggested, std::string verb, TakePath take);

    bool is_asking() const { return !questions_.empty(); }
    /// Returns the chosen answer's action, if any.
    std::function<void()> draw();

private:
    struct Question {
        std::string message;
        std::vector<Answer> answers;
        std::string path{};
        TakePath take_path{};
    };

    /// Returns whether the user confirmed the path.
    bool draw_path(std::string& path);

    std::vector<Question> questions_;
    std::filesystem::path listed_folder_;
    std::vector<std::string> listing_;
};

} // namespace playground
