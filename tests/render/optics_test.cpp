// Light through exact spheres and slabs, against closed forms.
#include "support/studio.h"

namespace {

using namespace test;
using glm::radians, std::asin, std::pow;

constexpr double kRadius = 20;

vec3 compass(dvec3 direction) { return 0.5 + 0.5 * direction; }

/// Turned from -Z toward -X.
dvec3 heading(double angle) { return {-sin(angle), 0, -cos(angle)}; }

/// The direction in which a ray left a ball under the compass sky, once the two reflections are taken off its colour.
double measured_deviation(const Shot& shot, int pixel) {
    const double in = asin(pixel / 2.0 / kRadius), through = asin(sin(in) / kIor), f = reflectance(in);
    const vec3 reflections =
        float(f) * compass(heading(2 * in - kPi)) + float((1 - f) * f) * compass(heading(in + kPi - 3 * through));
    return asin(1 - 2 * (shot.at(pixel).r - reflections.r) / pow(1 - f, 2));
}

TEST(Optics, a_sphere_is_hit_where_it_is_and_has_its_normals) {
    Studio studio;
    const dvec3 center(0.3, -0.2, 0.4);
    studio.add(sphere(16, center), kClear);
    studio.view.debug = OOZE_DEBUG_NORMALS;
    const Shot shot = studio.draw();
    for (int y = -kMiddle; y <= kMiddle; ++y) {
        for (int x = -kMiddle; x <= kMiddle; ++x) {
            const dvec3 hit = dvec3(x / 2.0, y / 2.0, 100 - shot.at(x, y).w) - center;
            const double offset = std::hypot(hit.x, hit.y);
            ASSERT_TRUE(offset < 16 || shot.at(x, y).w == kNowhere);
            if (offset > 0.9 * 16) continue;
            ASSERT_NEAR(length(hit), 16, 0.15) << x << " " << y;
            ASSERT_LT(distance(2.0 * dvec3(shot.at(x, y)) - 1.0, normalize(hit)), radians(0.5)) << x << " " << y;
        }
    }
}

TEST(Optics, a_sphere_bends_rays_as_snell_says_and_focuses_as_a_ball_lens) {
    Studio studio;
    studio.add(sphere(kRadius), kClear);
    studio.set_sky(compass);
    const Shot shot = studio.draw();
    EXPECT_NEAR(measured_deviation(shot, 20), radians(15.84), radians(0.5));
    EXPECT_NEAR(measured_deviation(shot, 32), radians(32.30), radians(0.5));
    for (const int pixel : {4, 6})
        EXPECT_NEAR(pixel / 2.0 / sin(measured_deviation(shot, pixel)) / kRadius / 2.015, 1, 0.03) << pixel;
}

TEST(Optics, a_slab_absorbs_as_beer_and_lambert_say) {
    for (const vec3 absorption : {vec3(0), vec3(0.02, 0.08, 0.2)}) {
        Studio studio;
        studio.add(slab(10), {.absorption = absorption, .ior = kIor});
        studio.set_sky([](dvec3 direction) { return vec3(direction.z < 0 ? 1 : 0); });
        const vec4 seen = studio.draw().at(0);
        for (int i = 0; i < 3; ++i) {
            const double f = reflectance(0), t = std::exp(-10.0 * absorption[i]);
            EXPECT_NEAR(seen[i] / (pow(1 - f, 2) * t / (1 - f * f * t * t)), 1, 0.01) << absorption[i];
        }
    }
}

/// How far toward -X the middle ray lands on a wall at this z, before the surfaces' losses.
vec3 landing(const Distance& shape, const Look& look, double z) {
    Studio studio;
    studio.add(shape, look);
    studio.set_sky([](dvec3) { return vec3(0); });
    studio.set_scene(wall(z, [](dvec3 p) { return vec3(float(-p.x)); }));
    return studio.draw().at(0);
}

TEST(Optics, a_tilted_slab_shifts_the_view_sideways) {
    EXPECT_NEAR(landing(slab(10, 45), kClear, -30).g / pow(1 - reflectance(radians(45.0)), 2) / 2.632, 1, 0.02);
}

TEST(Optics, a_prism_turns_blue_further_than_red) {
    const double apex = radians(20.0);
    const Distance prism = [&](dvec3 p) {
        return std::max({p.z - 10, p.x * sin(apex) - p.z * cos(apex), length(p) - 22});
    };
    const vec3 seen = landing(prism, {.ior = kIor, .dispersion = 0.04f}, -100);
    for (int i = 0; i < 3; ++i) {
        const double turn = asin((kIor + 0.02 * (i - 1)) * sin(apex)) - apex;
        EXPECT_NEAR(seen[i] / ((1 - reflectance(0)) * (1 - reflectance(apex, 1 / kIor))), 100 * std::tan(turn), 0.15)
            << i;
    }
}

TEST(Optics, surfaces_reflect_as_fresnel_says) {
    for (const auto& [degrees, share] : {std::pair(0, 0.02006), std::pair(60, 0.0591)}) {
        Studio studio;
        studio.add(slab(10, degrees), kBlack);
        EXPECT_NEAR(studio.draw().at(0).g, share, 0.001);
    }
}

TEST(Optics, from_inside_the_sky_is_a_window_in_a_mirror) {
    constexpr double kAbsorption = 0.5;
    for (const double degrees : {0.0, 45.0, 48.0, 49.5, 60.0}) {
        const double angle = radians(degrees), way = 1 / cos(angle); // the eye is a cell from the face that it looks at
        Studio studio({.eye = -7.0 * dvec3(sin(angle), 0, cos(angle))});
        studio.add(slab(16, degrees), {.absorption = vec3(kAbsorption), .ior = kIor});
        const double expected = kIor * kIor * std::exp(-kAbsorption * way) * (1 - reflectance(angle, 1 / kIor));
        EXPECT_NEAR(studio.draw().at(0).g, expected, degrees > 48.75 ? 0.001 : 0.03) << degrees;
    }
}

TEST(Optics, goo_that_absorbs_nothing_vanishes_in_a_white_furnace) {
    const Distance donut = [](dvec3 p) {
        return std::hypot(std::hypot(p.x, 0.6 * p.y + 0.8 * p.z) - 9, 0.8 * p.y - 0.6 * p.z) - 5;
    };
    std::vector<dvec3> particles = particles_within(donut, 15);
    particles.emplace_back(0, 15, 0); // a drop
    for (const OozeGooStyle style : {OOZE_GOO_MARCH, OOZE_GOO_SPLAT}) {
        for (const Look& look : {Look{.ior = kIor, .dispersion = 0.03f, .bubbles = 80},
                                 Look{.scattering = 0.1f, .ior = 1.5f, .roughness = 0.2f, .bubbles = 80}}) {
            Studio studio({.is_perspective = true});
            studio.add(particles, look);
            studio.view.style = style;
            const Shot shot = studio.draw();
            EXPECT_GT(shot.covered(), 1500);
            for (const vec4& pixel : shot.pixels) ASSERT_LT(max_of(abs(vec3(pixel) - 1.0f)), 0.01) << style;
        }
    }
}

TEST(Optics, emission_adds_up_along_the_path) {
    Studio studio;
    studio.add(slab(10), {.absorption = {0, 0.1, 1}, .ior = 1, .emission = vec3(0.2)});
    studio.set_sky([](dvec3) { return vec3(0); });
    const vec4 seen = studio.draw().at(0);
    EXPECT_NEAR(seen.r, 2, 0.03);
    EXPECT_NEAR(seen.g, 2 * (1 - std::exp(-1)), 0.02);
    EXPECT_NEAR(seen.b, 0.2, 0.003);
}

TEST(Optics, a_rough_slab_blurs_an_edge_by_its_slopes_times_the_distance) {
    // The mean of a blurred |x| at its kink is the blur's mean offset.
    const auto blur = [](float roughness, double behind) {
        Studio studio;
        studio.add(slab(10), {.ior = kIor, .roughness = roughness});
        studio.set_sky([](dvec3) { return vec3(0); });
        studio.set_scene(wall(-5 - behind, [](dvec3 p) { return vec3(float(std::abs(p.x))); }));
        const Shot shot = studio.draw();
        double sum = 0;
        for (int y = -10; y < 10; ++y) sum += shot.at(0, y).g;
        return sum / 20 / pow(1 - reflectance(0), 2);
    };
    EXPECT_LT(blur(0, 40), 0.02);
    for (const double behind : {20, 40}) // two surfaces, each turning by (n - 1) times its slope
        EXPECT_NEAR(blur(0.2f, behind) / (std::sqrt(2 / kPi) * (kIor - 1) * 0.2 * behind), 1, 0.1);
}

TEST(Optics, milky_goo_glows_when_lit_from_behind_and_most_where_it_is_thin) {
    const auto glow = [](double thickness, float light_z) {
        Studio studio;
        studio.add(slab(thickness), {.scattering = 0.3f, .ior = 1});
        studio.set_sky([](dvec3) { return vec3(0); });
        studio.add_light({.kind = OOZE_LIGHT_SUN, .direction = {0.2f, 0, -light_z}, .intensity = {3, 3, 3}});
        return studio.draw().at(0).g;
    };
    EXPECT_GT(glow(8, -1), 1.2 * glow(8, 1));
    EXPECT_GT(glow(8, -1), 2 * glow(24, -1));
}

TEST(Optics, bubbles_are_pockets_of_air_that_rise_and_come_back) {
    // With nothing to bend light, a pixel's brightness tells how much air is on its ray.
    constexpr float kAbsorption = 0.05f;
    const std::vector<dvec3> ball = particles_within(sphere(14), 14);
    Studio plain, studio;
    plain.add(ball, {.absorption = vec3(kAbsorption), .ior = 1});
    studio.add(ball, {.absorption = vec3(kAbsorption), .ior = 1, .bubbles = 1});
    const Shot without = plain.draw();
    int rises = 0, births = 0;
    double last_height = 1e9;
    for (int step = 0; step < 1500; step += 50) {
        studio.subjects.seconds = step * OOZE_STEP_SECONDS;
        const Shot shot = studio.draw();
        double air = 0, moment = 0, longest = 0;
        for (int y = -26; y <= 26; ++y) {
            for (int x = -26; x <= 26; ++x) {
                const double chord = std::log(shot.at(x, y).g / without.at(x, y).g) / kAbsorption;
                if (chord > 0.15) {
                    air += chord / 4;
                    moment += chord / 4 * y;
                    longest = max(longest, chord);
                }
            }
        }
        if (air == 0) continue;
        if (longest > 1.2) {
            EXPECT_NEAR(ball_radius(air) / (longest / 2), 1, 0.15) << "it is round";
        }
        ++(moment / air >= last_height - 0.2 ? rises : births);
        last_height = moment / air;
    }
    EXPECT_GE(births, 2);
    EXPECT_GT(rises, 4 * births);
}

TEST(Optics, thin_things_neither_vanish_nor_flicker_as_they_cross_the_grid) {
    const auto box = [](dvec3 size) {
        return particles_within([=](dvec3 p) { return max_of(abs(p - 0.25) - size / 2.0); }, 6);
    };
    // Its area stays between about its own, and that with half a cell more on every side.
    for (const dvec3 size : {dvec3(0.5), dvec3(1.5), dvec3(2.5), dvec3(8.5, 8.5, 0.5), dvec3(8.5, 0.5, 8.5),
                             dvec3(8.5, 1.5, 1.5), dvec3(8.5, 0.5, 0.5)}) {
        Box<double> areas;
        for (int step = 0; step < 5; ++step) {
            std::vector<dvec3> particles = box(size);
            for (dvec3& p : particles) p += dvec3(0.2, 0.2, 0.2) * double(step);
            Studio studio({.height = size.x + 4});
            studio.add(particles, kClear);
            areas.include(dvec3(studio.draw().covered() * pow(studio.lens.height / kSide, 2)));
        }
        const std::string name = testing::PrintToString(std::array{size.x, size.y, size.z});
        EXPECT_GT(areas.low.x, 0.8 * size.x * size.y) << name;
        EXPECT_LT(areas.high.x, (size.x + 1) * (size.y + 1)) << name;
        EXPECT_LT(areas.high.x / areas.low.x, 1.35) << name;
    }
}

TEST(Optics, splats_match_the_marched_surface_at_their_distance) {
    std::vector<Shot> shots;
    Studio studio({.eye = {0, 0, 200}, .is_perspective = true});
    studio.add(particles_within(sphere(12), 12), {.absorption = {0.1, 0.03, 0.01}, .ior = kIor});
    studio.set_sky(compass);
    for (const OozeGooStyle style : {OOZE_GOO_MARCH, OOZE_GOO_SPLAT, OOZE_GOO_AUTO}) {
        studio.view.style = style;
        shots.push_back(studio.draw());
    }
    EXPECT_NEAR(double(shots[1].covered()) / shots[0].covered(), 1, 0.1);
    for (int x = -18; x <= 18; ++x) {
        EXPECT_NEAR(shots[1].at(x, 3).w, shots[0].at(x, 3).w, 0.75) << x;
        EXPECT_LT(max_of(abs(vec3(shots[1].at(x, 3) - shots[0].at(x, 3)))), 0.04) << x;
    }
    EXPECT_EQ(shots[2].pixels, shots[1].pixels) << "at two pixels to a cell";
    EXPECT_NE(shots[1].pixels, shots[0].pixels);
    studio.lens.height /= 3;
    const Shot near = studio.draw();
    studio.view.style = OOZE_GOO_MARCH;
    EXPECT_EQ(near.pixels, studio.draw().pixels) << "at six";
}

} // namespace
