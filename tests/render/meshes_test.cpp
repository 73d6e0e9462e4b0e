// Mesh crawlers and soft bodies as they are drawn, against closed forms and against their twins on the CPU.
#include <gmock/gmock.h>

#include "api/boundary.h"
#include "support/hero.h"
#include "support/jelly.h"
#include "support/photo.h"
#include "support/studio.h"

namespace {

using namespace test;

constexpr double kRadius = 0.3;
constexpr uint32_t kRed = 0xff0000ff, kBlue = 0xffff0000;
const dvec3 kCenter(0, kRadius, 0);

class Meshes : public testing::Test {
protected:
    Meshes() {
        const stage::Mesh ball = stage::sphere_mesh(1);
        std::string obj;
        for (const vec3& p : ball.positions)
            obj += fmt::format("v {0} {1} {2}\nvn {0} {1} {2}\nvt {3} 0.5\n", p.x, p.y, p.z, 0.5 + 0.25 * p.z);
        for (size_t i = 0; i < ball.indices.size(); i += 3)
            obj += fmt::format("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", ball.indices[i] + 1, ball.indices[i + 1] + 1,
                               ball.indices[i + 2] + 1);
        folder_.write("clear.obj", obj);
        folder_.write("painted.obj", "mtllib paint.mtl\nusemtl paint\n" + obj);
        folder_.write("paint.mtl", "newmtl paint\nmap_Kd halves.png\n");
        std::vector<uint32_t> halves(64, kRed);
        halves.resize(128, kBlue);
        folder_.write("halves.png", png_row(halves));
    }

    /// A ball that stands on the origin, in empty space. The painted one is blue in front and red behind.
    std::string ball(const char* file, const std::string& keys) const {
        return std::string("world = {floor = false}\n") + kPlainLight +
               crawler(
                   fmt::format("mesh = '{}'\nnavigates = false\ntrail = false\n{}", (folder_ / file).string(), keys));
    }

    /// Where blue takes over from red, along a line in +Z that is seen from +X.
    static double border_in(const Photo& photo, double height) {
        double blue = 0, end = -1e9, pixel = 0;
        for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
            const std::optional<dvec3> place = photo.place_of(i), next = photo.place_of(max(i - 1, 0));
            if (!place || abs(place->y - height) > 1e-3) continue;
            const vec4 color = photo.pixels[i];
            blue += (color.b - color.g) / (color.r + color.b - 2 * color.g);
            end = max(end, place->z);
            if (next) pixel = abs(place->z - next->z);
        }
        return end + (0.5 - blue) * pixel;
    }

    TempFolder folder_;
    const stage::BackendOptions machine_ = {OOZE_BACKEND_CPU, 0, &runner()};
};

TEST_F(Meshes, a_ball_has_a_spheres_depth_and_absorbs_by_its_thickness) {
    Chase chase(ball("clear.obj", "wiggle = 0\nior = 1\nabsorption = [3, 0, 1]"), machine_);
    for (const double height : {0.0, 0.8}) {
        const Photo photo(chase, kCenter + dvec3(0, 0, 1.2), kCenter, height);
        int covered = 0;
        for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
            const std::optional<dvec3> place = photo.place_of(i);
            if (!place) continue;
            ++covered;
            ASSERT_NEAR(distance(*place, kCenter), kRadius, 0.01 * kRadius)
                << "a crack would show the far side or nothing";
            const dvec3 ray = height > 0 ? dvec3(0, 0, -1) : normalize(*place - kCenter - dvec3(0, 0, 1.2));
            const double chord = 2 * dot(kCenter - *place, ray);
            ASSERT_GT(chord, -0.15 * kRadius);
            ASSERT_NEAR(photo.pixels[i].g, 1, 0.01);
            if (chord > kRadius) {
                ASSERT_NEAR(photo.pixels[i].r, std::exp(-3 * chord), 0.01);
            }
        }
        const double across =
            height > 0 ? kRadius / height : std::tan(std::asin(kRadius / 1.2)) / (2 * std::tan(glm::radians(20.0)));
        EXPECT_NEAR(covered / (kPi * std::pow(across * Photo::kSide, 2)), 1, 0.02);
    }
}

