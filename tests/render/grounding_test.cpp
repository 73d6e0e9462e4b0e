// What goo does to the light around it, and how bodies are seen through one another.
#include <gmock/gmock.h>

#include "support/studio.h"

namespace {

using namespace test;

const OozeLight kSun = {.kind = OOZE_LIGHT_SUN, .direction = {0, 0, -1}, .intensity = {3, 3, 3}};

vec3 plain(dvec3 /*place*/) { return vec3(1); }
vec3 waves(dvec3 place) { return 0.5 + 0.4 * sin(dvec3(0.3 * place.x, 0.2 * place.y, 0.1 * (place.x + place.y))); }

/// The ambient light on a wall 12 behind the centre of a ball of radius 10. A pixel is a cell.
Shot ambient_behind(const Look& look) {
    Studio studio({.height = kSide});
    studio.add(sphere(10), look);
    studio.set_scene(wall(-12, plain));
    return studio.draw_ambient();
}

/// The fraction of the sky that the ball covers, weighted by the cosine.
double form_factor(int x) { return 100 * 12 / std::pow(144 + x * x, 1.5); }

TEST(Ambient, a_black_ball_hides_its_form_factor_of_the_sky) {
    const Shot shot = ambient_behind(kBlack);
    for (const int x : {0, 5, 10, 15, 20}) EXPECT_NEAR(shot.at(x).g, 1 - form_factor(x), 0.06) << x;
    EXPECT_EQ(shot.at(38).g, 1);
}

TEST(Ambient, clear_goo_tints_the_sky_and_glowing_goo_adds_light) {
    const vec3 tinted = ambient_behind({.absorption = {0.2, 0.02, 0}, .ior = kIor}).at(0);
    EXPECT_NEAR(tinted.r, 1 - form_factor(0) * (1 - std::exp(-0.2 * 13.3)), 0.1);
    EXPECT_THAT(tinted.g, testing::AllOf(testing::Gt(tinted.r + 0.2), testing::Lt(tinted.b - 0.08)));
    EXPECT_GT(tinted.b, 0.9);
    // An opaque ball's radiance is its emission over its absorption.
    const Shot glowing = ambient_behind({.absorption = vec3(2), .ior = kIor, .emission = {8, 0, 0}});
    for (const int x : {0, 12}) EXPECT_NEAR((glowing.at(x).r - glowing.at(x).g) / (4 * form_factor(x)), 1, 0.15) << x;
}

TEST(Shadows, of_drops_have_their_area) {
    Studio studio({.height = kSide / 4.0});
    studio.add({{-4, 0, 0}, {4, 0, 0}, {0, 5, 3}}, kClear);
    studio.set_scene(wall(-10, plain));
    studio.add_light(kSun);
    studio.view.quality = OOZE_DRAW_HIGH;
    const Shot shot = studio.draw_shadows();
    EXPECT_NEAR((kSide * kSide - shot.sum().g) / 16 / (3 * kPi * 0.31 * 0.31), 0.8, 0.08);
    EXPECT_LT(shot.at(16).g, 0.6);
}

TEST(Shadows, fall_from_goo_on_goo) {
    const auto brightness = [](bool is_shaded) {
        Studio studio({.height = kSide});
        studio.add(sphere(6, {-8, 0, -8}), {.scattering = 3, .ior = kIor});
        if (is_shaded) studio.add(sphere(8, {8, 0, 8}), kBlack);
        studio.set_sky([](dvec3) { return vec3(0); });
        studio.add_light({.kind = OOZE_LIGHT_SUN, .direction = {-1, 0, -1}, .intensity = {3, 3, 3}});
        return studio.draw().at(-7).g;
    };
    EXPECT_GT(brightness(false), 0.3);
    EXPECT_LT(brightness(true), 0.02);
}

TEST(Together, bodies_that_touch_have_no_surface_between_them) {
    const auto half = [](double side) {
        return [=](dvec3 p) { return max(max(std::abs(p.z - 4 * side) - 4, length(p) - 22), -5.0); };
    };
    Studio studio;
    studio.add(half(1), {.absorption = {0.1, 0, 0}, .ior = kIor});
    studio.add(half(-1), {.absorption = {0, 0.1, 0}, .ior = kIor});
    studio.set_sky([](dvec3) { return vec3(0); });
    studio.set_scene(wall(-30, plain));
    const vec3 seen = studio.draw().at(0);
    const double surfaces = std::pow(1 - reflectance(0), 2);
    EXPECT_NEAR(seen.b, surfaces, 0.005);
    for (const float channel : {seen.r, seen.g}) EXPECT_NEAR(channel, surfaces * std::exp(-0.8), 0.02);
}

TEST(Together, tangled_bodies_show_through_each_other_whichever_centre_is_nearer) {
    // A ring round a bar: the bar is in front of the ring's far side, and behind its near side.
    for (const double shift : {-0.5, 0.5}) {
        Studio studio;
        studio.add([](dvec3 p) { return std::hypot(std::hypot(p.y, p.z) - 14, p.x) - 4; },
                   {.absorption = {0.1, 0, 0}, .ior = 1});
        studio.add([=](dvec3 p) { return max(std::hypot(p.y, p.z - shift) - 5, std::abs(p.x) - 18); },
                   {.absorption = {0, 0.1, 0}, .ior = 1});
        const vec4 seen = studio.draw().at(0);
        EXPECT_NEAR(seen.r, std::exp(-1.6), 0.02) << shift;
        EXPECT_NEAR(seen.g, std::exp(-1.0), 0.02) << shift;
        EXPECT_NEAR(seen.w, 82, 0.3) << shift;
    }
}

TEST(Films, absorb_by_their_true_thickness_and_do_not_bend_the_view) {
    for (const double thickness : {0.5, 1.0}) {
        Studio studio({.height = 10});
        studio.add(
            particles_within(
                [=](dvec3 p) { return max(std::abs(p.z - thickness / 2) - thickness / 2, max_of(abs(p)) - 9); }, 10),
            {.absorption = {1, 0, 0}, .ior = kIor});
        studio.set_scene(wall(-20, waves));
        const Shot shot = studio.draw();
        const vec3 behind = waves(studio.lens.ray({kMiddle + 10, kMiddle}).first);
        EXPECT_NEAR(-std::log(shot.at(10).r / behind.r) / thickness, 1, 0.3) << thickness;
        EXPECT_NEAR(shot.at(10).b, behind.b, 0.04) << thickness;
    }
}

TEST(Probe, is_seen_where_its_box_lies_and_not_from_outside_it) {
    Studio studio;
    studio.add(slab(10, 45), kBlack);
    // The mirrored ray leaves along +X from (0, y, 7), and meets the box's wall at x = 50.
    studio.set_probe([](dvec3 direction) { return vec3(100 * max(direction.y / max(direction.x, 0.1), 0.0)); },
                     {0, -20, 7}, {dvec3(-50), dvec3(50)});
    EXPECT_NEAR((studio.draw().at(0, 10).g) / (reflectance(kPi / 4) * 100 * 25 / 50), 1, 0.05);
    studio.view.probe_min[1] = 30;
    EXPECT_NEAR(studio.draw().at(0).g, reflectance(kPi / 4), 0.002);
    studio.view.probe_min[1] = 60;
    EXPECT_THROW(studio.draw(), Error);
}

TEST(Glitter, sparkles_in_no_rows_and_only_when_asked) {
    Studio studio({.height = 20});
    studio.add(slab(16), {.ior = 1});
    studio.set_scene(wall(-30, [](dvec3) { return vec3(0); }));
    studio.add_light(kSun);
    EXPECT_EQ(studio.draw().at(0).g, 0);
    studio.subjects.bodies[0].glitter = 1;
    ++studio.subjects.revision;
    const Shot shot = studio.draw();
    const double mean = shot.sum().g / (kSide * kSide);
    EXPECT_GT(mean, 0.01);
    // A lattice would make the picture like itself at some offset.
    const auto covariance = [&](int right, int up) {
        double sum = 0;
        for (int i = 0; i < 60 * 60; ++i)
            sum += (min(shot.at(i % 60 - 40, i / 60 - 40).g, 0.1f) - 0.02) *
                   (min(shot.at(i % 60 - 40 + right, i / 60 - 40 + up).g, 0.1f) - 0.02);
        return sum;
    };
    for (int i = 0; i < 20 * 20; ++i) {
        if (max(i % 20, i / 20) <= 2) continue;
        ASSERT_LT(covariance(i % 20, i / 20), 0.35 * covariance(0, 0)) << i;
    }
}

TEST(DrawQuality, interpolated_tiles_match_traced_ones_at_every_level) {
    Studio studio({.eye = {3, 2, 100}, .height = 12});
    studio.add(sphere(20), {.absorption = {0.04, 0.01, 0}, .ior = kIor});
    studio.set_scene(wall(-26, waves));
    studio.renderer.set_profiling(true);
    studio.view.quality = OOZE_DRAW_HIGH;
    const Shot traced = studio.draw();
    for (const OozeDrawQuality quality : {OOZE_DRAW_MEDIUM, OOZE_DRAW_LOW}) {
        studio.view.quality = quality;
        const Shot shot = studio.draw();
        EXPECT_NE(shot.pixels, traced.pixels);
        for (size_t i = 0; i < shot.pixels.size(); ++i)
            ASSERT_LT(max_of(abs(vec3(shot.pixels[i] - traced.pixels[i]))), quality == OOZE_DRAW_LOW ? 0.03 : 0.01)
                << i;
    }
    studio.view.quality = 3;
    EXPECT_THROW(studio.draw(), Error);
}

TEST(DrawQuality, pixels_that_share_rays_are_near_the_traced_ones) {
    Studio studio({.eye = {3, 2, 100}, .height = 12});
    studio.add(sphere(20), {.absorption = {0.04, 0.01, 0}, .ior = kIor});
    studio.set_scene(wall(-26, waves));
    studio.view.quality = OOZE_DRAW_LOW;
    const Shot traced = studio.draw();
    for (const float jitter : {0.003f, 0.01f, 0.016f, 0.024f}) {
        studio.lens.jitter.x = jitter;
        const Shot shot = studio.draw();
        double error = 0;
        for (size_t i = 0; i < shot.pixels.size(); ++i) error += max_of(abs(vec3(shot.pixels[i] - traced.pixels[i])));
        EXPECT_GT(error, 0);
        EXPECT_LT(error / double(shot.pixels.size()), 0.005) << jitter;
    }
}

TEST(Interpolation, a_shape_is_drawn_as_it_was_between_steps) {
    Studio studio;
    studio.add(sphere(12), kClear);
    studio.set_flow([](dvec3 place) { return 0.1 * place * dvec3(-0.5, -0.5, 1); });
    const float now = studio.draw().at(0).w;
    for (const float lead : {0.25f, 0.5f, 1.0f, 0.0f}) {
        studio.subjects.bodies[0].lead = lead;
        studio.subjects.seconds += 0.001;
        EXPECT_NEAR(studio.draw().at(0).w - now, 1.1 * lead, 0.12) << lead;
    }
}

} // namespace
