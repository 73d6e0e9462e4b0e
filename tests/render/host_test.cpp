// The renderer among a host's depth, lights, shadows, fog and motion.
#include <gmock/gmock.h>

#include <cstring>

#include "core/error.h"
#include "support/studio.h"

namespace {

using namespace test;
using std::pow;

const OozeLight kSunAhead = {.kind = OOZE_LIGHT_SUN, .direction = {0, 0, -1}, .intensity = {3, 3, 3}};

vec3 black(dvec3) { return vec3(0); }
vec3 white(dvec3) { return vec3(1); }

/// `front`, where `covers` holds for the point that the ray meets on it, and else `back`.
Scene over(const Scene& front, const std::function<bool(dvec3)>& covers, const Scene& back) {
    return [=](dvec3 origin, dvec3 direction) {
        const vec4 met = front(origin, direction);
        return covers(origin + direction * double(met.w)) ? met : back(origin, direction);
    };
}

TEST(Host, depth_is_a_jittered_spheres_and_still_goo_has_no_motion_under_every_convention) {
    for (int kind = 0; kind < 12; ++kind) {
        Studio studio({.eye = {0, 0, 50},
                       .is_perspective = kind >= 4,
                       .is_reversed = kind % 2 == 0,
                       .has_far_plane = kind < 8,
                       .is_flipped = kind / 2 % 2 == 0,
                       .jitter = {0.45, -0.4}});
        studio.is_in_place = kind % 3 == 0;
        studio.add(sphere(16, {0, 2, 0}), {.absorption = vec3(0.03), .ior = kIor});
        studio.set_scene(over(
            wall(20, black), [](dvec3 p) { return p.x > 6; }, wall(-40, white)));
        const Shot shot = studio.draw(), motion = studio.motion();
        for (int i = 0; i < kSide * kSide; ++i) {
            const auto [origin, direction] = studio.lens.ray({i % kSide, i / kSide});
            const dvec3 from_center = origin - dvec3(0, 2, 0);
            const double offset = length(cross(from_center, direction)), seen = shot.pixels[i].w / -direction.z;
            if ((origin + direction * (-30 / direction.z)).x > 6) {
                ASSERT_NEAR(shot.pixels[i].w, 30, 0.01) << kind;
                ASSERT_EQ(motion.pixels[i].x, 99);
            } else if (offset < 0.9 * 16) {
                ASSERT_NEAR(length(from_center + direction * seen), 16, 0.15) << kind;
                ASSERT_LT(length(vec2(motion.pixels[i])), 0.01) << kind;
                ASSERT_GT(shot.pixels[i].g, 0.3) << "the wall in front leaks in: " << kind << " " << i;
            }
        }
    }
}

TEST(Host, a_parallel_lens_sees_the_same_from_wherever_its_eye_is) {
    for (const OozeGooStyle style : {OOZE_GOO_MARCH, OOZE_GOO_SPLAT}) {
        Studio studio;
        studio.add(particles_within(sphere(8), 8), kClear);
        studio.set_scene(wall(-20, [](dvec3 p) { return vec3(1 + p.x / 20); }));
        studio.view.style = style;
        const Shot usual = studio.draw();
        studio.lens = {.eye = {0, 0, -10}, .behind = 110};
        const Shot shifted = studio.draw();
        for (const int x : {-10, 0, 6}) {
            EXPECT_NEAR(shifted.at(x).g, usual.at(x).g, 0.01) << style;
            EXPECT_NEAR(shifted.at(x).w, usual.at(x).w - 110, 0.01) << style;
        }
    }
}

TEST(Host, goo_stays_whole_while_its_grid_does_not_fit) {
    Studio studio;
    studio.add(particles_within(sphere(8), 8), kBlack);
    const Shot whole = studio.draw();
    studio.subjects.fill = [fill = studio.subjects.fill] {
        FillView too_small = fill();
        --too_small.capacity;
        return too_small;
    };
    ++studio.subjects.revision;
    EXPECT_EQ(studio.draw().pixels, whole.pixels);
}

TEST(Host, motion_is_the_goos_own_and_the_cameras) {
    Studio studio({.is_perspective = true, .jitter = {0.3, 0.2}});
    studio.add(sphere(16), kClear, {1.5, 0.5, 0});
    studio.view.seconds = 2 / 60.0f;
    const mat4 previous = Lens{.is_perspective = true}.clip_from_eye();
    std::memcpy(studio.view.previous_clip_from_eye, &previous, sizeof previous);
    store3(dvec3(-1, 0, 100), studio.view.previous_eye);
    const double pixels_in_a_cell = 2 * 100 / studio.draw().at(0).w;
    EXPECT_NEAR(studio.motion().at(0).x, (3 - 1) * pixels_in_a_cell, 0.01);
    EXPECT_NEAR(studio.motion().at(0).y, -1 * pixels_in_a_cell, 0.01);
    EXPECT_NEAR(studio.motion().at(0).z, 0.4, 0.01) << "clear goo is reactive";
}

TEST(Host, a_swallowed_thing_is_bent_once_and_tinted_by_its_depth) {
    Studio studio;
    studio.add(sphere(20), {.absorption = {0.1, 0, 0}, .ior = kIor});
    studio.set_sky(black);
    studio.set_scene(over(
        wall(4, [](dvec3 p) { return vec3(1, p.x, 0); }), [](dvec3 p) { return length(p) < 15; }, wall(-40, black)));
    const double in = std::asin(0.5), turn = in - std::asin(0.5 / kIor), way = (20 * cos(in) - 4) / cos(turn);
    const vec4 seen = studio.draw().at(20) / float(1 - reflectance(in));
    EXPECT_NEAR(seen.r / std::exp(-0.1 * way), 1, 0.02);
    EXPECT_NEAR(seen.g, 10 - way * sin(turn), 0.1);
}

TEST(Host, one_slime_shows_through_another) {
    Studio studio;
    studio.add(sphere(8, {0, 0, 12}), {.absorption = {0.1, 0, 0}, .ior = 1});
    studio.add(sphere(10, {0, 0, -12}), {.absorption = {0, 0.05, 0}, .ior = 1});
    const vec4 seen = studio.draw().at(0);
    EXPECT_NEAR(seen.r, std::exp(-1.6), 0.015);
    EXPECT_NEAR(seen.g, std::exp(-1.0), 0.015);
    EXPECT_NEAR(seen.w, 80, 0.25);
}

TEST(Host, goo_mirrors_the_picture_and_the_harmonics_beyond_it) {
    Studio studio;
    studio.add(sphere(10), kBlack);
    studio.view.sky[0][0] = studio.view.sky[0][1] = 0;
    studio.view.sky[2][1] = 2; // green grows along +Z
    studio.set_scene(wall(-11, [](dvec3 p) { return vec3(p.x, 0, 0); }));
    const Shot shot = studio.draw();
    EXPECT_NEAR(shot.at(0).g / reflectance(0), 2 * 0.488603, 0.02);
    const double radius = std::hypot(9, 100 - shot.at(18).w), in = std::asin(9 / radius);
    const double lands = 9 + (11 + radius * cos(in)) * std::tan(kPi - 2 * in);
    studio.lens.height *= 2; // to bring that place into the picture
    EXPECT_NEAR(studio.draw().at(9).r / reflectance(in) / lands, 1, 0.05);
}

TEST(Host, lights_give_highlights_where_the_mirror_law_says_unless_they_are_shadowed) {
    const auto glint = [](const OozeLight& light, const Scene& blocker = {}) {
        Studio studio;
        studio.add(slab(10), kBlack);
        studio.set_sky(black);
        studio.add_light(light);
        if (blocker) studio.add_shadow_map({.eye = {0, 0, 200}}, blocker);
        return studio.draw();
    };
    // The peak of a lobe of roughness a, head on, is F E / (4 pi a^2). A light's disc has a radius of 0.02, and a^2 =
    // 0.02^2 / 6.
    const double peak = reflectance(0) * 3 / (4 * kPi * 0.02 * 0.02 / 6);
    EXPECT_NEAR(glint(kSunAhead).at(0).g / peak, 1, 0.02);
    OozeLight lamp = {.position = {5, 0, 25},
                      .kind = OOZE_LIGHT_POINT,
                      .direction = {0, 0, -1},
                      .intensity = {1200, 1200, 1200},
                      .inner_angle = 10,
                      .outer_angle = 20};
    EXPECT_NEAR(glint(lamp).at(10).g / peak, 1, 0.02);
    EXPECT_LT(glint(lamp).at(-10).g / peak, 0.01);
    lamp.kind = OOZE_LIGHT_SPOT;
    EXPECT_NEAR(glint(lamp).at(10).g / peak, 1, 0.02);
    lamp.direction[0] = 0.5f;
    EXPECT_EQ(glint(lamp).at(10).g, 0);

    const Shot shaded = glint(kSunAhead, over(
                                             wall(150, black), [](dvec3 p) { return p.x > 0; }, wall(-50, black)));
    EXPECT_EQ(shaded.at(6).g, 0);
    EXPECT_NEAR(shaded.at(-6).g / peak, 1, 0.02);
}

TEST(Host, fog_lies_in_front_of_goo_once) {
    constexpr float kDensity = 0.01f;
    Studio studio;
    studio.add(slab(10), {.absorption = {50, 0, 50}, .ior = 1});
    studio.view.fog_density = kDensity;
    store3(vec3(0.5), studio.view.fog_color);
    const vec3 fogged_wall = mix(vec3(0.5), vec3(2), std::exp(-kDensity * 130));
    studio.set_scene(wall(-30, [&](dvec3) { return fogged_wall; }));
    const vec4 seen = studio.draw().at(0);
    EXPECT_NEAR(seen.r, 0.5 * (1 - std::exp(-kDensity * 95)), 0.003);
    EXPECT_NEAR(seen.g, fogged_wall.g, 0.003);
}

TEST(Host, goo_out_of_view_takes_no_pass) {
    Studio studio({.is_perspective = true});
    studio.add(sphere(6), kClear);
    studio.add_light(kSunAhead);
    studio.is_in_place = true;
    studio.renderer.set_profiling(true);
    for (const dvec3 eye : {dvec3(0, 0, 100), dvec3(200, 0, 100)}) {
        studio.lens.eye = eye;
        studio.draw_shadows();
        EXPECT_EQ(studio.draw().covered() == 0, eye.x != 0);
        EXPECT_EQ(studio.renderer.take_profile().passes().empty(), eye.x != 0);
    }
}

TEST(Host, a_view_that_cannot_be_drawn_is_refused_with_the_reason) {
    const auto refusal = [](const std::function<void(Studio&)>& spoil) -> std::string {
        Studio studio({.is_perspective = true});
        studio.draw();
        spoil(studio);
        try {
            studio.renderer.draw(studio.subjects, studio.view);
            studio.renderer.draw_shadows(studio.subjects, studio.view, 0, studio.view.out_color);
        } catch (const Error& error) {
            return error.what();
        }
        return "";
    };
    using testing::HasSubstr;
    EXPECT_THAT(refusal([](Studio&) {}), HasSubstr("the view has 0 lights"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.clip_from_eye[0] = NAN; }), HasSubstr("clip_from_eye"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.fog_density = -1; }), HasSubstr("fog"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.style = 7; }), HasSubstr("style"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.light_count = 1; }), HasSubstr("light_count"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.out_color = s.view.color; }), HasSubstr("out_color and out_depth"));
    EXPECT_THAT(refusal([](Studio& s) { s.view.reversed_depth = 0; }), HasSubstr("reversed_depth"));
    EXPECT_THAT(refusal([](Studio& s) { s.add_light({}); }), HasSubstr("light 0 to have a direction"));
    EXPECT_THAT(refusal([](Studio& s) { s.add_light({.kind = OOZE_LIGHT_POINT, .shadow_count = 1}); }),
                HasSubstr("its shadows"));
}

