// Tack, strings, stains and grabs, through scenes.
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Gooey);

/// The number of the mesh's triangles that a plane across `axis` cuts, and the area of that section, above a height.
std::pair<int, double> section_of(const OozeSurface& surface, int axis, double at, double above = -1e9) {
    int cut = 0;
    double area = 0;
    for (size_t triangle = 0; triangle < surface.triangle_count; ++triangle) {
        std::array<dvec3, 2> ends{};
        int found = 0;
        for (size_t k = 0; k < 3; ++k) {
            const dvec3 a = glm::make_vec3(surface.positions + size_t(3) * surface.indices[3 * triangle + k]);
            const dvec3 b = glm::make_vec3(surface.positions + size_t(3) * surface.indices[3 * triangle + (k + 1) % 3]);
            if ((a[axis] < at) == (b[axis] < at)) continue;
            ends.at(size_t(a[axis] < at)) = mix(a, b, (at - a[axis]) / (b[axis] - a[axis]));
            ++found;
        }
        if (found < 2 || ends[0].y < above) continue;
        area += cross(ends[0], ends[1])[axis] / 2;
        ++cut;
    }
    return {cut, std::abs(area)};
}

std::string thrown_at_a_wall(const std::string& keys) {
    return "world = {cell_size = 0.04}\ncollider = [{name = 'wall', box = [0.2, 4, 3], position = [0.5, 2, 0]}]\n" +
           small_goo("slime", "volume = 0.012\nhold = 0\nposition = [0, 2, 0]\nvelocity = [5, 0, 0]\n" + keys);
}

OozeStainHit stain_at(const Play& play, dvec3 point) {
    return stage::fetch<OozeStainHit>(ooze_world_find_stain, play.simulation.world(), &point.x);
}

/// The text of a scene of the gallery, which can be played from another folder.
std::string gallery_scene(const std::string& name) {
    std::string text = read_file(source_folder() / "scenes/gallery" / (name + ".toml"));
    for (size_t at = 0; (at = text.find("../art")) != std::string::npos;)
        text.replace(at, 2, (source_folder() / "scenes").generic_string());
    return text;
}

TEST_P(Gooey, a_thrown_slime_sticks_creeps_down_and_stains_a_wall_that_carries_the_stain) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play sticky(thrown_at_a_wall("stain = {seconds = 2}\n[[event]]\ntime = 0.7\nbody = 'wall'\nteleport = [0.5, 2, 5]"),
                GetParam());
    Play clean(thrown_at_a_wall("stickiness = 0"), GetParam());
    sticky.step(40);
    clean.step(40);
    EXPECT_THAT(sticky.center().y, testing::AllOf(testing::Gt(1.6), testing::Lt(1.97)));
    EXPECT_NEAR(sticky.high().x, 0.4, 0.02);
    EXPECT_LT(clean.center().y, 1);
    EXPECT_EQ(stain_at(clean, {0.4, 1.95, 0}).goo.generation, 0U);

    const dvec3 touched(0.4, sticky.center().y, 0);
    const OozeStainHit hit = stain_at(sticky, touched);
    EXPECT_TRUE(stage::is_same_id(hit.goo, sticky.simulation.goo_id(0)) &&
                stage::is_same_id(hit.collider, sticky.simulation.collider_id(0)));
    EXPECT_GT(hit.freshness, 0.8);
    EXPECT_EQ(stain_at(sticky, {0.4, 2, 1}).freshness, 0);
    sticky.step(is_software() ? 5 : 62);
    EXPECT_EQ(stain_at(sticky, touched).freshness, 0);
    EXPECT_NEAR(stain_at(sticky, touched + dvec3(0, 0, 5)).freshness, is_software() ? 0.9 : 0.45, 0.12);
}

TEST_P(Gooey, goo_goes_with_a_sticky_lid) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(
        "world = {cell_size = 0.03, floor = false}\n"
        "collider = [{name = 'lid', box = [1, 0.06, 1], position = [0, 1.03, 0], adhesion = 1e6, friction = 1}]\n"
        "event = [{time = 0.1, body = 'lid', move = [0, 0.2, 0]}]\n" +
            small_goo(
                "putty",
                "shape = 'cube'\nvolume = 0.002\nposition = [0, 0.93, 0]\nvelocity = [0, 1, 0]\nmaterial = 'putty'"),
        GetParam());
    play.step(66);
    EXPECT_NEAR(play.high().y, 1.2, 0.01);
}

