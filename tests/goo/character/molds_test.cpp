#include <gtest/gtest.h>

#include "goo/character/morph.h"

namespace {

using namespace ooze;

TEST(MoldLibrary, a_sphere_and_a_torus_have_their_true_distances_near_and_far) {
    MoldLibrary molds;
    const float tube = std::cbrt(1 / (3 * float(kPi))); // 4 pi^2 r^3 = 4 pi / 3
    for (int i = 0; i < 2000; ++i) {
        const vec3 point = unpack_direction(hash_of(ivec4(i, 0, 0, 0))) * (i % 2 == 0 ? 1.5f : 6.0f);
        const auto check = [&](OozeShape shape, float exact) {
            EXPECT_NEAR(molds.distance(molds.get(shape), point), exact, 0.025 + 0.1 * abs(exact)) << i;
        };
        check(OOZE_SHAPE_SPHERE, length(point) - 1);
        check(OOZE_SHAPE_DONUT, length(vec2(length(vec2(point.x, point.z)) - 2 * tube, point.y)) - tube);
    }
}

TEST(MoldLibrary, a_blend_keeps_its_volume_and_centroid_and_never_jumps_when_interrupted) {
    MoldLibrary molds;
    Morph morph(molds.get(OOZE_SHAPE_DONUT));
    constexpr int kSide = 40;
    constexpr float kSpacing = 4.4f / kSide;
    const auto sample = [&] {
        CharacterInput direction{};
        direction.mold = morph.blend();
        std::vector<vec4> samples(size_t(kSide) * kSide * kSide);
        for (int i = 0; vec4 & each : samples) {
            const vec3 point = (vec3(ivec3(i % kSide, i / kSide % kSide, i / (kSide * kSide))) + 0.5f +
                                0.5f * unpack_direction(hash_of(ivec4(i, 1, 0, 0)))) *
                                   kSpacing -
                               2.2f;
            each = vec4(point, MoldQuery{&direction, molds.values().data()}.blend_distance(0, point, -1));
            ++i;
        }
        return samples;
    };
    for (const OozeShape shape :
         {OOZE_SHAPE_CUBE, OOZE_SHAPE_STAR, OOZE_SHAPE_PILL, OOZE_SHAPE_BLOB, OOZE_SHAPE_DONUT}) {
        const std::vector<vec4> before = sample();
        morph.start(molds, molds.get(shape), 1);
        float jump = 0;
        for (size_t i = 0; const vec4& after : sample()) jump = max(jump, abs(after.w - before[i++].w));
        EXPECT_LT(jump, 0.08f) << shape;
        morph.advance(0.55, 0);
        vec4 sum(0);
        for (const vec4& each : sample()) sum += each.w < 0 ? vec4(vec3(each), 1) : vec4(0);
        EXPECT_NEAR(sum.w * std::pow(kSpacing, 3) / (4 * kPi / 3), 1, 0.03) << shape;
        EXPECT_LT(length(vec3(sum)) / sum.w, 0.02f) << shape;
    }
}

} // namespace
