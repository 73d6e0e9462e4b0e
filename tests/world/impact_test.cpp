// Fast bodies that hit goo, bodies that goo closes round, and the reaction to goo's own walking.
#include "support/jelly.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Impacts);

stage::BackendOptions machine(OozeBackend backend) {
    return {backend, 0, backend == OOZE_BACKEND_GPU ? &runner() : nullptr};
}

const stage::RigidState& prop(const Play& play) { return play.simulation.colliders().memory.states[0]; }

/// Whether particles lie on every side of a body's centre, as seen from above, in the body's upper half.
bool is_surrounded(const Play& play, dvec3 center, double half_size) {
    std::set<int> octants;
    for (const dvec3& particle : play.positions()) {
        const dvec3 away = particle - center;
        if (away.y > 0 && away.y < half_size && length(away) < 3 * half_size)
            octants.insert(int(std::floor(std::atan2(away.z, away.x) * 4 / M_PI + 4)) % 8);
    }
    return octants.size() == 8;
}

/// The greatest of a series. A GPU's loads come back two steps late, so there it must last for longer than that.
double peak_of(const std::vector<double>& series, OozeBackend backend) {
    const std::ptrdiff_t steps = backend == OOZE_BACKEND_GPU ? 4 : 1;
    double peak = 0;
    for (auto first = series.begin(); series.end() - first >= steps; ++first)
        peak = std::max(peak, *std::min_element(first, first + steps));
    return peak;
}

std::string world_for(bool is_full_size) { return is_full_size ? "" : "world = {cell_size = 0.04}\n"; }

TEST_P(Impacts, a_fast_soft_cube_gives_goo_no_more_than_its_momentum_and_ends_outside) {
    SKIP_ON_SOFTWARE_GPU();
    for (const auto& [side, speed] : {std::pair(0.2, 30.0), {0.2, 12.0}, {0.1, 60.0}, {0.35, 20.0}}) {
        SCOPED_TRACE(fmt::format("{} m at {} m/s", side, speed));
        Jelly play(world_for(is_full_size()) + "[[goo]]\nname = 'hero'\nposition = [0, 0.18, 0]\n" +
                       soft(fmt::format("box = [{0}, {0}, {0}]\nposition = [-2, 0.2, 0]\nvelocity = [{1}, 0, 0]", side,
                                        speed)),
                   machine(GetParam()));
        const double mass = play.state().mass, goo_mass = play.simulation.goo(0).mass;
        std::vector<double> momenta;
        double energy = 0;
        for (int step = 0; step < 240; ++step) {
            play.step(1);
            const dvec3 velocity = make_vec3(play.state().velocity);
            momenta.push_back(mass * velocity.x + goo_mass * play.velocity().x);
            if (step > 40) continue;
            double twice = mass * dot(velocity, velocity);
            const std::vector<OozeParticle> particles = play.particles();
            for (const OozeParticle& particle : particles)
                twice += goo_mass / double(particles.size()) * std::pow(length(make_vec3(particle.velocity)), 2);
            energy = std::max(energy, twice / 2);
        }
        const double momentum = peak_of(momenta, GetParam());
        fmt::print("{} m at {} m/s: {:.3f} of its momentum and {:.3f} of its energy at most\n", side, speed,
                   momentum / (mass * speed), energy / (mass * speed * speed / 2));
        EXPECT_LT(momentum, 1.03 * mass * speed);
        EXPECT_LT(energy, 1.03 * mass * speed * speed / 2);
        EXPECT_FALSE(is_surrounded(play, play.middle(), side / 2));
    }
}

