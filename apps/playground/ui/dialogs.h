#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace playground {

/// Questions that must be answered before anything else is done, one after another.
class Dialogs {
public:
    struct Answer {
        std::string label;
        std::function<void()> act;
    };
    using TakePath = std::function<void(const std::filesystem::path&)>;

    /// Each may be cancelled.
    void ask(std::string question, std::vector<Answer> answers);
    /// Lists the folder of what is typed, to pick from.
    void ask_for_path(std::string question, const std::filesystem::path& suggested, std::string verb, TakePath take);

    bool is_asking() const { return !questions_.empty(); }
    /// Returns what was chosen, if anything.
    std::function<void()> draw();

private:
    struct Question {
        std::string words;
        std::vector<Answer> answers;
        std::string path{};
        TakePath take_path{};
    };

    /// Returns whether it was entered.
    bool draw_path(std::string& path);

    std::vector<Question> questions_;
    std::filesystem::path listed_folder_;
    std::vector<std::string> listing_;
};

} // namespace playground
