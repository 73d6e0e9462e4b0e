#include <optional>

#include "goo/cpu/characters.h"
#include "goo/cpu/island.h"
#include "goo/serialization.h"
#include "goo/solver.h"

namespace ooze {
namespace {

class CpuSolver final : public GooSolver {
public:
    CpuSolver(Threads& threads, gpu::Queue* queue) : threads_(threads), kernels_(cpu::best_kernels()) {
        if (queue != nullptr) uploaded_.emplace(*queue);
    }

    void add(const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        bodies_.emplace_back();
        states_.emplace_back();
        particles_.emplace_back();
        asleep_.push_back(false);
        readbacks_.emplace_back();
        replace(int(bodies_.size()) - 1, body, std::move(particles), state);
    }

    void replace(int index, const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        bodies_[index] = body;
        states_[index] = first_state(particles, state);
        readbacks_[index].redraw(particles, body.cell_size, sure_bounds(index));
        particles_[index] = std::move(particles);
        asleep_[index] = false;
        for (Particle& particle : particles_[index]) particle.bin.w = index;
        forget_grids();
    }

    void close_gaps(const Gaps& gaps) override {
        gaps.close(bodies_, states_, particles_, asleep_, readbacks_);
        for (int body = 0; body < int(particles_.size()); ++body) {
            if (particles_[body][0].bin.w == body) continue;
            for (Particle& particle : particles_[body]) particle.bin.w = body;
        }
        forget_grids();
    }

    void set_layers(int body, Layers layers) override { bodies_[body].layers = layers; }

    bool try_add_velocity(int body, dvec3 change) override {
        if (asleep_[body]) return false;
        const vec3 in_cells = change / bodies_[body].cell_size;
        Character& character = states_[body].character;
        character.velocity += in_cells;
        character.top_speed = 0;
        for (Particle& particle : particles_[body]) {
            for (int axis = 0; axis < 3; ++axis) particle.motion[axis].w += in_cells[axis];
            character.top_speed = max(character.top_speed, max_of(abs(velocity_of(particle))));
        }
        return true;
    }

    void step(const StepInput& input) override {
        Stopwatch stopwatch;
        StepPlan& plan = plan_ = plan_step(bodies_, motions(), 0, input, std::move(plan_));
        Vector<Vector<cpu::Member>> islands(plan.islands);
        for (int body = 0; body < int(bodies_.size()); ++body) {
            asleep_[body] = !is_awake(plan.bodies[body]);
            if (asleep_[body]) continue;
            cpu::steer(states_[body], input.goo_commands[body].direction.intent, plan.bodies[body]);
            islands[plan.bodies[body].island].push_back({body, particles_[body]});
        }
        if (asleep_ != surveyed_) surveyed_.clear();

        grids_.resize(plan.islands);
        Vector<Profile> profiles(plan.islands);
        Vector<mat4> loads(plan.watches.size(), mat4(0));
        threads_.for_each(plan.islands, [&](int i) {
            cpu::step_island({islands[i], plan, input.level, kernels_, threads_, input.goo_commands, states_,
                              input.mold_values, loads},
                             grids_[i], profiles[i]);
            Stopwatch lap;
            threads_.for_each(int(islands[i].size()), [&](int member) {
                const int body = islands[i][member].body;
                cpu::observe({islands[i][member], plan.bodies[body], input.goo_commands[body].direction, states_[body]},
                             grids_[i], threads_);
                take_glimpse(plan, body, loads);
            });
            density_grid(grids_[i]);
            profiles[i].add("frame", lap.lap());
        });
        is_gridded_ = true;
        report_.profile.clear();
        for (const Profile& profile : profiles) {
            for (const OozePassTime& pass : profile.passes()) report_.profile.add(pass.name, pass.ms);
        }
        report_.substeps = plan.substeps;
        report_.slowed_steps += plan.slowed ? 1 : 0;
        report_.step_ms = stopwatch.lap();
    }

    void sync() override {}
    int count() const override { return int(bodies_.size()); }
    int particles_in(int body) const override { return int(particles_[body].size()); }
    const BodyState& state(int body) const override { return states_[body]; }
    Box<double> sure_bounds(int body) const override {
        return motion_of(states_[body].character, bodies_[body]).bounds;
    }
    GooMotion settled_motion(int body) const override { return motion_of(state(body).character, bodies_[body]); }
    const GooReadback& readback(int body) const override { return readbacks_[body]; }
    int age(int /*body*/) const override { return 0; }
    int latency() const override { return 0; }
    bool is_asleep(int body) const override { return asleep_[body]; }
    Vector<Particle> read_particles(int body) override { return particles_[body]; }
    const SolverReport& report() const override { return report_; }

    ParticleSample sample(int body, int first, int stride, int count) override {
        ParticleSample sample = {Vector<Particle>(count)};
        for (int i = 0; i < count; ++i) sample.particles[i] = particles_[body][first + i * stride];
        return sample;
    }

