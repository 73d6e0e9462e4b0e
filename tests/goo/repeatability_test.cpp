// The same scene gives the same result: exactly on one back end, and closely on another, elsewhere, or at another size.
#include <hwy/targets.h>

#include <array>

#include "core/random.h"
#include "support/play.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Repeatability);

/// Two bodies that meet on the stairs' top step.
std::string splash(int particles, dvec3 at = dvec3(0)) {
    return fmt::format(
        "world = {{floor = false, cell_size = {4}}}\n[[collider]]\nmesh = '{3}'\nposition = [{0}, {1}, {2}]\n"
        "[[goo]]\nname = 'a'\nhold = 0\nvolume = 0.02\nflow_index = 0.7\nposition = [{5}, {6}, {2}]\nvelocity = [1, "
        "-2, 0]\n"
        "[[goo]]\nname = 'b'\nmaterial = 'putty'\nvolume = 0.005\nposition = [{0}, {7}, {2}]\nvelocity = [0, -3, 0]\n",
        at.x, at.y, at.z, (source_folder() / "scenes/stairs.obj").string(), cell_for(0.02, particles), at.x - 0.1,
        at.y + 1.2, at.y + 1.55);
}

double rms_distance(const std::vector<dvec3>& a, const std::vector<dvec3>& b, dvec3 shift = dvec3(0)) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += std::pow(distance(a[i] + shift, b[i]), 2);
    return std::sqrt(sum / double(a.size()));
}

TEST(Threads, do_not_change_a_byte) {
    const auto bytes_on = [](int threads) {
        Play play(splash(full_size() ? 51'200 : 8000), OOZE_BACKEND_CPU, threads);
        play.step(full_size() ? 90 : 25);
        return play.bytes();
    };
    const std::string expected = bytes_on(1);
    for (const int threads : {2, 2, 16}) EXPECT_TRUE(bytes_on(threads) == expected) << threads << " threads";
}

TEST(Gpu, gives_the_same_bytes_twice_whether_or_not_it_is_waited_for) {
    const int particles = has_hardware_gpu() ? 51'200 : 2000, frames = has_hardware_gpu() ? 300 : 15;
    Play waited(splash(particles), OOZE_BACKEND_GPU), free(splash(particles), OOZE_BACKEND_GPU);
    waited.step(frames);
    for (int frame = 0; frame < frames; ++frame)
        stage::check(ooze_world_step(free.simulation.world(), OOZE_STEP_SECONDS));
    EXPECT_TRUE(waited.bytes() == free.bytes());
}

TEST(Backends, agree_particle_by_particle) {
    const int particles = has_hardware_gpu() ? 16'000 : 3000;
    // Stringy goo moves its strays to random places in the bulk.
    std::string scene = splash(particles);
    scene.insert(scene.find("hold = 0"), "stringiness = 0\n");
    Play cpu(scene, OOZE_BACKEND_CPU), gpu(scene, OOZE_BACKEND_GPU);
    cpu.step(15);
    gpu.step(15);
    for (const size_t goo : {0, 1}) {
        EXPECT_LT(rms_distance(cpu.positions(goo), gpu.positions(goo)), 0.3 * cpu.cell()) << goo;
        EXPECT_LT(distance(cpu.center(goo), gpu.center(goo)), 0.15 * cpu.cell()) << goo;
        EXPECT_NEAR(gpu.volume(goo) / cpu.volume(goo), 1, 0.015) << goo;
    }
    EXPECT_GT(cpu.velocity(1).y, -2) << "the second has landed on the first";
}

TEST(SimdTargets, agree_particle_by_particle) {
    for (const char* index : {"0.6", "2"}) {
        std::vector<dvec3> expected;
        for (const int64_t target : std::array<int64_t, 5>{HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_NEON, HWY_EMU128}) {
            if ((hwy::SupportedTargets() & target) == 0) continue;
            hwy::SetSupportedTargetsForTest(target);
            const std::string name = ooze_simd_target();
            Play play(splash(3000) + "flow_index = " + index, OOZE_BACKEND_CPU);
            hwy::SetSupportedTargetsForTest(0);
            EXPECT_EQ(name, hwy::TargetName(target));
            play.step(10);
            if (expected.empty()) expected = play.positions(1);
            EXPECT_LT(rms_distance(play.positions(1), expected), 0.02 * play.cell()) << name;
        }
    }
}

TEST_P(Repeatability, five_km_from_the_origin_is_like_the_origin) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const int particles = is_software() ? 1500 : is_full_size() ? 51'200 : 8000;
    const dvec3 far = round(dvec3(5000, -300, -5000) / (4.0 * float(cell_for(0.02, particles)))) *
                      (4.0 * float(cell_for(0.02, particles)));
    Play here(splash(particles), GetParam()), there(splash(particles, far), GetParam());
    here.step(15);
    there.step(15);
    EXPECT_LT(rms_distance(here.positions(), there.positions(), far), 0.02 * here.cell());
}

TEST_P(Repeatability, goo_2_cm_or_20_m_across_is_a_scale_model) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    // The presets are scaled so that a body L times larger does the same, sqrt(L) times slower.
    const int particles = is_software() ? 6000 : is_full_size() ? 51'200 : 16'000;
    const auto settle = [&](double across) {
        const double volume = glm::pi<double>() / 6 * std::pow(across, 3);
        Play play(fmt::format("world = {{cell_size = {}}}\n[[goo]]\nname = 'goo'\nhold = 0\nshape = 'sphere'\nvolume = "
                              "{}\nposition = [0, {}, 0]",
                              cell_for(volume, particles), volume, across),
                  GetParam());
        play.step(int(std::lround(85 * std::sqrt(across))));
        EXPECT_TRUE(play.is_finite());
        EXPECT_NEAR(play.volume() / volume, 1, is_software() ? 0.15 : 0.06) << across << " m";
        EXPECT_NEAR(play.low().y / play.cell(), 0.25, 0.25) << across << " m";
        return play.center().y / across;
    };
    const double expected = settle(0.32);
    EXPECT_LT(expected, 0.35) << "it has slumped";
    for (const double across : {0.02, 20.0}) EXPECT_NEAR(settle(across) / expected, 1, 0.04) << across << " m";
}

