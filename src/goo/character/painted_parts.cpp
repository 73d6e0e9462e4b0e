#include "goo/character/painted_parts.h"

#include <glm/gtc/color_space.hpp>

namespace ooze {
namespace {

constexpr int kViewSide = 384;

struct Fragment {
    float height = -1e30f; ///< toward the viewer, in radii
    vec2 uv{0};
    const ModelMaterial* material = nullptr;
};

void rasterize(const Models& models, const Model& model, const Mold& mold, int axis, float side,
               std::span<Fragment> view) {
    constexpr float kSeenThroughGoo = 0.3f; // radii; paint that is this little under the goo still shows
    const Box<float> bounds = painted_bounds(mold);
    const std::span<const Vertex> vertices = models.vertices_of(model);
    for (const uvec4& triangle : models.triangles_of(model)) {
        const ModelMaterial& material = models.paints()[triangle.w];
        std::array<vec2, 3> at;
        vec3 heights;
        glm::mat3x2 uvs;
        for (int k = 0; k < 3; ++k) {
            const Vertex& vertex = vertices[triangle[k]];
            const vec3 point = (dvec3(vertex.position) - mold.mesh_origin) / mold.mesh_unit;
            const vec3 pixels = (point - bounds.low) / bounds.size() * float(kViewSide) - 0.5f;
            at[k] = {pixels[(axis + 1) % 3], pixels[(axis + 2) % 3]};
            heights[k] = side * point[axis] - (material.color.a == 0 ? kSeenThroughGoo : 0);
            uvs[k] = {vertex.u, vertex.v};
        }
        const ivec2 low = clamp(ceil(min(at[0], min(at[1], at[2]))), 0.0f, float(kViewSide));
        const ivec2 high = clamp(floor(max(at[0], max(at[1], at[2]))), -1.0f, kViewSide - 1.0f);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const auto area = [&](int a, int b) {
                    return determinant(glm::mat2(at[a] - vec2(x, y), at[b] - vec2(x, y)));
                };
                vec3 weights(area(1, 2), area(2, 0), area(0, 1));
                weights /= weights.x + weights.y + weights.z;
                Fragment& fragment = view[y * kViewSide + x];
                if (all(greaterThanEqual(weights, vec3(-1e-4f))) && dot(weights, heights) > fragment.height)
                    fragment = {dot(weights, heights), uvs * weights, &material};
            }
        }
    }
}

uint32_t color_of(const Fragment& fragment, const Textures& textures) {
    if (fragment.material == nullptr) return 0;
    vec4 color = fragment.material->color;
    if (const Texture& image = fragment.material->image; image.levels > 0) {
        const ivec2 texel = min(ivec2(glm::fract(fragment.uv) * vec2(image.size)), image.size - 1);
        color *=
            convertSRGBToLinear(glm::unpackUnorm4x8(textures.texels()[image.first + texel.y * image.size.x + texel.x]));
    }
    return glm::packUnorm4x8(convertLinearToSRGB(color));
}

} // namespace

int bake_painted_parts(Models& models, int model, const Mold& mold) {
    Vector<uint32_t> pixels(size_t(6) * kViewSide * kViewSide);
    Vector<Fragment> view;
    for (int number = 0; number < 6; ++number) {
        view.assign(size_t(kViewSide) * kViewSide, {});
        rasterize(models, models.get(model), mold, number % 3, number < 3 ? 1 : -1, view);
        for (int i = 0; i < kViewSide * kViewSide; ++i) {
            const ivec2 pixel = ivec2(number % 3, number / 3) * kViewSide + ivec2(i % kViewSide, i / kViewSide);
            pixels[pixel.y * 3 * kViewSide + pixel.x] = color_of(view[i], models.textures);
        }
    }
    return models.textures.add(reinterpret_cast<const uint8_t*>(pixels.data()), ivec2(3, 2) * kViewSide);
}

} // namespace ooze