TEST_F(Meshes, a_ball_bends_light_at_both_surfaces) {
    const double offset = 20 * 0.8 / Photo::kSide, behind = 0.32;
    const double in = std::asin(offset / kRadius), through = std::asin(offset / (kIor * kRadius));
    const double lands = kRadius * std::sin(2 * through - in) -
                         (behind - kRadius * std::cos(2 * through - in)) * std::tan(2 * (in - through));
    const auto brightness = [&](double stripe_at) {
        Chase chase(ball("clear.obj", "wiggle = 0\nior = 1.33\nabsorption = [0, 0, 0]") +
                        box({3, 3, 0}, {0, 0, -behind - 0.001}, "color = [0, 0, 0]") +
                        box({0.04, 3, 0}, {stripe_at, 0, -behind}, "color = [1, 1, 1]"),
                    machine_);
        return Photo(chase, kCenter + dvec3(0, 0, 2), kCenter, 0.8).at(kCenter + dvec3(offset, 0, 0)).g;
    };
    EXPECT_GT(brightness(lands), 0.8);
    EXPECT_LT(brightness(offset), 0.1) << "an unbent ray would land here";
}

TEST_F(Meshes, a_texture_is_kept_and_is_drawn_out_with_the_body) {
    Chase chase(ball("painted.obj", "wiggle = 0\npath = [[0, 0, 0], [0, 0, 5]]"), machine_);
    const auto from_the_side = [&] { return Photo(chase, kCenter + dvec3(2, 0, 0), kCenter, 1.4); };
    const Photo resting = from_the_side();
    EXPECT_NEAR(resting.at(kCenter + dvec3(0, 0, 0.1)).b, 1, 0.02);
    EXPECT_NEAR(resting.at(kCenter + dvec3(0, 0, 0.1)).r, 0.02, 0.01) << "the sky's reflection";
    EXPECT_NEAR(border_in(resting, kRadius), 0, 0.004);
    chase.step(10);
    // The middle moves by a quarter of the stretch, and the body thins about its foot.
    const double stretch = chase.state().stretch;
    ASSERT_GT(stretch, 0.25);
    EXPECT_NEAR(border_in(from_the_side(), kRadius - 3 * 1.4 / Photo::kSide), stretch / 4, 0.006);
}

TEST_F(Meshes, the_wiggle_shifts_a_texture_by_its_parallax_and_leaves_the_outline) {
    constexpr double kWiggle = 0.25, kHeight = 0.7;
    Chase chase(ball("painted.obj", fmt::format("wiggle = {}\nwiggle_speed = 6", kWiggle)), machine_);
    // The border lies in the plane z = 0. A ray in that plane stays in it; one at 45 degrees drifts as far as it sinks.
    std::vector<double> shifts;
    for (int i = 0; i < 6; ++i, chase.step(3)) {
        const Photo square_on(chase, kCenter + dvec3(2, 0, 0), kCenter, kHeight),
            slanted(chase, kCenter + dvec3(2, 0, 2), kCenter, kHeight);
        EXPECT_NEAR(border_in(square_on, kRadius), 0, 0.004);
        EXPECT_NEAR(square_on.at(kCenter).w, 2 - kRadius, 0.003);
        double nearest_red = -1;
        for (int pixel = 0; pixel < Photo::kSide; ++pixel) {
            const int index = Photo::kSide / 2 * Photo::kSide + pixel;
            if (slanted.place_of(index) && slanted.pixels[index].r > slanted.pixels[index].b)
                nearest_red = max(nearest_red, slanted.place_of(index)->z);
        }
        shifts.push_back(nearest_red);
    }
    const auto [least, most] = std::ranges::minmax(shifts);
    EXPECT_GT(most - least, 0.15 * kWiggle * kRadius);
    EXPECT_LT(max(most, -least), 0.6 * kWiggle * kRadius);
}

TEST_F(Meshes, a_shadow_is_tinted_by_the_thickness) {
    Chase chase(ball("clear.obj", "wiggle = 0\nior = 1\nabsorption = [3, 0, 1]") +
                    box({3, 0, 3}, {0, -1.5, 0}, "color = [1, 1, 1]"),
                machine_);
    chase.scene.lighting.sun_direction = {0, -1, 0};
    chase.scene.lighting.sun_irradiance = vec3(kPi);
    const Photo photo(chase, {0, -0.1, 0}, {0, -1, 0}, 1);
    for (const double x : {0.0, 0.1, 0.2, 0.4}) {
        const double chord = 2 * std::sqrt(max(kRadius * kRadius - x * x, 0.0));
        EXPECT_NEAR(photo.at({x, -1.5, 0}).r - 1, std::exp(-3 * chord), 0.025) << x;
        EXPECT_NEAR(photo.at({x, -1.5, 0}).g, 2, 0.025) << x;
    }
}

