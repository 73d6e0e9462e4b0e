// The solver against closed forms.
#include "support/lab.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Gates);

constexpr double kDensity = 1000, kStep = OOZE_STEP_SECONDS;

/// Per unit mass, in cells and seconds. APIC holds some of it in each particle's gradient.
dvec3 angular_momentum(const Vector<Particle>& particles) {
    const dvec3 center = motion_of(first_state(particles, {}).character, {{}, 1, 0}).center;
    dvec3 sum(0);
    for (const Particle& p : particles) {
        sum +=
            cross(lattice_position(p) - center, dvec3(velocity_of(p))) +
            0.25 * dvec3(p.motion[2].y - p.motion[1].z, p.motion[0].z - p.motion[2].x, p.motion[1].x - p.motion[0].y);
    }
    return sum / double(particles.size());
}

/// The sum over the particles, at the start and after each step.
std::vector<double> record(Lab& lab, int steps, const std::function<double(const Particle&, size_t)>& term) {
    std::vector<double> sums(steps + 1);
    for (int i = 0; i <= steps; ++i) {
        lab.step(i > 0 ? 1 : 0);
        for (size_t index = 0; const Particle& particle : lab.particles()) sums[i] += term(particle, index++);
    }
    return sums;
}

TEST_P(Gates, free_fall_follows_the_parabola) {
    Lab lab(GetParam(), {0, -kGravity, 0});
    lab.add({kDensity, 1e5, 1e4, 300, 400, 0.6, 5}, ball(is_software() ? 3 : 6), true);
    lab.step(30);
    EXPECT_NEAR(lab.motion().velocity.y / (-kGravity * 0.5), 1, 0.002);
    EXPECT_NEAR(lab.motion().center.y / (-kGravity * 0.125), 1, 0.004);
}

TEST_P(Gates, a_spinning_body_keeps_its_momentum_under_surface_tension) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const dvec3 velocity(0.4, 0, 0.3), spin(0, 4, 0);
    Vector<Particle> particles = ball(7, dvec3(0), {1.3, 1, 0.8});
    set_flow(particles, [&](dvec3 p) { return velocity + cross(spin, p * kCell); });
    const dvec3 before = angular_momentum(particles);
    Lab lab(GetParam(), dvec3(0));
    lab.settings.min_substeps = is_software() ? 1 : 54;
    lab.add({kDensity, 5e4, 1e4, 300, 400, 0.6, 5}, particles, true);
    lab.step(60);
    EXPECT_LT(distance(lab.motion().velocity, velocity), 0.005 * length(velocity));
    EXPECT_LT(distance(angular_momentum(lab.particles()), before), 0.01 * length(before));
}

TEST_P(Gates, a_drop_has_the_laplace_pressure) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    constexpr double kTension = 5, kBulk = 2e4;
    for (const double nominal : is_software() ? std::vector{8.0} : std::vector{8.0, 12.0}) {
        const Vector<Particle> start = ball(nominal);
        const double radius = radius_of(start);
        Lab lab(GetParam(), dvec3(0));
        lab.add({kDensity, kBulk, 500, 0, 20, 1, kTension}, start);
        lab.step(is_software() ? 10 : 30);
        double sum = 0, count = 0;
        record(lab, is_software() ? 20 : 60, [&](const Particle& p, size_t) {
            if (length(lattice_position(p)) < 0.6 * radius) {
                sum += -kBulk / 2 * (p.volume - 1 / p.volume);
                ++count;
            }
            return 0;
        });
        EXPECT_NEAR(sum / count / (2 * kTension / (radius * kCell)), 1, 0.07) << "radius " << radius;
    }
}

TEST_P(Gates, a_drop_rings_at_the_rayleigh_frequency) {
    SKIP_ON_SOFTWARE_GPU();
    constexpr double kTension = 20;
    const Vector<Particle> start = ball(10, dvec3(0), {1 / std::sqrt(1.1), 1.1, 1 / std::sqrt(1.1)});
    const double radius = radius_of(start) * kCell;
    Lab lab(GetParam(), dvec3(0));
    lab.add({kDensity, 1e5, 1e3, 0, 0.02 * std::sqrt(kDensity * kTension * radius), 1, kTension}, start);
    const double period = kStep * period_of(record(lab, 100, [](const Particle& p, size_t) {
                              const dvec3 x = lattice_position(p);
                              return 2 * x.y * x.y - x.x * x.x - x.z * x.z;
                          }));
    EXPECT_NEAR(2 * kPi / period / std::sqrt(8 * kTension / (kDensity * std::pow(radius, 3))), 1, 0.07);
}

