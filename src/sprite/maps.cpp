#include "sprite/maps.h"

#include <algorithm>
#include <limits>

#include "sprite/features.h"

namespace ooze::sprite {
namespace {

/// A definition's map, with 8 or 16 bits a channel.
struct PaintedMap {
    const uint8_t* channels_8;
    const uint16_t* channels_16;

    bool is_given() const { return channels_8 != nullptr || channels_16 != nullptr; }
    /// Red, green and blue, from 0 to max_value().
    vec3 color_at(size_t offset) const {
        return channels_16 != nullptr ? vec3(load3(channels_16 + offset)) : vec3(load3(channels_8 + offset));
    }
    float max_value() const { return channels_16 != nullptr ? 65535 : 255; }
};

PaintedMap normal_map_of(const OozeSheetDef& def) { return {def.normal_map, def.normal_map_16}; }

PixelGrid<vec2> painted_normals(const Cutout& cutout, const PaintedMap& map) {
    PixelGrid<vec2> normals(cutout.size());
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
        const vec3 normal = map.color_at(cutout.byte_offset_of(at)) / (0.5f * map.max_value()) - 1.0f;
        normals[at] = normalize_or({normal.x, normal.y, max(normal.z, 0.0f)}, {0, 0, 1});
    });
    return normals;
}

/// The volume that the normals describe if green is up, as the first moment of their slopes. Negative if green is down.
double volume_under(const Cutout& cutout, const PixelGrid<vec2>& normals) {
    double count = 0, rows = 0, leans = 0, moment = 0;
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
        if (cutout.is_inside(at)) {
            ++count;
            rows += at.y;
            leans += normals[at].y;
            moment += double(at.y) * normals[at].y;
        }
    });
    return rows * leans / max(count, 1.0) - moment;
}

void complete(FrameMaps& maps, const OozeSheetDef& def) {
    const Cutout& cutout = maps.cutout;
    const PixelRegions parts = regions_of(cutout.size(), [&](ivec2 at) { return cutout.is_inside(at); });
    maps.transmittance = PixelGrid<float>(cutout.size(), 1);
    if (parts.empty()) return;
    maps.body_color = body_color_of(cutout, *std::ranges::max_element(parts, {}, &Vector<ivec2>::size));
    const bool has_normals = normal_map_of(def).is_given();
    if (const PaintedMap map = {def.transmittance_map, def.transmittance_map_16}; map.is_given()) {
        for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
            maps.transmittance[at] = dot(map.color_at(cutout.byte_offset_of(at)), vec3(1)) / (3 * map.max_value());
        });
        maps.radius = radius_of(cutout);
        if (!has_normals) maps.normals = inflate(cutout, parts).normals;
        return;
    }
    HeightField height_field = has_normals ? integrate(cutout, parts, std::move(maps.normals)) : inflate(cutout, parts);
    const PixelGrid<float> features = find_features(cutout, parts, height_field);
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
        maps.transmittance[at] = exp(-float(OOZE_SPRITE_DEPTH) * height_field.thickness[at]) * (1 - features[at]);
    });
    maps.normals = std::move(height_field.normals);
    maps.radius = height_field.radius;
}

} // namespace

Vector<FrameMaps> make_maps(const OozeSheetDef& def, Threads& threads) {
    Vector<FrameMaps> all;
    const PaintedMap painted = normal_map_of(def);
    double volume = 0;
    for (const OozeSpriteFrame& frame : frames_of(def)) {
        FrameMaps& maps = all.emplace_back(FrameMaps{frame, Cutout(def, frame)});
        maps.normals = painted.is_given() ? painted_normals(maps.cutout, painted) : PixelGrid<vec2>(maps.cutout.size());
        if (painted.is_given()) volume += volume_under(maps.cutout, maps.normals);
    }
    const bool is_green_down = def.green == OOZE_GREEN_AUTO ? volume < 0 : def.green == OOZE_GREEN_DOWN;
    threads.for_each(int(all.size()), [&](int i) {
        for (vec2& normal : all[i].normals.values) normal.y *= is_green_down ? -1 : 1;
        complete(all[i], def);
    });
    return all;
}

template <class Channel>
void write_maps(const OozeSheetDef& def, const Vector<FrameMaps>& all, Channel* normals, Channel* transmittance) {
    const auto put = [](Channel* to, vec3 color) {
        const vec4 values = round(clamp(vec4(color, 1), 0.0f, 1.0f) * float(std::numeric_limits<Channel>::max()));
        for (int i = 0; i < 4; ++i) to[i] = Channel(values[i]);
    };
    for (size_t offset = 0; offset < size_t(4) * def.width * def.height; offset += 4) {
        put(normals + offset, {0.5f, 0.5f, 1});
        put(transmittance + offset, vec3(1));
    }
    for (const FrameMaps& maps : all) {
        for_each_pixel(maps.cutout.size(), 1, [&](ivec2 at) {
            const vec2 normal = maps.normals[at];
            // Tightly packed frames overlap where they are transparent.
            if (maps.cutout.paint[at].a == 0 && (normal == vec2(0) || normal_map_of(def).is_given())) return;
            put(normals + maps.cutout.byte_offset_of(at),
                0.5f + 0.5f * vec3(normal, sqrt(max(1 - dot(normal, normal), 0.0f))));
            put(transmittance + maps.cutout.byte_offset_of(at), vec3(maps.transmittance[at]));
        });
    }
}

template void write_maps(const OozeSheetDef&, const Vector<FrameMaps>&, uint8_t*, uint8_t*);
template void write_maps(const OozeSheetDef&, const Vector<FrameMaps>&, uint16_t*, uint16_t*);

} // namespace ooze::sprite
