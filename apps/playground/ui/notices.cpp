#include "playground/ui/notices.h"

#include <stdexcept>

#include "playground/ui/widgets.h"

namespace playground {

void Notices::show_message(std::string message) {
    constexpr size_t kMaxNotices = 3;
    std::erase_if(notices_, [&](const Notice& notice) { return notice.message == message; });
    if (notices_.size() == kMaxNotices) notices_.pop_front();
    const double seconds = 2.5 + 0.04 * double(message.size());
    notices_.push_back({std::move(message), seconds});
}

bool Notices::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        show_error(error.what());
        return false;
    }
    error_.clear();
    return true;
}

void Notices::draw(double seconds) {
    for (Notice& notice : notices_) notice.seconds_left -= std::min(seconds, 0.2);
    std::erase_if(notices_, [](const Notice& notice) { return notice.seconds_left < 0; });
    if (notices_.empty() && error().empty()) return;
    const float width = ImGui::GetIO().DisplaySize.x;
    ImGui::SetNextWindowPos({width / 2, em(2.2f)}, ImGuiCond_Always, {0.5f, 0});
    ImGui::Begin("Notices", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | (error().empty() ? ImGuiWindowFlags_NoInputs : 0));
    ImGui::PushTextWrapPos(std::min(em(30), 0.9f * width));
    if (!error().empty()) text(error(), kErrorColor);
    for (const Notice& notice : notices_) text(notice.message);
    ImGui::PopTextWrapPos();
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        error_.clear();
        file_error_.clear();
    }
    ImGui::End();
}

} // namespace playground
