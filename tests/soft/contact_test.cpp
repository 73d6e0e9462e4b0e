// Soft bodies against the level and against each other.
#include <numeric>

#include "core/random.h"
#include "support/jelly.h"

namespace {

using namespace test;

std::string mesh_collider(const TempFolder& folder, const std::vector<Corners>& triangles) {
    return fmt::format("[[collider]]\nmesh = '{}'\n", folder.write("level.obj", text_of(triangles)).string());
}

std::string poured(int side, int layers, const char* shape = "box = [0.3, 0.3, 0.3]") {
    return fmt::format("world = {{bounds = [[-{0}, 0, -{0}], [{0}, 99, {0}]]}}\n", 0.27 * side) +
           soft(fmt::format("{0}\ncopies = [{1}, {2}, {1}]\njumble = 180", shape, side, layers));
}

TEST(SoftContact, a_stack_of_ten_cubes_stands_for_30_seconds) {
    for (const double size : {0.2, 1.0}) {
        for (const double stagger : {0.0, 0.04}) {
            std::string toml = "world = {sleep = false}\n";
            for (int i = 0; i < 10; ++i) {
                toml += soft(fmt::format("box = [{0}, {0}, {0}]\nposition = {1}\nrotation = [0, {2}, 0]", size,
                                         text_of(size * dvec3(stagger * std::sin(2.4 * i), 0.5 + (1 + stagger) * i,
                                                              stagger * std::cos(1.7 * i))),
                                         500 * stagger * i),
                             fmt::format("cube{}", i));
            }
            Jelly jelly(toml);
            jelly.step(1800);
            std::printf("size %g, stagger %g: top at %s\n", size, stagger, text_of(jelly.middle(9) / size).c_str());
            EXPECT_LT(distance(jelly.middle(9) / size, dvec3(0, 9.5, 0)), 0.3);
            EXPECT_LT(jelly.deepest_overlap(), 0.01 * size);
        }
    }
}

TEST(SoftContact, poured_cubes_come_to_rest_with_none_inside_another) {
    Jelly jelly(full_size() ? poured(8, 16) : poured(4, 10));
    EXPECT_TRUE(jelly.settle(30));
    const double overlap = jelly.deepest_overlap();
    std::printf("%zu cubes slept after %.1f s, and overlap by at most %.2f mm\n", jelly.count(),
                double(jelly.simulation.stats().steps) / 60, 1000 * overlap);
    EXPECT_LT(overlap, 0.02 * 0.3);
    for (size_t i = 0; i < jelly.count(); ++i) ASSERT_NEAR(jelly.skin_volume(i) / 0.027, 1, 0.05) << i;
}

TEST(SoftContact, balls_in_a_shaft_rest_in_the_order_dropped) {
    Jelly jelly("world = {bounds = [[-0.3, 0, -0.3], [0.3, 9, 0.3]]}\n" +
                soft("sphere = 0.25\nposition = [0.02, 0.5, 0]", "a") +
                soft("sphere = 0.25\nposition = [-0.03, 1.3, 0.01]", "b") +
                soft("sphere = 0.25\nposition = [0, 2.1, 0.04]", "c"));
    double deepest = 0;
    for (int look = 0; look < 30; ++look) {
        jelly.step(10);
        deepest = std::max(deepest, jelly.deepest_overlap());
    }
    EXPECT_LT(deepest, 0.01);
    for (const size_t i : {0, 1, 2}) {
        EXPECT_NEAR(jelly.middle(i).y, i == 0 ? 0.22 : jelly.middle(i - 1).y + 0.45, 0.05);
        EXPECT_LT(length(make_vec3(jelly.state(i).velocity)), 0.03);
    }
}

TEST(SoftContact, bodies_that_start_in_each_other_or_the_floor_part_gently) {
    for (const char* shape : {"box = [0.5, 0.5, 0.5]", "sphere = 0.25"}) {
        for (const double offset : {0.0, 0.05, 0.3}) {
            Jelly jelly(soft(fmt::format("{}\nposition = [0, 0.1, 0]", shape), "a") +
                        soft(fmt::format("{}\nposition = [{}, 0.1, 0]", shape, offset), "b"));
            double fastest = 0;
            for (int frame = 0; frame < 240; ++frame) {
                jelly.step(1);
                fastest = std::max<double>(fastest, length(make_vec3(jelly.state(1).velocity)));
            }
            EXPECT_LT(fastest, 4) << shape << offset;
            EXPECT_LT(jelly.deepest_overlap(), 0.01) << shape << offset;
        }
    }
}

TEST(SoftContact, a_coarse_cube_is_not_run_through_by_a_post_a_spike_a_blade_or_a_ball) {
    const TempFolder folder;
    const dvec3 tip(0.02, 2, 0.01), a(-0.05, 0, -0.05), b(0.05, 0, -0.05), c(0, 0, 0.05);
    const std::vector<Corners> spike = {{tip, a, b}, {tip, b, c}, {tip, c, a}},
                               blade = {{dvec3(-3, 2, 0), dvec3(3, 2, 0), dvec3(0)}};
    for (int kind = 0; kind < 4; ++kind) {
        for (int seed = 0; seed < (full_size() ? 120 : 12); ++seed) {
            const std::string keys = fmt::format("rotation = [{}, {}, {}]\nvelocity = [0, {}, 0]", seed % 3 * 5,
                                                 15 * seed, seed % 4 * 2, -(seed % 13));
            Jelly jelly((kind == 0   ? "[[collider]]\nbox = [0.04, 4, 0.04]\n"
                         : kind == 1 ? "[[collider]]\nsphere = 0.03\nposition = [0.02, 1.97, 0.01]\n"
                                     : mesh_collider(folder, kind == 2 ? spike : blade)) +
                        soft(fmt::format("box = [2, 2, 2]\nposition = [0, 4.5, 0]\n{}", keys)));
            double deepest = 0;
            bool was_held = false;
            for (int frame = 0; frame < 240; ++frame) {
                jelly.step(1);
                for (const double x : {-0.5, 0.0, 0.5})
                    deepest = std::max(deepest, depth_in(jelly.triangles(), kind == 3 ? dvec3(x, 2, 0) : tip));
                was_held |= jelly.state().grounded != 0 && jelly.extent().low.y > 0.1;
            }
            EXPECT_TRUE(was_held) << kind << keys;
            EXPECT_LT(deepest, 0.04) << kind << keys;
        }
    }
}

TEST(SoftContact, the_skin_dents_around_a_post) {
    Jelly jelly("[[collider]]\nbox = [0.02, 2, 0.02]\n" +
                soft("box = [1, 0.5, 1]\ndivisions = 5\nposition = [0, 1.26, 0]"));
    jelly.step(30);
    EXPECT_EQ(depth_in(jelly.triangles(), {0, 0.995, 0}), 0);
    EXPECT_GT(depth_in(jelly.triangles(), {0, 1.02, 0}), 0);
    EXPECT_GT(depth_in(jelly.triangles(), {0.35, 0.99, 0}), 0);
}

TEST(SoftContact, a_post_does_not_push_one_side_of_a_limp_slab_through_the_other) {
    Jelly jelly("[[collider]]\nbox = [0.04, 2, 0.04]\n" +
                soft("box = [0.8, 0.3, 0.8]\ndivisions = 6\nposition = [0, 1.65, 0]\nstiffness = 0.3"));
    for (int frame = 0; frame < 40; ++frame) {
        jelly.step(1);
        std::vector<double> heights;
        for (const Corners& triangle : jelly.triangles()) {
            if (const auto height = ray_hit(triangle, {1e-3, 1, 2e-3}, {0, 1, 0}))
                heights.push_back(*height * glm::sign(normal_of(triangle).y));
        }
        ASSERT_GT(std::reduce(heights.begin(), heights.end()), 0.02) << frame;
    }
}

TEST(SoftContact, nothing_thrown_at_30_metres_a_second_gets_out_of_a_thin_room) {
    const TempFolder folder;
    std::string boxes;
    for (int side = 0; side < 6; ++side) {
        dvec3 size(2), place(0);
        size[side / 2] = 0.002;
        place[side / 2] = side % 2 == 0 ? 1 : -1;
        boxes += fmt::format("[[collider]]\nbox = {}\nposition = {}\n", text_of(size), text_of(place));
    }
    const std::array shapes = {"box = [0.3, 0.3, 0.3]", "sphere = 0.2\ndivisions = 2", "box = [0.03, 0.05, 0.02]",
                               "sphere = 0.3\nstiffness = 0"};
    for (uint32_t seed = 0; seed < (full_size() ? 400 : 40); ++seed) {
        ooze::Random random(seed);
        const auto any_way = [&] {
            return normalize(dvec3{random.between(0, 1), random.between(0, 1), random.between(0, 1)} - 0.5);
        };
        Jelly jelly("world = {floor = false}\n" +
                    (seed / 4 % 2 == 0 ? mesh_collider(folder, box_triangles(dvec3(2))) : boxes) +
                    soft(fmt::format("{}\nposition = [0, 0, 0]\nvelocity = {}", shapes[seed % 4],
                                     text_of(30.0 * (seed < 8 ? dvec3(1, 0, 0) : any_way())))));
        for (int frame = 0; frame < 40; ++frame) {
            jelly.step(1);
            const dvec3 reach = max(-jelly.extent().low, jelly.extent().high);
            ASSERT_LT(std::max({reach.x, reach.y, reach.z}), 1.01) << "seed " << seed << ", frame " << frame;
        }
    }
}

TEST(SoftContact, two_at_30_metres_a_second_do_not_pass_through_each_other) {
    for (const char* shape : {"box = [0.3, 0.3, 0.3]", "sphere = 0.2"}) {
        Jelly jelly("world = {gravity = [0, 0, 0]}\n" +
                    soft(fmt::format("{}\nposition = [-2, 2, 0]\nvelocity = [30, 0, 0]", shape), "a") +
                    soft(fmt::format("{}\nposition = [0, 2, 0]", shape), "b"));
        jelly.step(30);
        EXPECT_GT(jelly.middle(1).x - jelly.middle(0).x, 0.25) << shape;
        EXPECT_LT(jelly.deepest_overlap(), 0.005) << shape;
    }
}

TEST(SoftContact, a_platform_carries_a_body) {
    for (const char* motion : {"velocity = [0.5, 0.2, 0]", "spin = [0, 30, 0]"}) {
        Jelly jelly(fmt::format("[[collider]]\nbox = [4, 1, 4]\n{}\n", motion) +
                    soft("box = [0.4, 0.2, 0.4]\nposition = [1, 0.6, 0]"));
        jelly.step(180);
        EXPECT_LT(distance(jelly.middle(), motion[0] == 'v' ? dvec3(2.5, 1.2, 0) : dvec3(0, 0.6, -1)), 0.06) << motion;
    }
}

TEST(SoftContact, a_sleeper_wakes_when_it_is_hit_or_its_support_goes) {
    Jelly jelly("[[collider]]\nbox = [2, 2, 2]\n" + soft("position = [0, 1.25, 0]", "lower") +
                soft("position = [0, 1.76, 0]", "upper") + soft("position = [5, 0.25, 0]", "far") +
                soft("position = [7, 0.25, 0]", "thrown"));
    OozeWorld* const world = jelly.simulation.world();
    ASSERT_TRUE(jelly.settle(10));
    EXPECT_TRUE(jelly.state(1).asleep && jelly.state(1).grounded);
    const glm::vec3 impulse(-8 * jelly.state(3).mass, 0, 0);
    ASSERT_EQ(ooze_soft_apply_impulse(world, jelly.id(3), &impulse.x), OOZE_OK);
    jelly.step(30);
    EXPECT_LT(jelly.middle(2).x, 4.8);
    EXPECT_TRUE(jelly.state(1).asleep);
    ASSERT_EQ(ooze_soft_destroy(world, jelly.id(0)), OOZE_OK);
    EXPECT_EQ(ooze_soft_release(world, jelly.id(0)), OOZE_STALE_ID);
    ASSERT_TRUE(jelly.settle(10));
    EXPECT_NEAR(jelly.middle(1).y, 1.25, 0.03);
    ASSERT_EQ(ooze_collider_destroy(world, jelly.simulation.collider_id(0)), OOZE_OK);
    ASSERT_TRUE(jelly.settle(10));
    EXPECT_NEAR(jelly.middle(1).y, 0.25, 0.03);
}

TEST(SoftContact, any_count_of_threads_gives_the_same_bytes) {
    const auto run = [](int threads) {
        Jelly jelly(
            poured(6, 5) + soft("sphere = 0.2\ndivisions = 2\ncopies = [3, 1, 3]\nposition = [0, 4, 0]", "ball"),
            threads);
        jelly.step(90);
        std::vector<dvec3> all;
        for (size_t i = 0; i < jelly.count(); ++i) std::ranges::copy(jelly.skin(i), std::back_inserter(all));
        return all;
    };
    const std::vector<dvec3> alone = run(1);
    EXPECT_TRUE(alone == run(2));
    EXPECT_TRUE(alone == run(7));
}

} // namespace
