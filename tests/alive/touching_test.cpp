// What slime does to a game's characters, to crawlers and to soft bodies.
#include <gmock/gmock.h>

#include <numbers>

#include "support/chase.h"
#include "support/small_scenes.h"
#include "support/triangles.h"

namespace {

using namespace test;
using std::numbers::pi;

SUITE_ON_EACH_BACKEND(Touching);

OozeWading wade(const Play& play, dvec3 from, dvec3 to, float radius, glm::vec3 velocity) {
    return stage::fetch<OozeWading>(ooze_world_wade, play.simulation.world(), &from.x, &to.x, radius, &velocity.x,
                                    nullptr);
}

/// A cube of a cubic metre, whose top is at y = 1.
const std::string kBlock =
    hero("shape = 'cube'\nvolume = 1\nposition = [0, 0.5, 0]\nviscosity = 400\nyield_stress = 100\nhold = 0");

TEST_P(Touching, a_ball_in_goo_gets_the_forces_of_stokes_archimedes_and_beris) {
    const Play play(kBlock, GetParam());
    const OozeWading ball = wade(play, {0, 0.5, 0}, {0, 0.5, 0}, 0.1f, {0.01f, 0, 0});
    EXPECT_TRUE(stage::is_same_id(ball.goo, play.simulation.goo_id(0)));
    EXPECT_NEAR(ball.submerged, 1, 0.01);
    EXPECT_NEAR(ball.depth, 0.6, 0.03);
    EXPECT_NEAR(ball.drag[0] / (-6 * pi * 200 * 0.1 * 0.01), 1, 0.01);
    EXPECT_NEAR(ball.lift[1] / (1000 * 9.81 * 4 * pi / 3 * 1e-3), 1, 0.01);
    EXPECT_NEAR(ball.grip / (14 * pi * 0.01 * 100 / std::sqrt(3)), 1, 0.01);
    const OozeWading dry = wade(play, {0, 1.4, 0}, {0, 2, 0}, 0.1f, {1, 0, 0});
    EXPECT_TRUE(dry.goo.generation == 0 && dry.depth == 0 && dry.damping == 0);
}

TEST_P(Touching, a_limb_learns_its_depth_at_any_angle) {
    const Play play(kBlock, GetParam());
    for (const auto& [from, to] : {std::pair(dvec3(0, 0.7, 0), dvec3(0, 1.3, 0)),
                                   {dvec3(-0.2, 1, 0), dvec3(0.2, 1, 0)},
                                   {dvec3(-0.2, 0.8, 0), dvec3(0.2, 1.2, 0.1)}}) {
        const OozeWading limb = wade(play, from, to, 0.1f, {});
        EXPECT_NEAR(limb.submerged, 0.5, 0.07) << from.y;
        EXPECT_NEAR(limb.depth, 1.1 - from.y, 0.03) << from.y;
    }
}

HERO_TEST(Touching, a_capsule_parts_goo_and_is_still_wet) {
    Play play(
        "world = {bounds = [[-0.6, 0, -0.3], [0.6, 2, 0.3]]}\n"
        "[[collider]]\nsphere = 0.08\ncapsule = 1\nposition = [-0.3, 1.5, 0]\n"
        "name = 'leg'\n" +
            event(1, "move = [0, -2, 0]", "leg") + event(1.5, "move = [0.3, 0, 0]", "leg") +
            hero("shape = 'cube'\nvolume = 0.18\nposition = [0, 0.29, 0]\nmaterial = 'honey'\nviscosity = 60"),
        backend);
    play.step(150);
    const OozeWading leg = play.simulation.colliders().wading(0);
    EXPECT_NEAR(leg.depth, 0.26, 0.07);
    EXPECT_NEAR(leg.submerged, 0.24, 0.07);
    EXPECT_LT(leg.drag[0], 0);
    for (const dvec3& particle : play.positions())
        ASSERT_GT(distance(particle, dvec3(0, std::max(particle.y, 0.08), 0)), 0.07);
}

bool has_touch(const Play& play, int kind, int other) {
    return std::ranges::any_of(play.simulation.events(), [&](const OozeEvent& each) {
        return each.kind == OOZE_EVENT_TOUCHED &&
               std::minmax(each.body.kind, each.other.kind) == std::minmax(kind, other);
    });
}

TEST_P(Touching, goo_shoves_a_small_crawler_and_cannot_enter_a_cornered_one) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Chase chase(small_world() + box({0.2, 1, 3}, {1.2, 0.5, 0}) + crawler("position = [0.6, 0, 0]\nradius = 0.3") +
                    small_hero() + event(0, "move = [1, 0, 0]") +
                    "[[goo]]\nname = 'ghost'\nmask = 2\nposition = [0, 9, 9]\n" + kLowBulkModulus,
                GetParam());
    int touches = 0;
    for (int frame = 0; frame < 60; ++frame) {
        chase.step(1);
        touches += int(has_touch(chase, OOZE_BODY_GOO, OOZE_BODY_CRAWLER));
        for (const dvec3& particle : chase.positions()) ASSERT_GT(distance(particle, chase.root()), 0.25) << frame;
    }
    EXPECT_EQ(touches, 1);
    EXPECT_THAT(chase.root().x, testing::AllOf(testing::Gt(0.68), testing::Le(0.801)));
}

