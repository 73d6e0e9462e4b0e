// Taps, drains and colours.
#include <gmock/gmock.h>

#include <numbers>

#include "support/small_scenes.h"

namespace {

using namespace test;
using glm::vec3;

SUITE_ON_EACH_BACKEND(Pouring);

constexpr double kRate = std::numbers::pi * 0.06 * 0.06; // m^3/s
const vec3 kRed(0.5f, 10, 10), kBlue(10, 6, 0.5f);

std::string poured(const std::string& keys, const std::string& rest = "") {
    return "world = {cell_size = 0.05}\n" + small_goo("goo", "volume = 0\n" + keys) +
           "[[tap]]\nname = 'spout'\ngoo = 'goo'\nposition = [0, 0.5, 0]\nradius = 0.06\nabsorption = [0.5, 10, 10]\n" +
           rest;
}

double mass_of(const Play& play) { return play.simulation.goo(0).mass; }

dvec3 mean_color(const Play& play) {
    dvec3 sum(0);
    const std::span<const OozeGooColor> colors = play.simulation.colors(0);
    for (const OozeGooColor& color : colors) sum += glm::make_vec3(color.absorption);
    return sum / double(colors.size());
}

vec3 color_at(const Play& play, dvec3 point) {
    OozeGooColor color;
    stage::check(ooze_goo_get_color(play.simulation.world(), play.simulation.goo_id(0), &point.x, &color));
    return glm::make_vec3(color.absorption);
}

TEST_P(Pouring, a_tap_pours_its_rate_and_stops_starts_and_moves) {
    Play play(
        poured("",
               "[[event]]\ntime = 0.5\nstop = true\n[[event]]\ntime = 0.6\nbody = 'spout'\nteleport = [1, 0.5, 0]\n"
               "[[event]]\ntime = 0.6\nstart = true"),
        GetParam());
    EXPECT_EQ(mass_of(play), 0);
    EXPECT_EQ(play.volume(), 0);
    play.step(36);
    EXPECT_NEAR(mass_of(play) / (1000 * kRate * 0.5), 1, 0.01);
    play.step(12);
    EXPECT_NEAR(mass_of(play) / (1000 * kRate * 0.7), 1, 0.01);
    EXPECT_GT(play.high().x, 1);
    EXPECT_EQ(play.particles().size(), play.simulation.goo(0).particle_count);
    EXPECT_TRUE(play.is_finite());
}

TEST_P(Pouring, a_lifetime_or_a_greatest_volume_takes_the_oldest_goo) {
    for (const std::string& keys : {std::string("lifetime = 0.4"), fmt::format("max_volume = {}", 0.4 * kRate)}) {
        Play play(poured(keys), GetParam());
        play.step(46);
        EXPECT_NEAR(mass_of(play) / (1000 * kRate), 0.42, 0.03) << keys;
        EXPECT_GT(play.high().y, 0.45);
    }
}

TEST_P(Pouring, a_drain_empties_a_goo_that_a_tap_then_fills_again) {
    Play play(poured("",
                     "[[drain]]\nposition = [0, 0.2, 0]\nbox = [1, 0.01, 1]\n"
                     "[[event]]\ntime = 0.2\nstop = true\n[[event]]\ntime = 1\nstart = true"),
              GetParam());
    play.step(59);
    EXPECT_EQ(mass_of(play), 0);
    EXPECT_TRUE(play.particles().empty());
    play.step(7);
    EXPECT_NEAR(mass_of(play) / (1000 * kRate), 0.1, 0.01);
}

TEST_P(Pouring, a_tap_runs_into_a_drain_with_flat_memory) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(
        poured("", "[[tap]]\nposition = [0.1, 0.5, 0]\nabsorption = [10, 6, 0.5]\n[[drain]]\nposition = [0, 0, 0]\n"),
        GetParam());
    const auto saved_bytes = [&] { return double(play.simulation.checkpoint().world.size()); };
    play.step(300);
    const double memory = double(play.simulation.stats().memory), mass = mass_of(play), saved = saved_bytes();
    play.step(is_full_size() ? 36'000 : 600);
    EXPECT_LT(double(play.simulation.stats().memory), 1.5 * memory);
    EXPECT_LT(saved_bytes(), 1.5 * saved);
    EXPECT_NEAR(mass_of(play) / mass, 1, 0.25);
    EXPECT_TRUE(play.is_finite());
}

TEST_P(Pouring, two_taps_give_the_mean_of_their_colours_however_fast_they_mix) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    for (const char* mixing : {"mixing = 0", "mixing = 8"}) {
        Play play(poured(mixing, "[[tap]]\nposition = [0.2, 0.5, 0]\nradius = 0.06\nabsorption = [10, 6, 0.5]"),
                  GetParam());
        play.step(40);
        EXPECT_LT(distance(mean_color(play), dvec3(kRed + kBlue) / 2.0), 0.1) << mixing;
        EXPECT_LT(distance(color_at(play, {0.2, 0.52, 0}), kBlue), 1.5) << mixing;
    }
}

