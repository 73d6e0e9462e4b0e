#include "playground/brush.h"

namespace playground {

using namespace stage;

Image transmittance_of(const Sheet& sheet) {
    Image map = sheet.image;
    std::vector<uint8_t> normals(map.pixels.size());
    const OozeSheetDef def = sheet.view();
    check(ooze_sheet_make_maps(&def, normals.data(), map.pixels.data()));
    return map;
}

void Brush::stroke(Image& map, vec2 from, vec2 to, float goal) const {
    const vec2 size(map.size.width, map.size.height);
    const float reach = std::max(radius * std::max(size.x, size.y), 1.0f);
    // Dabs lie a third of a radius apart, so that the mouse's speed does not matter.
    const int dabs = std::max(int(3 * distance(from * size, to * size) / reach), 1);
    for (int dab = 1; dab <= dabs; ++dab) {
        const vec2 center = mix(from, to, float(dab) / float(dabs)) * size;
        const glm::ivec2 first = clamp(center - reach, vec2(0), size),
                         end = clamp(center + reach + 1.0f, vec2(0), size);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) {
                const float weight =
                    flow / 3 * glm::smoothstep(1.0f, 0.0f, distance(vec2(x, y) + 0.5f, center) / reach);
                uint8_t* pixel = &map.pixels[4 * (size_t(y) * map.size.width + x)];
                std::fill_n(pixel, 3, uint8_t(std::lround(glm::mix(float(*pixel), 255 * goal, weight))));
            }
        }
    }
}

SceneDraft with_map(const SceneDraft& draft, const TableRef& sprite, Image map) {
    const std::string name = "(painted for " + draft.document.name_of(sprite) + ")";
    SceneDraft painted = {draft.document.with(sprite, "transmittance_map", write_text(name)), draft.folder,
                          draft.painted};
    painted.painted[name] = std::make_shared<Image>(std::move(map));
    return painted;
}

} // namespace playground
