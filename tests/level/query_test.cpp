#include <gtest/gtest.h>

#include <glm/gtc/quaternion.hpp>

#include "core/random.h"
#include "level/level.h"
#include "support/triangles.h"

namespace {

using namespace ooze;

constexpr double kCell = 0.05;

class Soup : public testing::Test {
protected:
    vec3 any_point(float reach) {
        vec3 point;
        for (int axis = 0; axis < 3; ++axis) point[axis] = random_.between(-reach, reach);
        return point;
    }

    /// Random triangles, turned and moved. Returns them in cells.
    std::vector<test::Corners> add_soup(int count) {
        std::vector<vec3> positions;
        std::vector<uint32_t> indices;
        for (uint32_t i = 0; i < 3U * count; ++i) {
            positions.push_back(i % 3 == 0 ? any_point(1) + 0.5f : positions.back() + any_point(0.3f));
            indices.push_back(i);
        }
        OozeColliderDef def;
        ooze_collider_def_init(&def, sizeof def);
        def.shape = OOZE_COLLIDER_MESH;
        def.mesh = {&positions[0].x, indices.data(), positions.size(), size_t(count)};
        const vec3 shift = any_point(0.3f);
        const glm::quat turn(any_point(1));
        store3(shift, def.position);
        store3(vec3(turn.x, turn.y, turn.z), def.orientation);
        def.orientation[3] = turn.w;
        level_.add(def);
        std::vector<test::Corners> placed(count);
        for (size_t i = 0; i < positions.size(); ++i) placed[i / 3][i % 3] = dvec3(turn * positions[i] + shift) / kCell;
        return placed;
    }

    void expect_brute_force_answers(const std::vector<test::Corners>& triangles) {
        Vector<PlacedCollider> placed;
        to_grid_units(level_.all(), kCell, placed);
        LevelQuery query = {placed.data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()};
        const LevelQuery::LevelFrame frame = {ivec3(0), 0, int(placed.size()), 1, OOZE_ALL_LAYERS};
        int crossings = 0, disputed = 0;
        for (int i = 0; i < 2000; ++i) {
            const vec3 from = any_point(25), step = any_point(5);
            double nearest = 4, first = 2, depth = 0;
            for (const test::Corners& t : triangles) {
                nearest = min(nearest, test::distance_to(t, from));
                const double hit = test::ray_hit(t, from, step).value_or(-1);
                if (hit >= 0 && hit < min(first, 1.0)) {
                    first = hit;
                    depth = abs(dot(dvec3(step), test::normal_of(t))) * (1 - hit);
                }
            }
            ASSERT_NEAR(query.closest_contact(frame, from, 0, 4, vec3(0)).distance, nearest, 0.015);
            const LevelQuery::SurfaceContact contact = query.first_contact(frame, from, 0, from + step, 0);
            if (first <= 1) {
                ASSERT_GE(contact.collider, 0);
                ASSERT_LT(dot(contact.normal, step), 0);
                ++crossings;
            }
            // Triangles are a hundredth of a cell oversize, so a few more segments hit.
            disputed += abs(contact.distance + depth) > 1e-3 ? 1 : 0;
        }
        EXPECT_GT(crossings, 50);
        EXPECT_LT(disputed, crossings / 20 + 2);
    }

    Level level_{OozeWorldDef{}};

private:
    Random random_{3};
};

TEST_F(Soup, distances_and_casts_match_brute_force) { expect_brute_force_answers(add_soup(400)); }

TEST_F(Soup, a_point_beyond_a_sharp_edge_of_a_closed_mesh_is_outside) {
    // A thin prism in many slices, so that the two sides of its edge lie in different leaves.
    constexpr uint32_t kSlices = 40;
    std::vector<vec3> positions;
    std::vector<uint32_t> indices;
    for (uint32_t slice = 0; slice <= kSlices; ++slice) {
        for (const vec2 corner : {vec2(0, 0), vec2(-1, 0.2), vec2(-1, -0.2)})
            positions.emplace_back(corner, 4 * float(slice) / kSlices - 2);
        for (uint32_t side = 0; side < 3 && slice < kSlices; ++side) {
            const uint32_t a = 3 * slice + side, b = 3 * slice + (side + 1) % 3;
            indices.insert(indices.end(), {a, b, b + 3, a, b + 3, a + 3});
        }
    }
    OozeColliderDef def;
    ooze_collider_def_init(&def, sizeof def);
    def.shape = OOZE_COLLIDER_MESH;
    def.mesh = {&positions[0].x, indices.data(), positions.size(), indices.size() / 3};
    level_.add(def);
    Vector<PlacedCollider> placed;
    to_grid_units(level_.all(), kCell, placed);
    placed[0].mesh_kind = ooze::kClosedMesh;
    LevelQuery query = {placed.data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()};
    const LevelQuery::LevelFrame frame = {ivec3(0), 0, 1, 1, OOZE_ALL_LAYERS};
    for (int i = 0; i < 2000; ++i) {
        const vec3 point = any_point(1) * vec3(0.5, 2, 30) + vec3(1, 0, 0);
        ASSERT_NEAR(query.closest_contact(frame, point, 0, 4, vec3(0)).distance, length(vec2(point)), 0.015);
    }
}

TEST_F(Soup, removing_a_mesh_leaves_the_others_whole) {
    std::vector<test::Corners> kept = add_soup(150);
    add_soup(200);
    for (const test::Corners& t : add_soup(150)) kept.push_back(t);
    level_.remove(1);
    level_.close_gaps(Gaps({false, true, false}));
    EXPECT_EQ(level_.bvh().triangles.size(), 300U);
    expect_brute_force_answers(kept);
}

} // namespace
