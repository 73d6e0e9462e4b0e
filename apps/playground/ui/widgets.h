// What all of the panels share.
#pragma once

#include <imgui.h>

#include <string>

#include "stage/vectors.h"

namespace playground {

inline const ImVec4 kAccent(0.3f, 0.92f, 0.82f, 1), kAlarm(1, 0.55f, 0.45f, 1);

/// Sizes are in heights of the font, so that they follow the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

inline ImVec2 to_gui(stage::vec2 v) { return {v.x, v.y}; }
inline stage::vec2 from_gui(ImVec2 v) { return {v.x, v.y}; }

inline void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }
inline void text(const std::string& words, ImVec4 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    text(words);
    ImGui::PopStyleColor();
}
inline void dim_text(const std::string& words) { text(words, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)); }

/// For the last item.
inline void tooltip(const std::string& words) {
    if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(24));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

/// An area that takes the mouse. Places in it run from (0, 0) at its top left to (1, 1).
struct ContactPatch {
    explicit ContactPatch(stage::vec2 extent) : corner(from_gui(ImGui::GetCursorScreenPos())), size(max(extent, 1.0f)) {
        ImGui::InvisibleButton("pad", to_gui(size),
                               ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    }

    ImVec2 at(stage::vec2 place) const { return to_gui(corner + place * size); }
    stage::vec2 mouse() const { return (from_gui(ImGui::GetMousePos()) - corner) / size; }

    stage::vec2 corner, size;
};

} // namespace playground