TEST_P(Impacts, a_fast_rigid_body_gives_goo_no_more_than_its_momentum_and_ends_outside) {
    SKIP_ON_SOFTWARE_GPU();
    for (const auto& [mass, speed] : {std::pair(8.0, 30.0), {1.0, 40.0}, {20.0, 12.0}}) {
        SCOPED_TRACE(fmt::format("{} kg at {} m/s", mass, speed));
        Play play(fmt::format("{}[[goo]]\nname = 'hero'\nposition = [0, 0.18, 0]\n[[collider]]\nsphere = 0.08\n"
                              "position = [-2, 0.25, 0]\nvelocity = [{}, 0, 0]\nmass = {}",
                              world_for(is_full_size()), speed, mass),
                  GetParam());
        std::vector<double> momenta;
        for (int step = 0; step < 240; ++step) {
            play.step(1);
            // The host has yet to apply the last impulse.
            momenta.push_back(mass * prop(play).velocity.x + play.simulation.collider(0).impulse[0] +
                              play.simulation.goo(0).mass * play.velocity().x);
        }
        const double momentum = peak_of(momenta, GetParam());
        fmt::print("{} kg at {} m/s: {:.3f} of its momentum at most\n", mass, speed, momentum / (mass * speed));
        EXPECT_LT(momentum, 1.03 * mass * speed);
        EXPECT_FALSE(is_surrounded(play, prop(play).position, 0.08));
    }
}

TEST_P(Impacts, a_fast_body_that_misses_goo_keeps_its_speed) {
    SKIP_ON_SOFTWARE_GPU();
    Jelly play(
        "world = {floor = false, gravity = [0, 0, 0], cell_size = 0.05}\n[[goo]]\nname = 'hero'\nposition = [0, 0, "
        "0]\n" +
            soft("box = [0.2, 0.2, 0.2]\nposition = [-2, 0.1, 0.5]\nvelocity = [30, 0, 0]"),
        machine(GetParam()));
    play.step(12);
    EXPECT_NEAR(play.state().velocity[0], 30, 0.1);
}

TEST_P(Impacts, what_sinks_into_goo_that_holds_a_shape_is_worked_out_again) {
    SKIP_ON_SOFTWARE_GPU();
    for (const double mass : {0.5, 5.0, 50.0}) {
        const std::string goo = world_for(is_full_size()) + "[[goo]]\nname = 'hero'\nposition = [0, 0.18, 0]\n";
        const std::string thrown = fmt::format("position = [0.02, 1, 0]\nvelocity = [0, -12, 0]\nmass = {}\n", mass);
        Play rigid(goo + "[[collider]]\nbox = [0.1, 0.1, 0.1]\n" + thrown, GetParam());
        Jelly cube(goo + soft("box = [0.1, 0.1, 0.1]\n" + thrown), machine(GetParam()));
        rigid.step(300);
        cube.step(300);
        EXPECT_FALSE(is_surrounded(rigid, prop(rigid).position, 0.05))
            << mass << " kg at " << text_of(prop(rigid).position - rigid.center());
        EXPECT_FALSE(is_surrounded(cube, cube.middle(), 0.05))
            << mass << " kg at " << text_of(cube.middle() - cube.center());
    }
}

TEST_P(Impacts, goo_that_walks_on_a_raft_pushes_it_backward) {
    SKIP_ON_SOFTWARE_GPU();
    constexpr double kRaft = 100;
    Play play(fmt::format("world = {{floor = false, cell_size = 0.05}}\n"
                          "[[collider]]\nbox = [4, 0.1, 2]\nposition = [0, 0.05, 0]\nmass = {}\n"
                          "[[collider]]\nbox = [20, 1, 20]\nposition = [0, -0.5, 0]\nfriction = 0\n"
                          "[[goo]]\nname = 'goo'\nposition = [0, 0.3, 0]\n[[event]]\ntime = 0.5\nmove = [1, 0, 0]",
                          kRaft),
              GetParam());
    play.step(135); // until the walk is steady, since a GPU has three steps of its reaction in flight
    const double momentum = play.simulation.goo(0).mass * play.velocity().x;
    EXPECT_GT(momentum, 15);
    EXPECT_NEAR(kRaft * prop(play).velocity.x, -momentum, 0.02 * momentum);
}

} // namespace