TEST_P(Gooey, a_litre_between_parted_plates_is_still_joined_by_strings_thinner_than_a_cell) {
    SKIP_ON_SOFTWARE_GPU();
    std::string scene = gallery_scene("pulled");
    Play play(scene, GetParam());
    Play clean(scene.insert(scene.find("hold = 0"), "stringiness = 0\n"), GetParam());
    play.step(38);
    clean.step(38);
    EXPECT_NEAR(play.volume() / clean.volume(), 1, 0.01) << "the strings have taken their volume from the bulk";
    play.step(97);
    const OozeSurface surface = play.simulation.surface(0);
    for (const double x : {-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3})
        EXPECT_GT(section_of(surface, 0, x, 0.15).first, 0) << x;
    const auto [cut, area] = section_of(surface, 0, 0.2, 0.15);
    EXPECT_LT(area / std::max(cut / 16, 1), play.cell() * play.cell());
    EXPECT_EQ(play.simulation.goo(0).particle_count, 16'000U);
}

TEST_P(Gooey, a_jump_draws_strings_that_borrow_their_volume_and_hardly_slow_it) {
    const auto jump = [&](const char* keys) {
        Play play(
            (is_software() ? small_world() : "") + std::string("event = [{time = 0.3, jump = 4}]\n") + small_hero(keys),
            GetParam());
        play.step(18);
        const double start = play.center().y;
        play.step(14);
        const double under = section_of(play.simulation.surface(0), 1, 0.15).second, volume = play.volume();
        play.step(10);
        return std::array{under, volume, play.center().y - start};
    };
    const auto gooey = jump(""), clean = jump("stringiness = 0\nstickiness = 0");
    EXPECT_GT(gooey[0], 1e-5);
    EXPECT_EQ(clean[0], 0);
    EXPECT_NEAR(gooey[1] / clean[1], 1, 0.01);
    EXPECT_NEAR(gooey[2] / clean[2], 1, 0.05);
}

TEST_P(Gooey, the_halves_of_a_split_are_joined_by_strings_until_those_snap) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(
        "event = [{time = 0.3, split = [1, 0, 0]}, {time = 0.3, body = 'hero', move = [-0.7, 0, 0]}, "
        "{time = 0.3, body = 'hero-2', move = [0.7, 0, 0]}]\n" +
            hero(),
        GetParam());
    play.step(42);
    EXPECT_GT(play.low(1).x - play.high(0).x, 0.2);
    EXPECT_GT(section_of(play.simulation.surface(0), 0, 0).first, 0);
    play.step(420);
    EXPECT_EQ(section_of(play.simulation.surface(0), 0, play.high(0).x + 0.1).first, 0);
}

TEST_P(Gooey, a_drip_falls_on_a_thread_and_leaves_a_bead_and_no_grit) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(gallery_scene("drip"), GetParam());
    play.step(76);
    const OozeSurface neck = play.simulation.surface(0);
    for (int i = 0; i < 30; ++i) {
        const double y = 1.05 - 0.01 * i;
        EXPECT_NEAR(std::sqrt(section_of(neck, 1, y - 0.01).second / section_of(neck, 1, y).second), 1, 0.25)
            << "the neck has beads at " << y;
    }
    EXPECT_NEAR(play.volume() / 0.005, 1, 0.02);
    play.step(94);
    EXPECT_NEAR(play.volume() / 0.005, 1, 0.02);
    ASSERT_LT(play.low().y, 0.02);
    EXPECT_GT(play.high().y, 1.09);
    const OozeSurface surface = play.simulation.surface(0);
    for (const double y : {0.4, 0.5, 0.6, 0.7, 0.8}) EXPECT_GT(section_of(surface, 1, y).first, 0) << y;
    EXPECT_EQ(std::ranges::count_if(play.positions(),
                                    [](dvec3 p) { return p.y > 0.3 && p.y < 0.9 && std::hypot(p.x, p.z) > 0.1; }),
              0);
}

TEST_P(Gooey, two_hands_hold_the_goo_near_them_and_the_rest_sags) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(
        "world = {cell_size = 0.04, floor = false}\n"
        "event = [{grab = [-0.14, 0, 0]}, {grab = [0.14, 0, 0], hand = 1}, {drag = [-0.3, 0, 0]}, {drag = [0.3, 0, 0], "
        "hand = 1},"
        "{time = 0.5, release = true, hand = 1}]\n" +
            small_goo("slime", "shape = 'sphere'\nvolume = 0.02\nhold = 0\nposition = [0, 0, 0]\nviscosity = 3000"),
        GetParam());
    const auto count_near = [&](dvec3 point) {
        return std::ranges::count_if(play.positions(), [&](dvec3 p) { return distance(p, point) < 0.08; });
    };
    play.step(29);
    EXPECT_GT(count_near({-0.3, 0, 0}), 60);
    EXPECT_GT(count_near({0.3, 0, 0}), 60);
    EXPECT_THAT(play.center().y, testing::AllOf(testing::Lt(-0.05), testing::Gt(-1.0)));
    play.step(25);
    EXPECT_GT(count_near({-0.3, 0, 0}), 60);
    EXPECT_EQ(count_near({0.3, 0, 0}), 0);
}

} // namespace