TEST_P(Pouring, paint_stays_where_it_is_put_and_evens_out_at_its_rate) {
    Play play(small_world(kNoGravity) + "event = [{paint = [0.2, 0, 0], radius = 0.2, absorption = [10, 6, 0.5]}]\n" +
                  small_goo("goo", "position = [0, 0, 0]\nabsorption = [0.5, 10, 10]\nmixing = 1"),
              GetParam());
    play.step(4);
    const dvec3 mean = mean_color(play);
    const auto difference = [&] { return distance(color_at(play, {0.15, 0, 0}), color_at(play, {-0.15, 0, 0})); };
    const double early = difference();
    EXPECT_NEAR(early / distance(kRed, kBlue), 0.94, 0.03);
    stage::check(ooze_goo_tune(play.simulation.world(), play.simulation.goo_id(0), &play.scene.goos[0].def));
    play.step(30);
    EXPECT_NEAR(difference() / early, std::exp(-0.5), 0.01);
    EXPECT_LT(distance(mean_color(play), mean), 0.01 * length(mean));
}

TEST_P(Pouring, a_merge_keeps_both_colours_and_their_mean_and_stays_on_the_ground) {
    Play play(small_world() + "event = [{body = 'red', merge = 'blue'}, {body = 'blue', move = [-0.5, 0, 0]}]\n" +
                  small_goo("red", "position = [-0.35, 0.17, 0]\nabsorption = [0.5, 10, 10]") +
                  small_goo("blue", "position = [0.35, 0.17, 0]\nabsorption = [10, 6, 0.5]"),
              GetParam());
    for (int i = 0; i < 60 && play.simulation.has_goo(1); ++i) play.step(1);
    ASSERT_FALSE(play.simulation.has_goo(1));
    EXPECT_GT(play.high().x - play.low().x, 0.95);
    EXPECT_LT(distance(color_at(play, play.center() + dvec3(0.3, 0, 0)), kBlue), 0.2);
    for (int i = 0; i < (is_software() ? 30 : 180); ++i) {
        play.step(1);
        ASSERT_LT(play.low().y, 0.02) << i;
    }
    EXPECT_LT(distance(mean_color(play), dvec3(kRed + kBlue) / 2.0), 0.1);
}

TEST_P(Pouring, a_snapshot_of_taps_drains_colours_strings_and_stains_goes_on_alike) {
    const std::string scene =
        poured("stain = true\nlifetime = 0.6",
               "[[tap]]\ngoo = 'goo'\nposition = [0.2, 0.5, 0]\n[[drain]]\nposition = [0.6, 0, 0]\n" +
                   small_goo("hero", "position = [-1, 0.17, 0]\nstain = true\ncell_size = 0.08") +
                   "[[event]]\ntime = 0.3\nbody = 'hero'\njump = 3");
    const auto outcome = [](const Play& play) {
        const OozeSurface surface = play.simulation.surface(1);
        const dvec3 point(-1, 0, 0);
        const auto hit = stage::fetch<OozeStainHit>(ooze_world_find_stain, play.simulation.world(), &point.x);
        return std::tuple(play.bytes(), surface.vertex_count, surface.volume, mean_color(play).x, hit.freshness);
    };
    Play play(scene, GetParam());
    play.step(26);
    const stage::Simulation::Checkpoint saved = play.simulation.checkpoint();
    play.step(14);
    const auto first = outcome(play);
    play.simulation.restore_checkpoint(saved);
    play.step(14);
    EXPECT_TRUE(outcome(play) == first);
    EXPECT_GT(std::get<4>(first), 0.9);
}

} // namespace