    FillView fill(const Level& level) override {
        if (!uploaded_) return {};
        survey(level, is_gridded_ ? asleep_ : Vector<bool>(bodies_.size(), true));
        cpu::Fill all = survey_;
        for (const cpu::Grid& grid : grids_) all.append(grid);
        Vector<int> table = {all.blocks.size(), 0, 0, 0}; // GridCounts
        table.insert(table.end(), all.blocks.table.begin(), all.blocks.table.end());
        auto& [slots, keys, nodes, flows, states, points] = *uploaded_;
        slots.assign(table);
        keys.assign(all.blocks.keys);
        nodes.assign(all.nodes);
        flows.assign(all.flows);
        states.assign(states_);
        points.assign(list_points());
        return {slots.id(),  keys.id(),     nodes.id(),        flows.id(),       states.id(),
                points.id(), sizeof(Point), all.blocks.mask(), all.blocks.size()};
    }

    size_t memory() const override {
        size_t bytes = 0;
        for (const auto& particles : particles_) bytes += particles.capacity() * sizeof(Particle);
        for (const cpu::Grid& grid : grids_) bytes += grid.memory();
        return bytes;
    }

    void serialize(Archive& archive) override {
        archive.indexed_list("bodies", bodies_.size(), [&](size_t i) {
            const auto grow = [&](auto&... lists) { (lists.resize(i + 1), ...); };
            if (archive.is_loading()) grow(bodies_, states_, particles_, asleep_, readbacks_);
            bool is_asleep = asleep_[i];
            serialize_body(archive, int(i), bodies_[i], particles_[i], states_[i], readbacks_[i], is_asleep);
            asleep_[i] = is_asleep;
        });
        serialize_counts(archive, report_);
    }

private:
    Vector<GooMotion> motions() const {
        Vector<GooMotion> all(bodies_.size());
        std::ranges::transform(states_, bodies_, all.begin(), [](const BodyState& state, const GooBody& body) {
            return motion_of(state.character, body);
        });
        return all;
    }

    struct Uploaded {
        explicit Uploaded(gpu::Queue& queue)
            : table(queue), keys(queue), nodes(queue), flows(queue), states(queue), points(queue) {}
        gpu::Buffer table, keys, nodes, flows, states, points;
    };

    /// The start of a Particle.
    struct Point {
        vec3 position;
        float volume;
        ivec4 bin;
    };

    Vector<Point> list_points() const {
        Vector<Point> points;
        for (const auto& particles : particles_) {
            for (const Particle& particle : particles)
                points.push_back({particle.position, particle.volume, particle.bin});
        }
        return points;
    }

    void take_glimpse(const StepPlan& plan, int body, std::span<const mat4> sums) {
        GooReadback& readback = readbacks_[body];
        readback.loads.clear();
        readback.density_grid.clear();
        for (int i = plan.bodies[body].first_watch; i < plan.bodies[body].end_watch; ++i) {
            if (const std::optional<ContactLoad> load = plan.watches[i].load(sums[i])) readback.loads.push_back(*load);
        }
        readback.add_reaction(states_[body], bodies_[body], particles_[body].size());
    }

    void density_grid(const cpu::Grid& grid) {
        for (int block = 0; block < grid.table.size(); ++block) {
            CoarseDensityBlock coarse_block = {grid.table.keys[block], {}};
            for (int node = 0; node < kBlockNodes; ++node)
                coarse_block.fills[node >> 3] |=
                    quantized_fill(grid.velocities[block].nodes[node].w / kParticlesPerCell, node);
            readbacks_[coarse_block.key.w].density_grid.add(coarse_block);
        }
    }

    void forget_grids() {
        grids_.clear();
        surveyed_.clear();
        is_gridded_ = false;
    }

    /// Finds the fill of the bodies that no grid holds.
    void survey(const Level& level, const Vector<bool>& missing) {
        if (missing == surveyed_ && !missing.empty()) return;
        surveyed_ = missing;
        survey_ = {};
        Vector<cpu::Member> members;
        for (int body = 0; body < int(bodies_.size()); ++body) {
            if (missing[body]) members.push_back({body, particles_[body]});
        }
        if (members.empty()) return;
        cpu::Grid grid;
        cpu::survey_island(
            {members, plan_survey(bodies_, motions(), 0, level), level, kernels_, threads_, {}, {}, {}, {}}, grid);
        survey_.append(grid);
    }

    Threads& threads_;
    const cpu::Kernels& kernels_;
    Vector<GooBody> bodies_;
    Vector<BodyState> states_;
    Vector<Vector<Particle>> particles_;
    Vector<GooReadback> readbacks_;
    Vector<bool> asleep_;
    Vector<cpu::Grid> grids_; ///< for each island that is awake
    bool is_gridded_ = false; ///< no body has come, gone or been replaced since the last step
    cpu::Fill survey_;
    Vector<bool> surveyed_; ///< the bodies in it
    std::optional<Uploaded> uploaded_;
    StepPlan plan_; ///< kept for its memory
    SolverReport report_;
};

} // namespace

std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue) {
    return std::make_unique<CpuSolver>(threads, queue);
}

const char* simd_target_name() { return cpu::best_kernels().target; }

} // namespace ooze
