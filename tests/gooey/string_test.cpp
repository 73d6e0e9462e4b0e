// One string against the closed forms for slender threads.
#include <gmock/gmock.h>

#include "goo/strings/rings.h"

namespace {

using namespace ooze;

constexpr double kRadius = 0.004;
constexpr double kArea = kPi * kRadius * kRadius;
constexpr StringMaterial kViscous = {1000, 500, 0, 1e9, 0, 1e-4, 1};
constexpr StringMaterial kElastic = {1000, 200, 100, 0.5, 1, 1e-4, 1};

GooString straight_string(const StringMaterial& material, dvec3 end) {
    constexpr int kSegments = 16;
    GooString string = {material};
    for (int i = 0; i <= kSegments; ++i) {
        string.points.push_back(
            {.position = end * (double(i) / kSegments), .volume = i < kSegments ? kArea * length(end) / kSegments : 0});
    }
    return string;
}

TEST(String, a_viscous_thread_that_bears_a_weight_loses_area_at_the_weight_over_three_viscosities) {
    constexpr double kWeight = 0.05; // N
    GooString string = straight_string(kViscous, {0, -0.002, 0});
    string.points.back().bead = kWeight / (1000 * kEarthGravity);
    dvec3 pull(0);
    for (int i = 0; i < 60; ++i) pull = string.step({dvec3(0), std::nullopt}, {0, -kEarthGravity, 0}, 0)[0] / kStep;
    EXPECT_NEAR((kArea - kPi * std::pow(string.radius_of(8), 2)) / (kWeight / (3 * kViscous.viscosity)), 1, 0.05);
    EXPECT_NEAR(pull.y / -kWeight, 1, 0.1);
}

TEST(String, an_elastic_thread_between_still_ends_thins_exponentially_and_gathers_into_beads) {
    GooString string = straight_string(kElastic, {0.5, 0, 0});
    string.points[5].gathers = string.points[11].gathers = 1;
    for (int i = 0; i < 120; ++i) {
        string.step({dvec3(0), dvec3(0.5, 0, 0)}, dvec3(0), 0);
        string.thin();
    }
    EXPECT_NEAR(string.radius_of(2) / (kRadius * std::exp(-2 / (3 * kElastic.relaxation))), 1, 0.05);
    EXPECT_GT(ball_radius(string.points[5].bead), 3 * string.radius_of(5));
}

TEST(String, a_level_viscous_thread_sags_and_fails_near_its_ends) {
    GooString string = straight_string(kViscous, {0.3, 0, 0});
    const double volume = string.volume();
    std::optional<GooString> other;
    double sag = 0;
    for (int i = 0; i < 600 && !other; ++i) {
        string.step({dvec3(0), dvec3(0.3, 0, 0)}, {0, -kEarthGravity, 0}, 0);
        sag = -string.points[8].position.y;
        string.material.min_radius = kRadius / 4;
        other = string.snap();
    }
    ASSERT_TRUE(other.has_value());
    EXPECT_GT(sag, 0.15);
    EXPECT_LE(std::min(string.segments(), other.value_or(string).segments()), 2U);
    EXPECT_NEAR((string.volume() + other.value_or(string).volume()) / volume, 1, 1e-9);
}

TEST(String, recoils_when_it_is_let_go) {
    GooString string = straight_string(kElastic, {0.05, 0, 0});
    for (int i = 1; i <= 15; ++i) string.step({dvec3(0), dvec3(0.05 + 0.03 * i, 0, 0)}, dvec3(0), 0);
    const double volume = string.volume();
    for (int i = 0; i < 30; ++i) {
        string.step({dvec3(0), std::nullopt}, dvec3(0), 0);
        string.gather_free_end(1);
    }
    EXPECT_LT(string.length(), 0.2);
    EXPECT_NEAR(string.volume() / volume, 1, 1e-9);
}

TEST(String, its_mesh_encloses_its_volume) {
    GooString string = straight_string(kElastic, {0.3, 0.4, 0});
    Vector<StringRing> rings;
    append_rings(string, {}, 0, rings);
    SurfaceMesh mesh;
    append_tubes(rings, mesh);
    EXPECT_NEAR(mesh.volume() / string.volume(), 1, 0.02);
}

} // namespace
