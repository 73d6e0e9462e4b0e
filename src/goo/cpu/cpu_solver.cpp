#include <optional>

#include "goo/cpu/island.h"
#include "goo/particles.h"
#include "goo/solver.h"

namespace ooze {
namespace {

class CpuSolver final : public GooSolver {
public:
    CpuSolver(Threads& threads, gpu::Queue* queue) : threads_(threads), kernels_(cpu::best_kernels()) {
        if (queue != nullptr) uploaded_.emplace(*queue);
    }

    void add(const GooBody& body, std::vector<Particle> particles) override {
        motions_.push_back(measure_motion(particles, body.cell_size));
        bodies_.push_back(body);
        particles_.push_back(std::move(particles));
        renumber_from(int(bodies_.size()) - 1);
    }

    void remove(int body) override {
        motions_.erase(motions_.begin() + body);
        bodies_.erase(bodies_.begin() + body);
        particles_.erase(particles_.begin() + body);
        renumber_from(body);
        grids_.clear();
    }

    void step(const Level& level, const StepSettings& settings, bool /*profiling*/) override {
        Stopwatch stopwatch;
        const StepPlan plan = plan_step(bodies_, motions_, 0, level, settings);
        std::vector<std::vector<cpu::Member>> islands(plan.islands);
        report_.substeps = 0;
        for (int body = 0; body < int(bodies_.size()); ++body) {
            islands[plan.bodies[body].island].push_back({body, particles_[body]});
            report_.substeps = max(report_.substeps, plan.bodies[body].substeps);
        }
        grids_.resize(plan.islands);
        std::vector<Profile> profiles(plan.islands);
        const cpu::Contacts contacts = {
            {plan.colliders.data(), level.bvh().nodes.data(), level.bvh().triangles.data()}};
        threads_.for_each(plan.islands, [&](int i) {
            cpu::step_island({islands[i], plan, contacts, kernels_, threads_}, grids_[i], profiles[i]);
            for (const auto& [body, particles] : islands[i])
                motions_[body] = measure_motion(particles, bodies_[body].cell_size);
        });
        report_.profile.clear();
        for (const Profile& profile : profiles) {
            for (const OozePassTime& pass : profile.passes()) report_.profile.add(pass.name, pass.ms);
        }
        report_.slowed_steps += plan.slowed ? 1 : 0;
        report_.step_ms = stopwatch.lap();
    }

    void sync() override {}
    const GooMotion& motion(int body) const override { return motions_[body]; }
    Box<double> sure_bounds(int body) const override { return motions_[body].bounds; }
    std::vector<Particle> read_particles(int body) override { return particles_[body]; }
    const SolverReport& report() const override { return report_; }

    FillView fill() override {
        if (!uploaded_) return {};
        cpu::BlockTable all;
        std::vector<uint> nodes;
        for (const cpu::Grid& grid : grids_) {
            for (int block = 0; block < grid.table.size(); ++block) {
                all.find_or_add(grid.table.keys[block]);
                for (int i = 0; i < kBlockNodes; ++i) {
                    const float fill = grid.velocities[block].nodes[i].w / kParticlesPerCell;
                    nodes.push_back(packHalf2x16(vec2(fill, solid_of(grid.blocks[block].walls[i]))));
                }
            }
        }
        std::vector<int> table = {all.size(), 0, 0, 0}; // GridCounts
        table.insert(table.end(), all.table.begin(), all.table.end());
        uploaded_->table.assign(table);
        uploaded_->keys.assign(all.keys);
        uploaded_->nodes.assign(nodes);
        return {uploaded_->table.id(), uploaded_->keys.id(), uploaded_->nodes.id(), all.mask(), all.size()};
    }

    size_t memory() const override {
        size_t bytes = 0;
        for (const auto& particles : particles_) bytes += particles.capacity() * sizeof(Particle);
        for (const cpu::Grid& grid : grids_) bytes += grid.memory();
        return bytes;
    }

private:
    struct Uploaded {
        explicit Uploaded(gpu::Queue& queue) : table(queue), keys(queue), nodes(queue) {}
        gpu::Buffer table, keys, nodes;
    };

    void renumber_from(int first) {
        for (int body = first; body < int(particles_.size()); ++body) {
            for (Particle& particle : particles_[body]) particle.bin.w = body;
        }
    }

    Threads& threads_;
    const cpu::Kernels& kernels_;
    std::vector<GooBody> bodies_;
    std::vector<GooMotion> motions_;
    std::vector<std::vector<Particle>> particles_;
    std::vector<cpu::Grid> grids_; ///< for each island
    std::optional<Uploaded> uploaded_;
    SolverReport report_;
};

} // namespace

std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue) {
    return std::make_unique<CpuSolver>(threads, queue);
}

const char* simd_target_name() { return cpu::best_kernels().target; }

} // namespace ooze