TEST_F(Meshes, a_shadow_does_not_fall_toward_the_light) {
    // A slanted sun makes the map's box reach well in front of the ball.
    const dvec3 toward = normalize(dvec3(1, 1, 1)), shelf = kCenter + 1.6 * kRadius * toward;
    Chase chase(ball("clear.obj", "absorption = [99, 99, 99]\nstep_height = 0\nmax_slope = 1") +
                    box({0.1, 0, 0.1}, shelf, "color = [1, 1, 1]"),
                machine_);
    chase.scene.lighting.sun_direction = -toward;
    chase.scene.lighting.sun_irradiance = vec3(kPi / toward.y);
    EXPECT_NEAR(Photo(chase, shelf + dvec3(0, 1, 0), shelf, 0.5).at(shelf).g, 2, 0.03);
}

TEST_F(Meshes, motion_is_that_of_the_skin) {
    Chase chase(crawler("target = [5, 0, 0]\nfacing = [1, 0, 0]\ntrail = false"));
    Studio studio({.eye = {0.3, 0.15, 5}, .height = 1.5});
    studio.view.seconds = float(OOZE_STEP_SECONDS);
    store3(studio.lens.eye, studio.view.previous_eye);
    std::copy_n(value_ptr(mat4(studio.lens.clip_from_eye())), 16, studio.view.previous_clip_from_eye);
    for (const int steps : {5, 12}) { // as it reaches, and as it pulls
        chase.step(steps - 1);
        const std::vector<dvec3> before = chase.skin();
        chase.step(1);
        const std::vector<dvec3> after = chase.skin();
        studio.subjects = render_scene_of(*chase.simulation.world()->world);
        studio.draw();
        const Shot motion = studio.motion();
        int compared = 0;
        for (size_t i = 0; i < after.size(); ++i) {
            if (after[i].z < 0.12 || after[i].y < 0.05) continue;
            const ivec2 pixel = round((after[i] - studio.lens.eye) * (kSide / 1.5));
            ASSERT_NEAR(motion.at(pixel.x, pixel.y).x, (after[i].x - before[i].x) * (kSide / 1.5), 0.15) << steps;
            ++compared;
        }
        EXPECT_GT(compared, 30);
    }
}

TEST_F(Meshes, the_gpu_deforms_a_body_on_stairs_as_the_cpu_does) {
    std::string level;
    for (int i = 0; i < 4; ++i) level += box({0.3, 0.4 * (i + 1), 3}, {0.713 + 0.3 * i, 0, 0});
    Chase chase(level + crawler("target = [1.6, 0.8, 0]") +
                    crawler("position = [0, 0, 1]\ntarget = [1.6, 0.8, 1]\nradius = 0.25", "other"),
                machine_);
    OozeWorld* world = chase.simulation.world();
    const std::array ids = {chase.id(1), chase.id(0)};
    const size_t count = chase.skin().size(), bytes = 2 * count * sizeof(Vertex);
    const dvec3 origin(1, 2, 3);
    stage::HostCommandList gpu(runner());
    const OozeGpuId buffer = gpu.create_buffer(bytes);
    gpu.submit();
    EXPECT_EQ(ooze_world_deform_crawlers(world, ids.data(), 2, &origin.x, buffer, bytes - 1), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr(std::to_string(bytes)));
    for (int turn = 0; turn < 8; ++turn, chase.step(11)) {
        stage::check(ooze_world_deform_crawlers(world, ids.data(), 2, &origin.x, buffer, bytes));
        const std::vector<Vertex> vertices = gpu.read<Vertex>(buffer, 2 * count);
        for (size_t i = 0; i < 2; ++i) {
            const OozeSkin skin = chase.simulation.crawlers().skin(1 - i);
            for (size_t v = 0; v < count; ++v) {
                const Vertex& vertex = vertices[i * count + v];
                ASSERT_LT(distance(origin + dvec3(vertex.position), make_vec3(skin.positions + 3 * v)), 1e-4);
                ASSERT_LT(distance(vertex.normal, make_vec3(skin.normals + 3 * v)), 5e-3);
                ASSERT_EQ(vec2(vertex.u, vertex.v), glm::make_vec2(skin.uvs + 2 * v));
            }
        }
    }
}