TEST_P(Gates, sound_travels_at_its_speed) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    constexpr int kHeight = 24, kWidth = 3;
    constexpr double kBulk = 2000, kShear = 600;
    Vector<Particle> start = fill(ivec3(0), {kWidth, kHeight, kWidth});
    const auto mode = [](dvec3 p) { return std::cos(kPi * p.y / kHeight); };
    set_flow(start, [&](dvec3 p) { return dvec3(0, 0.01 * mode(p), 0); });
    Lab lab(GetParam(), dvec3(0));
    // A slippery tube that the column cannot pull away from makes it an endless slab.
    for (const int axis : {0, 2}) {
        lab.add_wall(dvec3(0), axis, -1, 0, 1e6);
        lab.add_wall(dvec3(kWidth), axis, 1, 0, 1e6);
    }
    lab.add({kDensity, kBulk, kShear, kNoYield, 0, 1, 0}, start);
    const double period = kStep * period_of(record(lab, 65, [&](const Particle& p, size_t i) {
                              return velocity_of(p).y * mode(lattice_position(start[i]));
                          }));
    EXPECT_NEAR(2 * kHeight * kCell / period / std::sqrt((kBulk + 4 * kShear / 3) / kDensity), 1, 0.03);
}

TEST_P(Gates, a_twist_travels_at_the_shear_wave_speed) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    constexpr int kHeight = 24;
    constexpr double kShear = 2500;
    Vector<Particle> start = fill({-6, 0, -6}, {6, kHeight, 6}, [](dvec3 p) { return std::hypot(p.x, p.z) < 6; });
    const auto mode = [](dvec3 p) { return dvec3(p.z, 0, -p.x) * std::cos(kPi * p.y / kHeight); };
    set_flow(start, [&](dvec3 p) { return 0.004 * mode(p); });
    Lab lab(GetParam(), dvec3(0));
    lab.add({kDensity, 5000, kShear, kNoYield, 0, 1, 0}, start);
    const double period = kStep * period_of(record(lab, 42, [&](const Particle& p, size_t i) {
                              return dot(dvec3(velocity_of(p)), mode(lattice_position(start[i])));
                          }));
    EXPECT_NEAR(2 * kHeight * kCell / period / std::sqrt(kShear / kDensity), 1, 0.03);
}

TEST_P(Gates, a_film_flows_down_a_slope_at_its_closed_form_speed) {
    SKIP_ON_SOFTWARE_GPU();
    constexpr int kDepth = 16, kHalfLength = 256;
    constexpr double kPull = 0.4, kDrive = kDensity * kPull, kYield = 20; // m/s^2 along the film; Pa/m; Pa in shear
    for (const auto& [index, consistency] : {std::pair(1.0, 300.0), std::pair(0.5, 150.0)}) {
        if (index == 1 && !full_size()) continue;
        Lab lab(GetParam(), {kPull, 0, 0});
        lab.add_wall(dvec3(0), 1, -1, 10, 1e6);
        lab.add_wall(dvec3(0), 2, -1, 0, 1e6);
        lab.add_wall(dvec3(1), 2, 1, 0, 1e6);
        lab.add({kDensity, 2e4, 1e4, std::sqrt(3) * kYield, std::pow(2, (1 + index) / 2) * consistency, index, 0},
                fill({-kHalfLength, 0, 0}, {kHalfLength, kDepth, 1}));
        lab.step(70);
        double sum = 0, count = 0;
        record(lab, 20, [&](const Particle& p, size_t) {
            if (std::abs(lattice_position(p).x) < 8) {
                sum += velocity_of(p).x * kCell;
                ++count;
            }
            return 0;
        });
        const double depth = kDepth * kCell, sheared = depth - kYield / kDrive, m = 1 / index;
        const double expected =
            std::pow(kDrive / consistency, m) * std::pow(sheared, m + 1) / (m + 1) * (1 - sheared / ((m + 2) * depth));
        EXPECT_NEAR(sum / count / expected, 1, 0.1) << "flow index " << index;
    }
}

TEST_P(Gates, a_slab_holds_below_the_friction_angle_and_slides_above_it) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const auto speeds_on = [&](double degrees) {
        const double angle = glm::radians(degrees);
        Lab lab(GetParam(), kGravity * dvec3(sin(angle), -cos(angle), 0));
        lab.add_wall(dvec3(0), 1, -1, 0.5);
        lab.add({kDensity, 1e5, 5e4, kNoYield, 0, 1, 0}, fill(ivec3(0), {12, 3, is_software() ? 3 : 12}));
        lab.step(15);
        const double early = lab.motion().velocity.x;
        lab.step(15);
        return std::pair(early, lab.motion().velocity.x);
    };
    EXPECT_LT(std::abs(speeds_on(25).second), 1e-3);
    const auto [early, late] = speeds_on(35);
    const double angle = glm::radians(35.0);
    EXPECT_NEAR((late - early) / 0.25 / (kGravity * (sin(angle) - 0.5 * cos(angle))), 1, 0.05);
}

TEST_P(Gates, tension_rounds_a_cube) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Lab lab(GetParam(), dvec3(0));
    const Vector<Particle> start = fill(ivec3(-4), ivec3(4));
    lab.add({kDensity, 3e4, 1e3, 0, 10, 1, 10}, start, true);
    lab.step(40);
    double furthest = 0;
    for (const Particle& p : lab.particles()) furthest = max(furthest, length(lattice_position(p)));
    EXPECT_NEAR(furthest, radius_of(start), 0.4) << "its corners began at 6.5";
}

} // namespace