/// The light that a wall at this z gets behind a ball of radius 16.
Shot shadow_of_ball(const Look& look, double z, const OozeLight& light = kSunAhead, bool has_map = true,
                    double height = kSide) {
    Studio studio({.height = height});
    studio.add(sphere(16), look);
    studio.set_scene(wall(z, white));
    studio.add_light(light);
    if (has_map) studio.add_shadow_map({.height = 200}, wall(z, white));
    return studio.draw_shadows();
}

TEST(Shadows, take_the_colour_of_the_real_thickness_from_the_sun_and_from_a_lamp) {
    const Look look = {.absorption = {0.06, 0.01, 0}, .ior = 1};
    for (const bool has_map : {true, false}) {
        const Shot shot = shadow_of_ball(look, -30, kSunAhead, has_map);
        for (const int x : {0, 8}) {
            for (int i = 0; i < 3; ++i)
                EXPECT_NEAR(shot.at(x)[i], std::exp(-look.absorption[i] * 2 * std::sqrt(256 - x * x)), 0.02) << x;
        }
        EXPECT_EQ(vec3(shot.at(30)), vec3(1)) << "open ground is untouched";
    }
    const Shot shot = shadow_of_ball(
        look, -60, {.position = {0, 0, 60}, .kind = OOZE_LIGHT_POINT, .intensity = {1, 1, 1}}, true, kSide / 2.0);
    const double offset = 60 * sin(std::atan(20 / 120.0));
    EXPECT_NEAR(shot.at(40).r, std::exp(-0.06 * 2 * std::sqrt(256 - offset * offset)), 0.02) << "twice as large";
}

