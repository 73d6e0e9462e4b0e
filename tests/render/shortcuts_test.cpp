// The renderer's ways of saving work change nothing that is seen.
#include "core/random.h"
#include "render/goo/slabs.h"
#include "support/studio.h"

namespace {

using namespace test;

TEST(Shortcuts, culled_tiles_hide_no_goo_however_thin) {
    // A sheet edge on, a strand, a lump and a drop. A debug view culls no tile.
    const Distance things = [](dvec3 p) {
        const auto box = [&](dvec3 center, dvec3 size) { return max_of(abs(p - center) - size / 2.0); };
        return std::min({box({0.25, -1.25, 0.25}, {8.5, 0.5, 8.5}), box({-1.25, 2.25, -3.25}, {0.5, 8.5, 0.5}),
                         box({2, 2, 4}, dvec3(2)), box({0.25, 0.75, 9.25}, dvec3(0.5))});
    };
    for (const double height : {1.5, 3.0, 4.5, 9.0}) {
        Studio studio({.eye = {0.3, height < 2 ? 0.9 : 0.2, 20}, .height = height, .is_perspective = true});
        studio.add(particles_within(things, 10), kClear);
        const Shot culled = studio.draw();
        studio.view.debug = OOZE_DEBUG_NORMALS;
        const Shot whole = studio.draw();
        ASSERT_GT(whole.covered(), 300) << height;
        ASSERT_LT(whole.covered(), kSide * kSide - 300) << height;
        EXPECT_NEAR(culled.covered(), whole.covered(), 0.003 * whole.covered()) << height;
    }
}

TEST(Shortcuts, goo_with_no_slab_looks_the_same) {
    std::vector<Shot> shots;
    for (const double spare : {0, 200}) {
        Studio studio;
        studio.add(
            [](dvec3 p) {
                return std::min(sphere(9, {-5, 0, 6})(p), sphere(7, {7, 3, -9})(p));
            },
            {.absorption = vec3(0.1f), .ior = kIor});
        studio.subjects.bodies[0].bounds = studio.subjects.bodies[0].bounds.grown(spare);
        ASSERT_EQ(render::lay_out_slabs(studio.subjects).depth > 0, spare == 0);
        shots.push_back(studio.draw());
    }
    ASSERT_GT(shots[0].covered(), 1000);
    double difference = 0;
    for (size_t i = 0; i < shots[0].pixels.size(); ++i) difference += abs(shots[0].pixels[i].r - shots[1].pixels[i].r);
    EXPECT_LT(difference / shots[0].covered(), 0.003);
}

TEST(Shortcuts, slabs_hold_their_bodies_and_never_overlap_or_leave_their_image) {
    Random random(3);
    RenderScene subjects;
    for (int i = 0; i < 400; ++i) {
        const dvec3 low = 1000.0 * dvec3(random.between(0, 1), random.between(0, 1), -random.between(0, 1));
        const dvec3 size = 60.0 * dvec3(random.between(0, 1), random.between(0, 1), random.between(0, 1));
        subjects.bodies.push_back({.bounds = {low, low + size}, .cell_size = 1, .radius = 9, .particles = 100'000});
    }
    const render::Slabs slabs = render::lay_out_slabs(subjects);
    EXPECT_LE(slabs.depth, render::kSlabImageBlocks);
    std::vector<Box<int>> taken;
    for (size_t i = 0; i < subjects.bodies.size(); ++i) {
        const render::Slab& slab = slabs.of_bodies[i];
        if (slab.size.x == 0) continue;
        const Box<double> needed = subjects.bodies[i].drawn_bounds();
        ASSERT_LE(max_of(4.0 * dvec3(slab.first) - needed.low), 0);
        ASSERT_LE(max_of(needed.high - (4.0 * dvec3(slab.first + slab.size) - 1.0)), 0);
        const Box<int> in_image = {slab.in_image, slab.in_image + slab.size - 1};
        ASSERT_LT(max_of(in_image.high - ivec3(render::kSlabImageBlocks, render::kSlabImageBlocks, slabs.depth)), 0);
        for (const Box<int>& other : taken) ASSERT_FALSE(in_image.overlaps(other));
        taken.push_back(in_image);
    }
    EXPECT_GT(taken.size(), 50);
    EXPECT_LT(taken.size(), subjects.bodies.size());
}

} // namespace
