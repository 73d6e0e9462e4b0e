#include "stage/sprites/repack.h"

#include <fmt/format.h>
#include <stb_rect_pack.h>

#include <algorithm>
#include <map>

#include "stage/errors.h"

namespace stage {
namespace {

constexpr int kMaxRepackedSide = 8192;
constexpr size_t kMaxPages = 64;

/// The position on its page of a pixel of the upright region.
glm::ivec2 stored_pixel(const AtlasRegion& region, glm::ivec2 at) {
    switch (region.rotation) {
        case AtlasRegion::Rotation::kClockwise: return region.corner + glm::ivec2(region.size.x - 1 - at.y, at.x);
        case AtlasRegion::Rotation::kCounterclockwise:
            return region.corner + glm::ivec2(at.y, region.size.y - 1 - at.x);
        case AtlasRegion::Rotation::kNone: break;
    }
    return region.corner + at;
}

bool is_in_triangles(const std::vector<vec2>& corners, glm::dvec2 point) {
    for (size_t i = 0; i < corners.size(); i += 3) {
        const auto side = [&](size_t from, size_t to) {
            const glm::dvec2 a = glm::dvec2(corners[i + from]) - point, b = glm::dvec2(corners[i + to]) - point;
            return a.x * b.y - a.y * b.x;
        };
        const auto [min_side, max_side] = std::minmax({side(0, 1), side(1, 2), side(2, 0)});
        if (min_side != max_side ? min_side >= 0 || max_side <= 0 : min_side != 0) return true;
    }
    return false;
}

/// W3C Compositing and Blending Level 1, source over. Neither colour is premultiplied.
vec4 composite(vec4 backdrop, vec4 source, BlendMode blend) {
    const float alpha = source.a + backdrop.a * (1 - source.a);
    vec3 blended;
    for (int i = 0; i < 3; ++i) blended[i] = glm::mix(source[i], blend(backdrop[i], source[i]), backdrop.a);
    return {glm::mix(vec3(backdrop), blended, source.a / alpha), alpha};
}

/// Places the rectangles, and returns the size that holds them.
Size pack_rectangles(std::vector<stbrp_rect>& rectangles, Size page) {
    double area = 0;
    int widest = 1;
    for (const stbrp_rect& rectangle : rectangles) {
        area += double(rectangle.w) * rectangle.h;
        widest = std::max(widest, rectangle.w);
    }
    for (const int width : {std::max(int(std::min(1.1 * std::sqrt(area), 1e6)), widest), kMaxRepackedSide}) {
        if (width > kMaxRepackedSide) continue;
        std::vector<stbrp_node> nodes(width);
        stbrp_context packer;
        stbrp_init_target(&packer, width, kMaxRepackedSide - 1, nodes.data(), width);
        if (stbrp_pack_rects(&packer, rectangles.data(), int(rectangles.size())) == 0) continue;
        Size size = {uint32_t(width), 1};
        for (const stbrp_rect& rectangle : rectangles)
            size.height = std::max(size.height, uint32_t(rectangle.y + rectangle.h));
        // A painted map's size tells whether it is laid out as the page or as the new image.
        size.height += uint32_t(size == page);
        return size;
    }
    throw BadInput(fmt::format("its frames do not fit together in {0}x{0} pixels; split it into several atlases",
                               kMaxRepackedSide));
}

} // namespace

bool needs_repacking(const Atlas& atlas) {
    return atlas.pages.size() > 1 || std::ranges::any_of(atlas.regions, [](const AtlasRegion& region) {
               return !region.layers.empty() || !region.triangles.empty() ||
                      region.rotation == AtlasRegion::Rotation::kCounterclockwise ||
                      std::min(region.size.x, region.size.y) == 0;
           });
}

RepackedSheet::RepackedSheet(Atlas& atlas, const std::vector<Image>& pages) {
    if (pages.size() > kMaxPages)
        throw BadInput(fmt::format("the atlas has {} pages, but may have at most {}", pages.size(), kMaxPages));
    // Frames that share a region of a page share a rectangle. A rectangle's id is its first frame.
    std::vector<stbrp_rect> rectangles;
    std::vector<size_t> rectangle_of_frame;
    std::map<std::array<int, 7>, size_t> known;
    for (int i = 0; i < int(atlas.regions.size()); ++i) {
        const AtlasRegion& region = atlas.regions[i];
        const Size page = pages[region.page].size;
        if (region.layers.empty() &&
            any(greaterThan(region.corner + region.size, glm::ivec2(page.width, page.height)))) {
            throw BadInput(fmt::format("frame {} is {}x{} at ({}, {}), but must lie within the image, which is {}x{}",
                                       i, region.size.x, region.size.y, region.corner.x, region.corner.y, page.width,
                                       page.height));
        }
        const int unshared = region.layers.empty() && region.triangles.empty() ? -1 : i;
        const auto [entry, is_new] = known.try_emplace({unshared, int(region.page), region.corner.x, region.corner.y,
                                                        region.size.x, region.size.y, int(region.rotation)},
                                                       rectangles.size());
        const glm::ivec2 size = max(region.upright_size(), 1);
        if (is_new) rectangles.push_back({.id = i, .w = size.x, .h = size.y});
        rectangle_of_frame.push_back(entry->second);
    }

    image.size = pack_rectangles(rectangles, pages[0].size);
    image.pixels.resize(4 * image.size.pixels());
    origins_.resize(image.size.pixels());
    for (const stbrp_rect& rectangle : rectangles) {
        const AtlasRegion& region = atlas.regions[rectangle.id];
        const glm::ivec2 corner(rectangle.x, rectangle.y);
        if (region.layers.empty()) draw(region, pages[region.page], corner, nullptr);
        for (const auto& [number, blend] : region.layers) {
            const AtlasRegion& layer = atlas.regions[number];
            draw(layer, pages[layer.page], corner + layer.offset - region.offset, blend);
        }
    }
    for (size_t i = 0; i < atlas.frames.size(); ++i) {
        const stbrp_rect& rectangle = rectangles[rectangle_of_frame[i]];
        OozeSpriteFrame& frame = atlas.frames[i];
        frame = {uint32_t(rectangle.x),
                 uint32_t(rectangle.y),
                 uint32_t(rectangle.w),
                 uint32_t(rectangle.h),
                 0,
                 {frame.trim[0], frame.trim[1]},
                 {frame.full_size[0], frame.full_size[1]}};
    }
}

void RepackedSheet::draw(const AtlasRegion& region, const Image& page, glm::ivec2 corner, BlendMode blend) {
    const glm::ivec2 size = region.upright_size();
    for (int i = 0; i < size.x * size.y; ++i) {
        const glm::ivec2 at(i % size.x, i / size.x), stored = stored_pixel(region, at);
        const size_t from = size_t(stored.y) * page.size.width + stored.x,
                     to = size_t(corner.y + at.y) * image.size.width + corner.x + at.x;
        const uint8_t* source = &page.pixels[4 * from];
        uint8_t* target = &image.pixels[4 * to];
        if (source[3] == 0 ||
            (!region.triangles.empty() && !is_in_triangles(region.triangles, glm::dvec2(stored) + 0.5)))
            continue;
        if (target[3] == 0 || source[3] >= 128) origins_[to] = {uint32_t(region.page), uint32_t(from)};
        if (target[3] == 0) {
            std::copy_n(source, 4, target);
            continue;
        }
        const vec4 color =
            composite(vec4(glm::make_vec4(target)) / 255.0f, vec4(glm::make_vec4(source)) / 255.0f, blend);
        for (int channel = 0; channel < 4; ++channel) target[channel] = uint8_t(std::lround(255 * color[channel]));
    }
}

Image RepackedSheet::repack_map(const std::vector<Image>& pages) const {
    const auto gather = [&]<class Channel>(std::vector<Channel> Image::*channels) {
        std::vector<Channel> gathered;
        if (std::ranges::any_of(pages, [&](const Image& page) { return (page.*channels).empty(); })) return gathered;
        gathered.reserve(4 * origins_.size());
        for (const Origin origin : origins_)
            std::copy_n(&(pages[origin.page].*channels)[4 * size_t(origin.pixel)], 4, std::back_inserter(gathered));
        return gathered;
    };
    return {image.size, gather(&Image::pixels), gather(&Image::pixels_16)};
}

} // namespace stage