TEST(Shadows, a_ball_gathers_light_as_a_lens_and_makes_none) {
    const auto brightness = [&](double z) { return shadow_of_ball(kClear, z, kSunAhead, true, kSide / 4.0).at(0).g; };
    const auto expected = [&](int surfaces, double focus, double distance) {
        return pow(1 - reflectance(0), surfaces) * pow(focus / (focus - distance), 2);
    };
    EXPECT_NEAR(brightness(-8) * kIor * kIor / expected(1, 16 * kIor / (kIor - 1), 24), 1, 0.05)
        << "on ground within the ball";
    EXPECT_NEAR(brightness(-60) / expected(2, 2.015 * 16, 60), 1, 0.08) << "past the focus";

    // What does not land was reflected or absorbed.
    constexpr int kRings = 1000;
    const Look look = {.absorption = {0, 0.01, 0.05}, .ior = kIor};
    const vec3 missing = (float(kSide * kSide) - shadow_of_ball(look, -17, kSunAhead, true, kSide / 2.0).sum()) / 4.0f;
    for (int i = 0; i < 3; ++i) {
        double landed = 0;
        for (int ring = 0; ring < kRings; ++ring) {
            const double offset = std::sqrt((ring + 0.5) / kRings), chord = 32 * std::sqrt(1 - pow(offset / kIor, 2));
            landed += pow(1 - reflectance(std::asin(offset)), 2) * std::exp(-look.absorption[i] * chord) / kRings;
        }
        EXPECT_NEAR(missing[i] / (kPi * 256), 1 - landed, 0.01) << i;
    }
}

TEST(Shadows, fall_from_goo_that_the_camera_cannot_see_with_no_shadow_map) {
    Studio studio({.height = kSide});
    studio.add(sphere(8), {.absorption = vec3(0.1), .ior = 1});
    studio.set_scene(over(
        wall(40, white), [](dvec3 p) { return p.x < 10; }, wall(-25, white)));
    studio.add_light({.kind = OOZE_LIGHT_SUN, .direction = {1, 0, -1}, .intensity = {1, 1, 1}});
    EXPECT_NEAR(studio.draw_shadows().at(25).g, std::exp(-1.6), 0.05);
}

TEST(Shadows, leave_alone_what_is_between_the_goo_and_the_light) {
    for (const bool has_map : {true, false})
        EXPECT_EQ(shadow_of_ball(kBlack, 16.5, kSunAhead, has_map).sum(), vec3(kSide * kSide));
}

} // namespace
