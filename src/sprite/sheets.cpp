#include "sprite/sheets.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"

namespace ooze::sprite {
namespace {

uvec2 pack_texel(const SpriteTexel& texel) {
    const glm::uvec3 maps = round((texel.maps + vec3(1, 1, 0)) * vec3(2047, 2047, 255));
    return {glm::packUnorm4x8(texel.paint), maps.x | maps.y << 12 | maps.z << 24};
}

/// Every mip level covers the same rectangle, so that a mirrored frame has mirrored levels.
void append_mip_level(Vector<uvec2>& texels, ivec2 size) {
    const size_t first = texels.size() - size_t(size.x) * size.y;
    const ivec2 half = (size + 1) / 2;
    for_each_pixel(half, 0, [&](ivec2 at) {
        const ivec2 low = at * size, end = low + size; // in units of 1 / `half` of a source texel
        SpriteTexel sum = {vec4(0), vec3(0)};
        for_each_pixel((end - 1) / half - low / half + 1, 0, [&](ivec2 offset) {
            const ivec2 from = low / half + offset, overlap = min(end, (from + 1) * half) - max(low, from * half);
            const SpriteTexel texel = scaled(fields_of(texels[first + size_t(from.y) * size.x + from.x]));
            const float weight = texel.paint.a * float(overlap.x * overlap.y) / float(size.x * size.y);
            sum.paint += weight * vec4(vec3(texel.paint), 1);
            sum.maps += weight * texel.maps;
        });
        const float alpha = max(sum.paint.a, 1e-9f);
        texels.push_back(pack_texel({vec4(vec3(sum.paint) / alpha, alpha), sum.maps / alpha}));
    });
}

/// Whether every frame is small, with hard edges and few colours.
bool is_pixel_art(const Vector<FrameMaps>& all) {
    constexpr int kMaxPixels = 96, kMaxColors = 64;
    return std::ranges::all_of(all, [](const FrameMaps& maps) {
        if (max(maps.cutout.size().x, maps.cutout.size().y) > kMaxPixels + 2) return false;
        OrderedSet<uint32_t> colors, alphas;
        for (const Rgba8& paint : maps.cutout.paint.values) {
            colors.insert(paint.r | paint.g << 8 | paint.b << 16);
            alphas.insert(paint.a);
        }
        return alphas.size() <= 4 && colors.size() <= kMaxColors;
    });
}

} // namespace

int Sheets::add(const OozeSheetDef& def, Threads& threads) {
    constexpr size_t kMaxTexels = size_t(1) << 27;
    const Vector<FrameMaps> all = make_maps(def, threads);
    size_t texels = texels_.size() + links_.size() / 2;
    for (const FrameMaps& maps : all) texels += maps.normals.values.size() * 3 / 2 + kWaveCells / 2;
    if (texels > kMaxTexels)
        throw Error(OOZE_BAD_ARGUMENT,
                    "a world's sprite sheets may take at most 1 GB; release some, or use smaller ones", "image");
    Sheet sheet = {.is_crisp = def.filter == OOZE_FILTER_AUTO ? is_pixel_art(all) : def.filter == OOZE_FILTER_CRISP};
    for (const FrameMaps& maps : all) add_links(sheet.frames.emplace_back(add_frame(maps)));
    sheet.texel_count = int(texels_.size()) - sheet.frames[0].first_texel;
    return table_.add(std::move(sheet));
}

SpriteFrame Sheets::add_frame(const FrameMaps& maps) {
    const Cutout& cutout = maps.cutout;
    const OozeSpriteFrame& given = maps.frame;
    const bool is_rotated = given.rotated != 0;
    const ivec2 stored = cutout.size() - 2, size = is_rotated ? ivec2(stored.y, stored.x) : stored;
    const ivec2 skipped = cutout.corner + 1 - ivec2(given.x, given.y);
    const ivec2 top_left = ivec2(given.trim[0], given.trim[1]) +
                           (is_rotated ? ivec2(skipped.y, int(given.width) - skipped.x - stored.x) : skipped);
    SpriteFrame frame = {
        .full_size = {given.full_size[0], given.full_size[1]},
        .size = cutout.is_empty() ? ivec2(0) : size,
        .corner = {top_left.x - 0.5 * given.full_size[0], int(given.full_size[1]) - top_left.y - size.y},
        .first_texel = int(texels_.size()),
        .levels = 1,
        .first_link = int(links_.size()),
        .min_alpha = cutout.min_alpha(),
        .radius = max(maps.radius, 0.5f),
        .body_color = maps.body_color};
    for_each_pixel(size, 0, [&](ivec2 at) {
        const ivec2 from = 1 + (is_rotated ? ivec2(at.y, at.x) : ivec2(at.x, size.y - 1 - at.y));
        const vec2 normal = maps.normals[from];
        texels_.push_back(pack_texel({vec4(cutout.paint[from]) / 255.0f,
                                      {is_rotated ? vec2(-normal.y, normal.x) : normal, maps.transmittance[from]}}));
    });
    for (ivec2 level = size; level != ivec2(1); level = (level + 1) / 2, ++frame.levels)
        append_mip_level(texels_, level);
    return frame;
}

// A cell is live only if all of its pixels are inside, so even the thinnest gap stops a wave.
void Sheets::add_links(const SpriteFrame& frame) {
    constexpr float kSlowest = 0.35f, kSlack = 1e-3f;
    PixelGrid<float> speeds{ivec2(kWaveSide)};
    for_each_pixel(speeds.size, 0, [&](ivec2 cell) {
        const ivec2 low = floor(frame.from_cells(cell) - frame.corner + kSlack),
                    end = ceil(frame.from_cells(cell + 1) - frame.corner - kSlack);
        bool lives = true;
        for_each_pixel(end - low, 0, [&](ivec2 offset) { lives = lives && is_inside(frame, low + offset); });
        if (!lives) return;
        const vec2 normal = 0.5f * (texel_at(frame, low).maps + texel_at(frame, end - 1).maps);
        speeds[cell] = sqrt(max(1 - dot(normal, normal), kSlowest * kSlowest));
    });
    for_each_pixel(speeds.size, 0, [&](ivec2 cell) {
        vec4 links(0);
        for (int side = 0; side < 4; ++side) {
            if (speeds.holds(cell + kSides[side])) links[side] = min(speeds[cell], speeds[cell + kSides[side]]);
        }
        links_.push_back(glm::packUnorm4x8(links));
    });
}

Compaction Sheets::free_unused(Cleanup cleanup) {
    table_.sweep();
    Compaction texels;
    Compaction links;
    table_.for_each([&](int, const Sheet& sheet) {
        texels.keep(sheet.frames[0].first_texel, sheet.texel_count);
        links.keep(sheet.frames[0].first_link, int(sheet.frames.size()) * kWaveCells);
    });
    revision_ += texels.apply(texels_, cleanup) ? 1 : 0;
    revision_ += links.apply(links_, cleanup) ? 1 : 0;
    table_.for_each([&](int, Sheet& sheet) {
        for (SpriteFrame& frame : sheet.frames) {
            frame.first_texel = texels.new_index(frame.first_texel);
            frame.first_link = links.new_index(frame.first_link);
        }
    });
    return links;
}

void serialize_struct(auto& archive, SpriteFrame& frame) {
    archive("full_size", frame.full_size);
    archive("size", frame.size);
    archive("corner", frame.corner);
    archive("first_texel", frame.first_texel);
    archive("levels", frame.levels);
    archive("first_link", frame.first_link);
    archive("min_alpha", frame.min_alpha);
    archive("radius", frame.radius);
    archive("body_color", frame.body_color);
}

void Sheet::serialize(Archive& archive) {
    archive.streams("frames", frames);
    archive("is_crisp", is_crisp);
    archive("texel_count", texel_count);
}

void Sheets::serialize(Archive& archive) {
    table_.serialize(archive);
    archive("texels", texels_);
    archive("links", links_);
    table_.for_each([&](int /*number*/, const Sheet& sheet) {
        archive.expect(is_within(sheet.frames[0].first_texel, sheet.texel_count, texels_.size()) &&
                       is_within(sheet.frames[0].first_link, std::ssize(sheet.frames) * kWaveCells, links_.size()));
        for (const SpriteFrame& frame : sheet.frames) {
            archive.expect(all(greaterThan(frame.full_size, ivec2(0))) && all(greaterThanEqual(frame.size, ivec2(0))) &&
                           is_within(frame.first_texel, int64_t(frame.size.x) * frame.size.y, texels_.size()) &&
                           is_within(frame.first_link, kWaveCells, links_.size()));
        }
    });
}

SpriteTexel Sheets::texel_at(const SpriteFrame& frame, ivec2 at) const {
    return scaled(fields_of(texels_[frame.first_texel + at.y * frame.size.x + at.x]));
}

bool Sheets::is_inside(const SpriteFrame& frame, ivec2 at) const {
    return at.x >= 0 && at.y >= 0 && at.x < frame.size.x && at.y < frame.size.y &&
           int(texels_[frame.first_texel + at.y * frame.size.x + at.x].x >> 24) >= frame.min_alpha;
}

bool Sheets::shows(const SpriteFrame& frame, vec2 pixel) const {
    return is_inside(frame, floor(clamp(pixel - frame.corner, -1.0f, 1e6f)));
}

uint32_t Sheets::links_at(const SpriteFrame& frame, ivec2 cell) const {
    return cell == clamp(cell, 0, kWaveSide - 1) ? links_[frame.first_link + cell.y * kWaveSide + cell.x] : 0;
}

std::optional<ivec2> Sheets::cell_near(const SpriteFrame& frame, vec2 pixel) const {
    constexpr float kMaxDistance = 6; // cells
    if (links_at(frame, floor(frame.to_cells(pixel))) != 0) return floor(frame.to_cells(pixel));
    const int reach = int(kMaxDistance * frame.cell_size()) + 1;
    const ivec2 start = floor(pixel - frame.corner);
    PixelGrid<uint8_t> is_seen(ivec2(2 * reach + 1));
    Vector<ivec2> reached = {start};
    std::optional<ivec2> found;
    flood(reached, [&](ivec2, ivec2 at) {
        const ivec2 near = at - start + reach, cell = floor(frame.to_cells(frame.corner + vec2(at) + 0.5f));
        if (found || !is_seen.holds(near) || !is_inside(frame, at) || std::exchange(is_seen[near], 1) != 0)
            return false;
        if (links_at(frame, cell) != 0) found = cell;
        return true;
    });
    return found;
}

PixelGrid<int> Sheets::cells_of(const SpriteFrame& frame) const {
    PixelGrid<int> cells(frame.size, -1);
    Vector<ivec2> reached;
    for_each_pixel(frame.size, 0, [&](ivec2 at) {
        const ivec2 cell = floor(frame.to_cells(frame.corner + vec2(at) + 0.5f));
        if (links_at(frame, cell) != 0) {
            cells[at] = cell.y * kWaveSide + cell.x;
            reached.push_back(at);
        }
    });
    flood(reached, [&](ivec2 from, ivec2 to) {
        if (!is_inside(frame, to) || cells[to] >= 0) return false;
        cells[to] = cells[from];
        return true;
    });
    return cells;
}

} // namespace ooze::sprite
