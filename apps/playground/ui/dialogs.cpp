#include "playground/ui/dialogs.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

namespace fs = std::filesystem;

/// Lists a folder. Subfolders come first, and end in a slash.
std::vector<std::string> list_folder(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.')) names.push_back(name + (entry->is_directory(ignored) ? "/" : ""));
    }
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
    names.insert(names.begin(), "../");
    return names;
}

} // namespace

void Dialogs::ask(std::string question, std::vector<Answer> answers) {
    questions_.push_back({std::move(question), std::move(answers)});
}

void Dialogs::ask_for_path(std::string question, const fs::path& suggested, std::string verb, TakePath take) {
    questions_.push_back({std::move(question),
                          {{std::move(verb)}},
                          fs::absolute(suggested).lexically_normal().string(),
                          std::move(take)});
    listed_folder_.clear();
}

bool Dialogs::draw_path(std::string& path) {
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(em(32));
    bool is_entered =
        ImGui::InputText("##path", &path, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    const fs::path folder = fs::path(path).parent_path() / ".";
    if (folder != listed_folder_) {
        listed_folder_ = folder;
        listing_ = list_folder(folder);
    }
    ImGui::BeginChild("files", {em(32), em(14)}, true);
    for (const std::string& name : listing_) {
        ImGui::PushID(&name);
        const bool is_picked =
            ImGui::Selectable("##", name == fs::path(path).filename(), ImGuiSelectableFlags_AllowDoubleClick);
        ImGui::SameLine();
        text(name);
        ImGui::PopID();
        if (!is_picked) continue;
        path = (folder / name).lexically_normal().string();
        is_entered = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !name.ends_with('/');
    }
    ImGui::EndChild();
    return is_entered;
}

std::function<void()> Dialogs::draw() {
    if (questions_.empty()) return {};
    Question& question = questions_.front();
    ImGui::OpenPopup("Question");
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5f, 0.5f});
    if (!ImGui::BeginPopupModal(
            "Question", nullptr,
            ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove))
        return {};
    ImGui::PushTextWrapPos(em(32));
    text(question.message);
    ImGui::PopTextWrapPos();
    ImGui::Spacing();
    const auto is_pressed = [](ImGuiKey key) {
        return !ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
    };
    const bool is_entered = question.take_path ? draw_path(question.path) : is_pressed(ImGuiKey_Enter);
    std::function<void()> act;
    for (const Answer& answer : question.answers) {
        if (ImGui::Button(answer.label.c_str()) || (is_entered && &answer == question.answers.data()))
            act = question.take_path ? [take = question.take_path, path = question.path] { take(path); } : answer.act;
        ImGui::SameLine();
    }
    if (ImGui::Button("Cancel") || is_pressed(ImGuiKey_Escape) || act) {
        ImGui::CloseCurrentPopup();
        questions_.erase(questions_.begin());
    }
    ImGui::EndPopup();
    return act;
}

} // namespace playground
