// Compares Ooze's soft bodies with Bullet's and Jolt's, on one thread. An argument selects the rows whose names contain
// it.
#include <fmt/format.h>

#include <numeric>

#include "api/boundary.h"
#include "bench/ball.h"
#include "bench/peers/peer.h"
#include "bench/stopwatch.h"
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
    std::vector<std::vector<double>> frames(peers.size());
    for (int frame = 0; frame < kFrames; ++frame) {
        for (size_t i = 0; i < peers.size(); ++i) frames[i].push_back(milliseconds_of([&] { peers[i]->step(); }));
    }
    const auto mean_of = [&](size_t i) { return std::reduce(frames[i].begin(), frames[i].end()) / kFrames; };
    fmt::print("{:20}", name);
    for (size_t i = 0; i < peers.size(); ++i) {
        fmt::print(" | {} mean {:.3g} ms, median {:.3g}, slowest {:.3g}, height {:.2f} m",
                   i == 0 ? "Ooze" : engines[i - 1].name, mean_of(i), median(frames[i]), std::ranges::max(frames[i]),
                   peers[i]->mean_height());
        if (i > 0) fmt::print(", {:.2f} times", mean_of(i) / mean_of(0));
    }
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