TEST(Crawlers, slide_by_the_law_of_friction_and_stop_at_one_another_or_a_ledge) {
    // A dome of radius 0.3 m and the blob's height.
    const auto pushed = [](const std::string& others, bool* touches = nullptr) {
        Chase chase("world = {floor = false}\n" + box({6, 1, 6}, {0, -0.5, 0}) + crawler("") + others +
                    event(0.1, "impulse = [200, 0, 0]", "hunter"));
        chase.step(7);
        const double speed = 60 * chase.root().x + 0.5 * 9.81 / 60;
        for (int frame = 0; frame < 120; ++frame) {
            chase.step(1);
            if (touches != nullptr) *touches = *touches || has_touch(chase, OOZE_BODY_CRAWLER, OOZE_BODY_CRAWLER);
        }
        return std::pair(chase.root().x, speed);
    };
    const auto [slid, speed] = pushed("");
    EXPECT_NEAR(slid / (speed * speed / 9.81), 1, 0.05);
    EXPECT_GT(slid, 0.8);
    bool touches = false;
    EXPECT_NEAR(pushed(crawler("position = [0.9, 0, 0]", "other"), &touches).first, 0.28, 0.03);
    EXPECT_TRUE(touches);
    EXPECT_NEAR(pushed(event(0.1, "impulse = [2000, 0, 0]", "hunter")).first, 2.92, 0.081);
}

HERO_TEST(Touching, goo_dents_a_soft_body_where_it_sits) {
    Play play(
        "[[soft]]\nname = 'bed'\nbox = [1.2, 0.3, 1.2]\ndivisions = 6\nstiffness = 0.1\nmass = 60\nposition = [0, "
        "0.15, 0]\n" +
            hero("position = [0, 0.5, 0]"),
        backend);
    play.step(600);
    const OozeSkin skin = play.simulation.soft_bodies().skin(0);
    double middle = 0, rim = 0, lowest = 1;
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        const dvec3 vertex = make_vec3(skin.positions + 3 * i);
        double& top = std::hypot(vertex.x - play.center().x, vertex.z - play.center().z) < 0.12 ? middle : rim;
        top = std::max(top, vertex.y);
        if (&top == &middle && vertex.y > 0.1) lowest = std::min(lowest, vertex.y);
    }
    double sunk = 0;
    for (const OozeParticle& particle : play.particles()) {
        for (size_t i = 0; i < 3 * skin.triangle_count; i += 3) {
            const auto corner = [&](int k) { return make_vec3(skin.positions + 3 * size_t(skin.indices[i + k])); };
            const Corners triangle = {corner(0), corner(1), corner(2)};
            sunk = std::max(sunk, ray_hit(triangle, make_vec3(particle.position), {0, 1, 0}).value_or(0));
        }
    }
    fmt::print("the top is at {:.3f} m under the goo, and at {:.3f} m elsewhere; particles sink {:.4f} m\n", middle,
               rim, sunk);
    EXPECT_LT(sunk, 0.005) << "the dent springs back after the landing, and must not take particles in";
    EXPECT_GT(rim - middle, 0.03);
    EXPECT_NEAR(play.low().y, lowest, 0.03);
    EXPECT_LT(length(play.velocity()), 0.02);
}

HERO_TEST(Touching, goo_stops_bouncing_on_a_soft_body_and_sleeps) {
    for (const char* bed : {"box = [0.7, 0.3, 0.7]\ndivisions = 3\nstiffness = 0.15\nmass = 30",
                            "box = [1.2, 0.3, 1.2]\ndivisions = 6\nstiffness = 0.1\nmass = 60"}) {
        Play play(
            fmt::format("[[soft]]\nname = 'bed'\nposition = [0, 0.15, 0]\n{}\n", bed) + hero("position = [0, 0.5, 0]"),
            backend);
        int frames = 0;
        for (; frames < 600 && play.simulation.goo(0).asleep == 0; ++frames) play.step(1);
        fmt::print("asleep after {} frames\n", frames);
        EXPECT_LT(frames, 600) << bed;
    }
}

} // namespace