TEST_P(Repeatability, no_material_blows_up) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    ooze::Random random(7);
    const auto decade = [&](float low, float high) { return std::pow(10.0f, random.between(low, high)); };
    for (int trial = 0; trial < (is_software() ? 4 : is_full_size() ? 300 : 40); ++trial) {
        const std::array drawn = {decade(1.5f, 4),   decade(0, 3),         decade(-2, 2.7f),
                                  decade(-3, 4),     decade(-4, 3),        random.between(0.2f, 3),
                                  decade(-4, -1.5f), random.between(0, 8), random.between(0, 2)};
        const auto [density, bulk, shear, yield, viscosity, index, tension, speed, friction] = drawn;
        const std::string scene = fmt::format(
            "world = {{cell_size = 0.04, floor_friction = {}}}\n[[collider]]\nbox = [0.2, 0.2, 0.2]\nrotation = [20, "
            "30, 40]\n[[goo]]\nname = 'goo'\nhold = 0\n"
            "volume = 0.012\nposition = [0.05, 0.4, 0]\nvelocity = [0, {}, 0]\ndensity = {}\nbulk_modulus = "
            "{}\nshear_modulus = {}\n"
            "yield_stress = {}\nviscosity = {}\nflow_index = {}\nsurface_tension = {}",
            friction, -speed, density, bulk * density, shear * density, yield * density, viscosity * density, index,
            tension * density);
        Play play(scene, GetParam());
        // Per kilogram: its speed, its fall, and its surface.
        const double budget = speed * speed / 2 + 9.81 * 0.4 + tension * 0.3 / 0.012;
        for (int check = 0; check < 5; ++check) {
            play.step(6);
            double energy = 9.81 * play.center().y;
            for (const OozeParticle& p : play.particles())
                energy += std::pow(length(glm::make_vec3(p.velocity)), 2) / 2 / 1500;
            ASSERT_LT(energy, 1.02 * budget) << scene;
            ASSERT_GT(play.low().y, 0) << scene;
        }
    }
}

} // namespace
