// Widgets and colours that the panels share.
#pragma once

#include <imgui.h>

#include <string>

#include "stage/vectors.h"

namespace playground {

inline const ImVec4 kAccent(0.3f, 0.92f, 0.82f, 1), kErrorColor(1, 0.55f, 0.45f, 1);

/// Converts font heights to pixels, so that sizes follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

inline ImVec2 to_gui(stage::vec2 v) { return {v.x, v.y}; }
inline stage::vec2 from_gui(ImVec2 v) { return {v.x, v.y}; }

inline void text(const std::string& message) { ImGui::TextUnformatted(message.c_str()); }
inline void text(const std::string& message, ImVec4 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    text(message);
    ImGui::PopStyleColor();
}
inline void dim_text(const std::string& message) { text(message, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)); }

/// Adds a tooltip to the last item drawn.
inline void tooltip(const std::string& message) {
    if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(message);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

/// An area that captures the mouse. Its coordinates run from (0, 0) at the top left to (1, 1).
struct MouseArea {
    explicit MouseArea(stage::vec2 extent) : corner(from_gui(ImGui::GetCursorScreenPos())), size(max(extent, 1.0f)) {
        ImGui::InvisibleButton("pad", to_gui(size),
                               ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    }

    ImVec2 at(stage::vec2 point) const { return to_gui(corner + point * size); }
    stage::vec2 mouse() const { return (from_gui(ImGui::GetMousePos()) - corner) / size; }

    stage::vec2 corner, size;
};

} // namespace playground
