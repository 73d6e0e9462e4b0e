#include "crawl/blob_model.h"

namespace ooze::crawl {
namespace {

struct BlobMesh {
    Vector<vec3> positions;
    Vector<vec2> uvs;
    Vector<uint32_t> indices;

    /// Appends a closed surface of rings, from the pole at position_at(0, _) to the pole at position_at(1, _). The
    /// texture is projected as seen from the first pole. Returns the number of triangles added.
    template <class PositionAt>
    size_t add(uint32_t rings, uint32_t around, const PositionAt& position_at) {
        const auto first = uint32_t(positions.size());
        const size_t before = indices.size();
        for (uint32_t ring = 0; ring <= rings; ++ring) {
            const bool is_pole = ring % rings == 0;
            for (uint32_t i = 0; i < (is_pole ? 1 : around); ++i) {
                const float down = float(ring) / float(rings), angle = float(2 * kPi * i / around);
                positions.push_back(position_at(down, vec2(cos(angle), sin(angle))));
                uvs.push_back(0.5f + 0.49f * sin(float(kPi) * min(down, 0.5f)) * vec2(cos(angle), -sin(angle)));
            }
        }
        const auto at = [&](uint32_t ring, uint32_t i) {
            return ring == 0 ? first : first + 1 + (ring - 1) * around + (ring == rings ? 0 : i % around);
        };
        for (uint32_t ring = 0; ring < rings; ++ring) {
            for (uint32_t i = 0; i < around; ++i) {
                if (ring > 0) indices.insert(indices.end(), {at(ring, i), at(ring + 1, i + 1), at(ring, i + 1)});
                if (ring + 1 < rings)
                    indices.insert(indices.end(), {at(ring, i), at(ring + 1, i), at(ring + 1, i + 1)});
            }
        }
        return (indices.size() - before) / 3;
    }
};

/// A point on the blob's body: a dome that curls in to a flat base.
vec3 on_body(float down, vec2 around) {
    // KWidest and kFoot are fractions of the rings.
    constexpr float kWidest = 0.45f, kFoot = 0.7f, kCurl = 0.24f;
    const auto quarter = float(kPi / 2);
    const float dome = quarter * down / kWidest, curl = quarter * (down - kWidest) / (kFoot - kWidest);
    const vec2 side = down < kWidest ? vec2(sin(dome), kCurl + cos(dome))
                      : down < kFoot ? vec2(1 - 0.8f * kCurl * (1 - cos(curl)), kCurl * (1 - sin(curl)))
                                     : vec2((1 - 0.8f * kCurl) * (1 - down) / (1 - kFoot), 0);
    return {side.x * around.y, side.y, side.x * around.x};
}

int add_eye_texture(Textures& textures) {
    constexpr int kSide = 128;
    Vector<uint32_t> texels;
    for (int i = 0; i < kSide * kSide; ++i) {
        const vec2 at = (vec2(ivec2(i % kSide, i / kSide)) + 0.5f) * (2.0f / kSide) - 1.0f;
        const auto disc = [&](vec2 center, float radius) {
            return 1 - smoothstep(radius - 0.015f, radius + 0.015f, distance(at, center));
        };
        const float glow = smoothstep(0.3f, 0.62f, length(at)) * smoothstep(-0.3f, 0.5f, at.y);
        vec3 color =
            mix(vec3(0.96f), mix(vec3(0.04f, 0.07f, 0.08f), vec3(0.25f, 0.42f, 0.42f), glow), disc({0, 0}, 0.65f));
        color = mix(color, vec3(1), max(disc({-0.2f, -0.24f}, 0.17f), disc({0.24f, 0.2f}, 0.075f)));
        texels.push_back(glm::packUnorm4x8(vec4(color, 1)));
    }
    return textures.add(reinterpret_cast<const uint8_t*>(texels.data()), ivec2(kSide));
}

} // namespace

int add_blob(Models& models) {
    BlobMesh parts;
    const size_t body = parts.add(20, 32, on_body);
    size_t eyes = 0;
    for (const float side : {-1.0f, 1.0f}) {
        const vec3 normal = normalize(vec3(0.3f * side, 0.46f, 0.84f)), center = 0.96f * normal + vec3(0, 0.24f, 0);
        const vec3 ahead = normalize(normal + vec3(0, 0, 0.35f)), right = normalize(cross(vec3(0, 1, 0), ahead));
        eyes += parts.add(6, 24, [&](float down, vec2 around) {
            const vec3 ball =
                vec3(sin(float(kPi) * down) * around, cos(float(kPi) * down)) * vec3(0.19f, 0.235f, 0.12f);
            return center + mat3(right, cross(ahead, right), ahead) * ball;
        });
    }
    const std::array<OozeModelPart, 2> model_parts = {
        {{body, {1, 1, 1, 0}}, {eyes, {1, 1, 1, 1}, add_eye_texture(models.textures)}}};
    return models.add({.mesh = {&parts.positions[0].x, parts.indices.data(), parts.positions.size(), body + eyes},
                       .uvs = &parts.uvs[0].x,
                       .parts = model_parts.data(),
                       .part_count = model_parts.size()});
}

} // namespace ooze::crawl
