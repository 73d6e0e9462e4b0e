// Compares Ooze's soft bodies with Bullet's and Jolt's, on one thread. An argument selects the rows whose names contain
// it.
#include <fmt/format.h>

#include <chrono>

#include "api/boundary.h"
#include "bench/peers/peer.h"
#include "stage/errors.h"

namespace {

using namespace bench;

class Ooze : public Peer {
public:
    explicit Ooze(const SoftLayout& layout) : world_(layout.make_world(bodies_)) {}

    void step() override { stage::check(ooze_world_step(world_.get(), OOZE_STEP_SECONDS)); }

    double mean_height() const override {
        double sum = 0;
        for (int i = 0; i < solver().count(); ++i)
            sum += solver()[i].origin().y + solver()[i].center().y - solver()[i].clearance();
        return sum / solver().count();
    }

    SpringModel spring_model() const {
        const ooze::soft::SoftBody& body = solver()[0];
        const auto& faces = body.rest_shape().hull.faces;
        SpringModel made = {.faces = {faces.begin(), faces.end()},
                            .point_mass = 1 / body.points()[0].inverse_mass,
                            .spring_constant = float(body.spring_constant())};
        for (const glm::vec3& point : body.rest_shape().hull.points) made.points.push_back(point * SoftLayout::kSize);
        for (const ooze::soft::Spring& spring : body.rest_shape().network.springs)
            made.springs.emplace_back(spring.a, spring.b);
        return made;
    }

private:
    const ooze::soft::SoftSolver& solver() const { return (*world_)->softs().solver(); }

    std::vector<OozeSoftId> bodies_;
    stage::WorldHandle world_;
};

/// The fraction of its size by which a lone body's centre has sunk, averaged over a second at rest.
double sag_of(Peer& peer) {
    double sum = 0;
    for (int frame = -240; frame < 60; ++frame) {
        peer.step();
        sum += frame >= 0 ? peer.mean_height() : 0;
    }
    return 0.5 - sum / 60 / SoftLayout::kSize;
}

struct PeerEngine {
    const char* name;
    decltype(&make_jolt) make;
    int iterations = 0;
};

/// Finds the fewest iterations with which the engine's body sags at most 1.5 times as much as Ooze's.
void choose_iterations(PeerEngine& engine, const SoftLayout& lone, const SpringModel& spring_model, double our_sag) {
    constexpr int kMaxIterations = 40;
    double sag = 1;
    while (!(std::abs(sag) <= 1.5 * our_sag) && engine.iterations < kMaxIterations)
        sag = sag_of(*engine.make(lone, spring_model, ++engine.iterations));
    fmt::print("  {} sags {:.2f}% with {} iterations\n", engine.name, 100 * sag, engine.iterations);
}

/// The engines' frames are interleaved.
void compare_engines(const std::string& name, const SoftLayout& layout, const SpringModel& spring_model,
                     std::span<const PeerEngine> engines) {
    constexpr int kFrames = 240;
    std::vector<std::unique_ptr<Peer>> peers;
    peers.push_back(std::make_unique<Ooze>(layout));
    for (const PeerEngine& engine : engines) peers.push_back(engine.make(layout, spring_model, engine.iterations));
    std::vector<double> ms(peers.size());
    for (int frame = 0; frame < kFrames; ++frame) {
        for (size_t i = 0; i < peers.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            peers[i]->step();
            ms[i] +=
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / kFrames;
        }
    }
    fmt::print("{:20} Ooze {:8.3f} ms, height {:.3f} m", name, ms[0], peers[0]->mean_height());
    for (size_t i = 1; i < peers.size(); ++i)
        fmt::print(" | {} {:8.3f} ms, {:5.2f} times, height {:.3f} m", engines[i - 1].name, ms[i], ms[i] / ms[0],
                   peers[i]->mean_height());
    fmt::print("\n");
    std::fflush(stdout);
}

void compare_shape(OozeSoftShape shape, const std::string& filter) {
    const char* const noun = shape == OOZE_SOFT_BOX ? "cubes" : "spheres";
    const SoftLayout lone(shape, 1, false);
    Ooze ours(lone);
    const SpringModel spring_model = ours.spring_model();
    const double sag = sag_of(ours);
    fmt::print("{}: {} points and {} springs\n  Ooze sags {:.2f}%\n", noun, spring_model.points.size(),
               spring_model.springs.size(), 100 * sag);
    std::array engines = {PeerEngine{"Bullet", make_bullet}, PeerEngine{"Jolt", make_jolt}};
    for (PeerEngine& engine : engines) choose_iterations(engine, lone, spring_model, sag);
    for (const bool is_heaped : {false, true}) {
        for (int count = 64; count <= (shape == OOZE_SOFT_BOX ? 4096 : is_heaped ? 256 : 1024); count *= 4) {
            const std::string name = fmt::format("{} {} {}", count, noun, is_heaped ? "heaped" : "apart");
            if (name.find(filter) != std::string::npos)
                compare_engines(name, {shape, count, is_heaped}, spring_model,
                                std::span(engines).first(is_heaped ? 1 : 2));
        }
    }
}

} // namespace

int main(int count, char** arguments) try {
    for (const OozeSoftShape shape : {OOZE_SOFT_BOX, OOZE_SOFT_SPHERE})
        compare_shape(shape, count > 1 ? arguments[1] : "");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