TEST_F(Meshes, a_crowd_has_every_body_and_every_shadow) {
    constexpr int kAcross = 7;
    std::string scene = std::string(kPlainLight) + box({20, 0, 20}, {0, 0.001, 0}, "color = [1, 1, 1]");
    const auto place_of = [](int i) { return 1.2 * dvec3(ivec3(i % kAcross - 3, 0, i / kAcross - 3)); };
    for (int i = 0; i < kAcross * kAcross; ++i)
        scene += crawler(fmt::format("position = {}\nnavigates = false\nabsorption = [99, 99, 99]\nvisible = {}",
                                     text_of(place_of(i)), i != 5),
                         std::to_string(i));
    Chase chase(scene, machine_);
    chase.scene.lighting.sun_direction = normalize(vec3(1, -0.5, 0));
    chase.scene.lighting.sun_irradiance = vec3(10);
    const Photo photo(chase, {0, 5, 0}, {0, 0, 0}, 9);
    for (int i = 0; i < kAcross * kAcross; ++i) {
        EXPECT_NEAR(photo.at(place_of(i)).w, i != 5 ? 5 - 1.24 * kRadius : 5, 0.02) << i;
        EXPECT_EQ(photo.at(place_of(i) + dvec3(0.5, 0, 0)).g < 1.4, i != 5) << i;
    }
}

TEST_F(Meshes, one_is_seen_through_another) {
    const auto pane = [](const char* name, double z, const char* absorption) {
        return test::soft(
            fmt::format("box = [1, 1, 0.2]\nposition = [0, 0, {}]\nior = 1\nabsorption = {}", z, absorption), name);
    };
    Jelly jelly(
        std::string("world = {floor = false}\n") + kPlainLight + pane("a", 0, "[3, 0, 0]") + pane("b", -1, "[2, 5, 0]"),
        machine_);
    const glm::vec4 seen = Photo(jelly, {0, 0, 3}, dvec3(0), 1.2).at({0.1, 0.2, 0.1});
    EXPECT_LT(distance(vec3(seen), exp(-0.2f * vec3(5, 5, 0))), 0.015);
    EXPECT_NEAR(seen.a, 2.9, 1e-3);
}

TEST_F(Meshes, a_soft_body_is_drawn_and_deformed_where_the_cpu_has_it_with_its_texture) {
    Jelly jelly(kPlainLight + test::soft("box = [0.2, 0.2, 0.2]\nposition = [2, 0.1, 0]\ncolor = [0, 1, 0]", "green") +
                    test::soft(fmt::format("mesh = '{}'\nscale = 0.3\nmax_points = 60\nstiffness = 0.1",
                                           (folder_ / "painted.obj").string())),
                machine_);
    const OozeSoftId id = jelly.id(1);
    const size_t count = jelly.skin(1).size();
    const dvec3 origin(1, 2, 3);
    stage::HostCommandList gpu(runner());
    const OozeGpuId buffer = gpu.create_buffer(count * sizeof(Vertex));
    gpu.submit();
    jelly.step(16);
    ASSERT_LT(jelly.extent(1).high.y, 0.57) << "it is squashed";
    stage::check(ooze_world_deform_softs(jelly.simulation.world(), &id, 1, &origin.x, buffer, count * sizeof(Vertex)));
    const OozeSkin skin = jelly.simulation.soft_bodies().skin(1);
    for (size_t i = 0; const Vertex& vertex : gpu.read<Vertex>(buffer, count)) {
        ASSERT_LT(distance(origin + dvec3(vertex.position), make_vec3(skin.positions + 3 * i)), 1e-4);
        ASSERT_LT(distance(vertex.normal, make_vec3(skin.normals + 3 * i++)), 5e-3);
    }
    const Photo photo(jelly, {1, 3, 0}, {1, 0, 0}, 3);
    const glm::vec4 front = photo.at({0, 0.5, 0.15}), back = photo.at({0, 0.5, -0.15}), coated = photo.at({2, 0.2, 0});
    EXPECT_TRUE(front.b > 5 * front.r && back.r > 5 * back.b && coated.g > 5 * coated.r);
    EXPECT_NEAR(3 - photo.at(jelly.middle(1)).a, jelly.extent(1).high.y, 0.02);
}

TEST_F(Meshes, the_springs_view_shows_each_spring_and_no_face) {
    Jelly jelly("world = {floor = false}\nrender = {samples = 1, debug = 'springs'}\nsky = {color = [1, 1, 1]}\n" +
                    test::soft("box = [1, 1, 1]\nposition = [0, 0, 0]"),
                machine_);
    const Photo photo(jelly, {0, 0, 3}, dvec3(0), 1.4);
    for (const dvec3& place : {dvec3(0.5, 0.1, 0.5), dvec3(-0.2, 0.5, 0.5), dvec3(0, 0, 0.5)}) {
        EXPECT_LT(photo.at(place).r, 0.05);
        EXPECT_NEAR(photo.at(place).a, 2.5, 0.02);
    }
    EXPECT_NEAR(photo.at({0.3, 0, 0.5}).r, 1, 0.01);
}

} // namespace
