#include "playground/ui/brush_pad.h"

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using namespace stage;

/// Draws the map as a mesh of coloured vertices, since ImGui's Vulkan back end has no texture but its font.
void draw_map(const MouseArea& area, const Image& map, const Image& art) {
    constexpr float kCells = 15'000;
    const glm::ivec2 cells = clamp(area.size * std::sqrt(kCells / (area.size.x * area.size.y)), vec2(1), area.size);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.PrimReserve(6 * cells.x * cells.y, (cells.x + 1) * (cells.y + 1));
    const auto first = int(draw_list._VtxCurrentIdx);
    for (int y = 0; y <= cells.y; ++y) {
        for (int x = 0; x <= cells.x; ++x) {
            const vec2 point = vec2(x, y) / vec2(cells);
            const size_t pixel = 4 * (size_t(point.y * float(map.size.height - 1)) * map.size.width +
                                      size_t(point.x * float(map.size.width - 1)));
            const uint8_t grey = map.pixels[pixel];
            draw_list.PrimWriteVtx(area.at(point), ImGui::GetFontTexUvWhitePixel(),
                                   IM_COL32(grey, grey, grey, art.pixels[pixel + 3]));
            if (x == cells.x || y == cells.y) continue;
            for (const int corner : {0, 1, cells.x + 2, 0, cells.x + 2, cells.x + 1})
                draw_list.PrimWriteIdx(ImDrawIdx(first + y * (cells.x + 1) + x + corner));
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
    const MouseArea area(pixels * std::min(width / pixels.x, em(16) / pixels.y));
    if (ImGui::IsItemActivated()) last_ = area.mouse();
    if (ImGui::IsItemActive() && (ImGui::IsItemActivated() || last_ != area.mouse())) {
        brush_.stroke(map_, last_, area.mouse(), ImGui::IsMouseDown(ImGuiMouseButton_Right) ? 1 : 0);
        last_ = area.mouse();
    }
    const bool has_ended = ImGui::IsItemDeactivated();

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(area.at(vec2(0)), area.at(vec2(1)), ImGui::GetColorU32(ImGuiCol_FrameBg));
    draw_map(area, map_, sheet->image);
    if (ImGui::IsItemHovered())
        draw_list.AddCircle(ImGui::GetMousePos(), brush_.radius * std::max(area.size.x, area.size.y),
                            ImGui::GetColorU32(kAccent));
    dim_text("The left button makes the sprite denser, and the right clearer.");
    ImGui::SetNextItemWidth(half);
    ImGui::SliderFloat("##radius", &brush_.radius, 0.005f, 0.3f, "size %.3f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    ImGui::SliderFloat("##flow", &brush_.flow, 0.05f, 1, "flow %.2f", ImGuiSliderFlags_AlwaysClamp);
    return has_ended ? std::optional(map_) : std::nullopt;
}

} // namespace playground
