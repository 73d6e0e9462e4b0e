#include "playground/ui/brush_pad.h"

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using namespace stage;

/// As a mesh of coloured points, since ImGui's Vulkan back end has no texture but its font.
void draw_map(const ContactPatch& pad, const Image& map, const Image& art) {
    constexpr float kCells = 15'000;
    const glm::ivec2 cells = clamp(pad.size * std::sqrt(kCells / (pad.size.x * pad.size.y)), vec2(1), pad.size);
    ImDrawList& ink = *ImGui::GetWindowDrawList();
    ink.PrimReserve(6 * cells.x * cells.y, (cells.x + 1) * (cells.y + 1));
    const auto first = int(ink._VtxCurrentIdx);
    for (int y = 0; y <= cells.y; ++y) {
        for (int x = 0; x <= cells.x; ++x) {
            const vec2 place = vec2(x, y) / vec2(cells);
            const size_t pixel = 4 * (size_t(place.y * float(map.size.height - 1)) * map.size.width +
                                      size_t(place.x * float(map.size.width - 1)));
            const uint8_t grey = map.pixels[pixel];
            ink.PrimWriteVtx(pad.at(place), ImGui::GetFontTexUvWhitePixel(),
                             IM_COL32(grey, grey, grey, art.pixels[pixel + 3]));
            if (x == cells.x || y == cells.y) continue;
            for (const int corner : {0, 1, cells.x + 2, 0, cells.x + 2, cells.x + 1})
                ink.PrimWriteIdx(ImDrawIdx(first + y * (cells.x + 1) + x + corner));
        }
    }
}

} // namespace

std::optional<Image> BrushPad::draw(const std::shared_ptr<const Sheet>& sheet) {
    if (sheet != sheet_) {
        map_ = transmittance_of(*sheet);
        sheet_ = sheet;
    }
    const float width = ImGui::GetContentRegionAvail().x, half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    const vec2 pixels(map_.size.width, map_.size.height);
    const ContactPatch pad(pixels * std::min(width / pixels.x, em(16) / pixels.y));
    if (ImGui::IsItemActivated()) last_ = pad.mouse();
    if (ImGui::IsItemActive() && (ImGui::IsItemActivated() || last_ != pad.mouse())) {
        brush_.stroke(map_, last_, pad.mouse(), ImGui::IsMouseDown(ImGuiMouseButton_Right) ? 1 : 0);
        last_ = pad.mouse();
    }
    const bool has_ended = ImGui::IsItemDeactivated();

    ImDrawList& ink = *ImGui::GetWindowDrawList();
    ink.AddRectFilled(pad.at(vec2(0)), pad.at(vec2(1)), ImGui::GetColorU32(ImGuiCol_FrameBg));
    draw_map(pad, map_, sheet->image);
    if (ImGui::IsItemHovered())
        ink.AddCircle(ImGui::GetMousePos(), brush_.radius * std::max(pad.size.x, pad.size.y),
                      ImGui::GetColorU32(kAccent));
    dim_text("The left button thickens it, and the right thins it.");
    ImGui::SetNextItemWidth(half);
    ImGui::SliderFloat("##radius", &brush_.radius, 0.005f, 0.3f, "size %.3f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    ImGui::SliderFloat("##flow", &brush_.flow, 0.05f, 1, "flow %.2f", ImGuiSliderFlags_AlwaysClamp);
    return has_ended ? std::optional(map_) : std::nullopt;
}

} // namespace playground
