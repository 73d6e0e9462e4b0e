#include "sprite/features.h"

#include <algorithm>

namespace ooze::sprite {
namespace {

template <class Value>
float median_over(const Vector<ivec2>& part, const Value& value_at) {
    std::array<size_t, 256> counts{};
    for (const ivec2& at : part) ++counts[min(int(value_at(at)), 255)];
    int median = 0;
    for (size_t below = counts[0]; 2 * below < part.size();) below += counts[++median];
    return float(median) / 255;
}

/// A lighter shade of the body's colour has low contrast, since it is most often a painted highlight.
float contrast_of(vec3 color, vec3 body) {
    const vec3 change = color - body;
    const float lighter = dot(change, vec3(0.3f, 0.55f, 0.15f));
    return length(vec2(lighter * (lighter > 0 ? 0.6f : 1), 0.6f * length(change - lighter)));
}

} // namespace

vec3 body_color_of(const Cutout& cutout, const Vector<ivec2>& part) {
    vec3 color;
    for (int i = 0; i < 3; ++i) color[i] = median_over(part, [&](ivec2 at) { return cutout.paint[at][i]; });
    return color;
}

PixelGrid<float> find_features(const Cutout& cutout, const PixelRegions& parts, const HeightField& height_field) {
    constexpr float kMinContrast = 0.1f;
    // Contrasts are in units of the part's own shading and noise.
    PixelGrid<float> contrasts(cutout.size());
    size_t area = 0;
    for (const Vector<ivec2>& part : parts) {
        const vec3 body = body_color_of(cutout, part);
        for (const ivec2& at : part) contrasts[at] = contrast_of(vec3(cutout.paint[at]) / 255.0f, body);
        const float typical =
            max(1.8f * median_over(part, [&](ivec2 at) { return 255 * contrasts[at]; }), kMinContrast);
        for (const ivec2& at : part) contrasts[at] /= typical;
        area += part.size();
    }

    PixelGrid<float> features(cutout.size());
    for (const auto& region : regions_of(cutout.size(), [&](ivec2 at) { return contrasts[at] > 1; })) {
        const bool meets_outline = std::ranges::any_of(region, [&](ivec2 at) {
            return std::ranges::any_of(kSides, [&](ivec2 side) { return !cutout.is_inside(at + side); });
        });
        // A large region that touches the outline is a drawn contour or a band of shade, though an eye may touch it
        // too.
        const float threshold = meets_outline && 8 * region.size() > area ? 1.7f : 1;
        for (const ivec2& at : region) {
            features[at] = smoothstep(threshold, 1.5f * threshold, contrasts[at]) *
                           (meets_outline ? smoothstep(0.55f, 0.72f, height_field.thickness[at]) : 1);
        }
    }
    return features;
}

} // namespace ooze::sprite
