// With every feature on and commands at random, nothing explodes, leaks or passes through a wall.
#include "world/random_game.h"

#include "support/play.h"

namespace {

using namespace test;
using stage::check;

SUITE_ON_EACH_BACKEND(RandomGames);

struct Totals {
    double mass = 0, particle_mass = 0, heaviest_particle = 0; ///< kg
    double energy = 0;                                         ///< J of motion and height
    double top_speed = 0;                                      ///< in RandomGame::speed()
    double cells_outside = -1;                                 ///< the furthest that a particle is beyond a wall
    bool is_finite = true, has_lost_soft_body = false;
};

double distance_outside(const RandomGame& game, dvec3 point) {
    const double half = game.half_width();
    return std::max({std::abs(point.x) - half, std::abs(point.z) - half, -point.y, point.y - half});
}

Totals measure(const RandomGame& game) {
    Totals totals;
    const auto add = [&](double mass, dvec3 position, dvec3 velocity, double cell) {
        totals.energy += mass * (dot(velocity, velocity) / 2 + RandomGame::kGravity * position.y);
        totals.top_speed = std::max(totals.top_speed, length(velocity) / game.speed());
        totals.cells_outside = std::max(totals.cells_outside, distance_outside(game, position) / cell);
        totals.is_finite &= std::isfinite(length(position) + length(velocity));
    };
    for (const OozeGooId goo : game.goos()) {
        const OozeGooState state = stage::state_of(game.world(), goo);
        const OozeParticle* particles = nullptr;
        size_t count = 0;
        check(ooze_goo_read_particles(game.world(), goo, &particles, &count));
        const double each = RandomGame::kDensity * std::pow(state.cell_size, 3) / 8;
        for (const OozeParticle& particle : std::span(particles, count))
            add(state.mass / double(count), glm::make_vec3(particle.position), glm::make_vec3(particle.velocity),
                state.cell_size);
        totals.mass += state.mass;
        totals.particle_mass += each * double(count);
        totals.heaviest_particle = std::max(totals.heaviest_particle, each);
        totals.is_finite &=
            std::isfinite(length(glm::make_vec3(state.center)) + length(glm::make_vec4(state.orientation)));
    }
    for (const OozeSoftId id : game.soft_bodies()) {
        const auto state = stage::fetch<OozeSoftState>(ooze_soft_get_state, game.world(), id);
        add(state.mass, glm::make_vec3(state.center), glm::make_vec3(state.velocity), 1e9);
        totals.has_lost_soft_body |= distance_outside(game, glm::make_vec3(state.center)) > 0;
    }
    return totals;
}

/// The first rule that the game breaks, or nothing.
std::string play(RandomGame& game) {
    constexpr int kCommandedFrames = 36, kFrames = 72;
    // Hands are the fastest of the commands, and goo that they slam into a wall squirts faster still.
    constexpr double kMaxSpeed = 40;
    double most_energy = 0;
    for (int frame = 0; frame < kFrames; ++frame) {
        if (frame < kCommandedFrames && frame % 3 == 2) game.give_command();
        if (frame == kCommandedFrames) game.end_commands();
        game.play_frame();
        const Totals now = measure(game);
        if (!now.is_finite) return "NaN";
        if (now.has_lost_soft_body) return "a soft body's tunnelling";
        if (now.cells_outside > 0.5) return fmt::format("tunnelling by {:.2g} cells", now.cells_outside);
        if (now.top_speed > kMaxSpeed) return fmt::format("speed of {:.3g}", now.top_speed);
        // A mold does work as it stands its goo up, and squeezed goo springs back.
        const double stored = 2 * now.mass * RandomGame::kGravity * game.radius();
        if (frame <= kCommandedFrames + 4) most_energy = std::max(most_energy, now.energy);
        if (now.energy > 1.05 * most_energy + stored)
            return fmt::format("energy of {:.3g} times the limit", now.energy / (1.05 * most_energy + stored));
    }
    const Totals end = measure(game);
    for (const double mass : {end.mass, end.particle_mass}) {
        const double excess = mass - game.mass_given(), allowed = 0.01 * game.mass_given() + 8 * end.heaviest_particle;
        if (excess > allowed || (excess < -allowed && !game.has_drain()))
            return fmt::format("mass of {:.4g} times what was given", mass / game.mass_given());
    }
    for (const OozeGooId goo : game.goos()) {
        if (!std::isfinite(stage::fetch<OozeSurface>(ooze_goo_read_surface, game.world(), goo).volume))
            return "NaN in a mesh";
    }
    return {};
}

void expect_no_fault(uint32_t seed, OozeBackend backend) {
    RandomGame game(seed, backend);
    const std::string fault = play(game);
    EXPECT_TRUE(fault.empty()) << fault << ": " << game.log();
}

// OOZE_TEST_SEEDS="FIRST LAST" picks other games.
TEST_P(RandomGames, stay_finite_and_in_the_room_keep_their_mass_and_gain_no_energy) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    uint32_t first = 1, last = !is_full_size()                  ? (is_software() ? 2 : 100)
                               : GetParam() == OOZE_BACKEND_GPU ? 200
                                                                : 10'000;
    if (const char* seeds = std::getenv("OOZE_TEST_SEEDS")) std::istringstream(seeds) >> first >> last;
    for (uint32_t seed = first; seed <= last; ++seed) expect_no_fault(seed, GetParam());
}

TEST(RandomGame, a_drop_that_is_teleported_overfull_or_crushed_by_a_soft_body_stays_inside_the_wall) {
    for (const uint32_t seed : {83, 216, 9825}) expect_no_fault(seed, OOZE_BACKEND_CPU);
}

TEST(RandomGame, a_ceiling_neither_flings_a_climber_nor_draws_it_from_afar) {
    for (const uint32_t seed : {389, 1221, 1454, 4422}) expect_no_fault(seed, OOZE_BACKEND_CPU);
}

} // namespace
