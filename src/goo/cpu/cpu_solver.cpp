#include <numeric>
#include <optional>

#include "goo/cpu/characters.h"
#include "goo/cpu/island.h"
#include "goo/cpu/uploaded_fill.h"
#include "goo/serialization.h"
#include "goo/solver.h"

namespace ooze {
namespace {

class CpuSolver final : public GooSolver {
public:
    CpuSolver(Threads& threads, gpu::Queue* queue) : threads_(threads) {
        if (queue != nullptr) uploaded_.emplace(*queue);
    }

    void add(EditedBody added) override {
        const auto grow = [](auto&... lists) { (lists.resize(lists.size() + 1), ...); };
        grow(bodies_, states_, grids_, asleep_, readbacks_);
        replace(count() - 1, std::move(added));
    }

    void remake(EditedBody edited, std::span<const EditSource> sources, const Level& /*level*/) override {
        replace(sources[0].body, std::move(edited));
    }

    void split(int body, Split split, const Level& /*level*/) override {
        replace(body, std::move(split.halves[0]));
        add(std::move(split.halves[1]));
    }

    void relocate(int body, const Relocation& relocation) override {
        const GooMotion motion = settled_motion(body);
        ParticleSet moved = {std::move(grids_[body].particles), bodies_[body].cell_size};
        shift(moved, relocation.shift_from(motion.center), relocation.change_from(motion.velocity));
        if (relocation.is_teleport) states_[body].character = in_the_air(states_[body].character);
        replace(body, {bodies_[body], std::move(moved.particles), states_[body]});
    }

    void bring_into_sight(int body, dvec3 center, std::span<const int> colliders, const Level& level) override {
        const GooBody& settings = bodies_[body];
        if (move_into_sight(grids_[body].particles, settings.cell_size, center,
                            {level, colliders, settings.cell_size, settings.layers}))
            replace(body, {settings, std::move(grids_[body].particles), states_[body]});
    }

    void refill(int body, EditedBody edited) override { replace(body, std::move(edited)); }

    void append(int body, std::span<const Particle> particles) override {
        for (const Particle& particle : particles) grids_[body].particles.emplace_back(particle).bin.w = body;
        grids_[body].forget_bins();
    }

    void keep(int body, std::span<const int> kept, const Level& /*level*/) override {
        Vector<Particle>& particles = grids_[body].particles;
        for (size_t i = 0; i < kept.size(); ++i) particles[i] = particles[kept[i]];
        particles.resize(kept.size());
        grids_[body].forget_bins();
    }

    void recolor(int body, const Recoloring& change) override {
        for (Particle& particle : grids_[body].particles) particle.dye = recolored(particle, change);
    }

    void set_body(int index, const GooBody& body) override { bodies_[index] = body; }

    void close_gaps(const Gaps& gaps) override {
        gaps.close(bodies_, states_, grids_, asleep_, readbacks_);
        for (int body = 0; body < int(grids_.size()); ++body) {
            if (particles_in(body) == 0 || grids_[body].particles[0].bin.w == body) continue;
            for (Particle& particle : grids_[body].particles) particle.bin.w = body;
        }
    }

    bool try_add_velocity(int body, dvec3 change) override {
        if (asleep_[body]) return false;
        const vec3 in_cells = change / bodies_[body].cell_size;
        Character& character = states_[body].character;
        character.velocity += in_cells;
        character.top_speed = 0;
        grids_[body].forget_tiles();
        for (Particle& particle : grids_[body].particles) {
            for (int axis = 0; axis < 3; ++axis) particle.motion[axis].w += in_cells[axis];
            character.top_speed = max(character.top_speed, max_of(abs(velocity_of(particle))));
        }
        return true;
    }

    void step(const StepInput& input) override {
        Stopwatch stopwatch;
        StepPlan& plan = plan_ = plan_step(bodies_, motions(), 0, input, std::move(plan_));
        method_ = input.settings.solver;
        Vector<Vector<int>> islands(plan.islands);
        for (int body = 0; body < int(bodies_.size()); ++body) {
            asleep_[body] = !is_awake(plan.bodies[body]);
            if (asleep_[body]) continue;
            cpu::steer(states_[body], input.goo_commands[body].direction.intent, plan.bodies[body]);
            islands[plan.bodies[body].island].push_back(body);
        }
        Vector<Profile> profiles(plan.islands);
        Vector<mat4> loads(plan.watches.size(), mat4(0));
        const cpu::StepContext context = {
            plan,    input.level,       particle_kernels_, grid_kernels_, threads_, grids_, input.goo_commands,
            states_, input.mold_values, input.posed_balls, loads};
        for_each_island(islands, [&](int i) {
            cpu::step_island(context, islands[i], profiles[i]);
            Stopwatch lap;
            threads_.for_each(int(islands[i].size()),
                              [&](int member) { update_readback(plan, islands[i][member], loads); });
            profiles[i].add("frame", lap.lap());
        });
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
    int particles_in(int body) const override { return int(grids_[body].particles.size()); }
    const BodyState& state(int body) const override { return states_[body]; }
    Box<double> sure_bounds(int body) const override {
        return motion_of(states_[body].character, bodies_[body]).bounds;
    }
    GooMotion settled_motion(int body) const override { return motion_of(state(body).character, bodies_[body]); }
    const GooReadback& readback(int body) const override { return readbacks_[body]; }
    int age(int /*body*/) const override { return 0; }
    int latency() const override { return 0; }
    bool is_asleep(int body) const override { return asleep_[body]; }
    Vector<Particle> read_particles(int body) override { return grids_[body].particles; }
    std::optional<Vector<Particle>> recent_particles(int body) override { return grids_[body].particles; }
    std::optional<ShownParticles> show_particles(int body, const ParticleStamp& now,
                                                 std::optional<uint64_t> known) override {
        return known != now.revision ? std::optional(ShownParticles{grids_[body].particles, now}) : std::nullopt;
    }
    Vector<Particle> estimate_particles(int body) const override { return grids_[body].particles; }
    const SolverReport& report() const override { return report_; }

    ParticleSample sample(int body, int first, int stride, int count) override {
        ParticleSample sample = {Vector<Particle>(count)};
        for (int i = 0; i < count; ++i) sample.particles[i] = grids_[body].particles[first + i * stride];
        return sample;
    }

    FillView fill(const Level& level) override {
        if (!uploaded_) return {};
        if (std::ranges::all_of(grids_, [](const cpu::Grid& grid) { return grid.particles.empty(); })) return {};
        const StepPlan plan = plan_survey(bodies_, motions(), 0, level, method_);
        Vector<int> all(bodies_.size());
        std::iota(all.begin(), all.end(), 0);
        cpu::update_grids({plan, level, particle_kernels_, grid_kernels_, threads_, grids_}, all);
        return uploaded_->upload(grids_, states_, plan, level);
    }

    size_t memory() const override {
        size_t bytes = 0;
        for (const cpu::Grid& grid : grids_) bytes += grid.memory();
        return bytes;
    }

    void serialize(Archive& archive) override {
        archive.indexed_list("bodies", bodies_.size(), [&](size_t i) {
            const auto grow = [&](auto&... lists) { (lists.resize(i + 1), ...); };
            if (archive.is_loading()) grow(bodies_, states_, grids_, asleep_, readbacks_);
            bool is_asleep = asleep_[i];
            serialize_body(archive, int(i), bodies_[i], grids_[i].particles, states_[i], readbacks_[i], is_asleep);
            grids_[i].serialize_cache(archive);
            asleep_[i] = is_asleep;
        });
        serialize_counts(archive, report_);
    }

private:
    void replace(int index, EditedBody edited) {
        bodies_[index] = edited.body;
        states_[index] = first_state(edited.particles, edited.state);
        readbacks_[index].redraw(edited.particles, edited.body.cell_size, sure_bounds(index));
        for (Particle& particle : edited.particles) particle.bin.w = index;
        if (edited.particles.empty()) grids_[index] = {};
        grids_[index].particles = std::move(edited.particles);
        grids_[index].forget_bins();
        grids_[index].set_level(0);
        asleep_[index] = false;
    }

    Vector<GooMotion> motions() const {
        Vector<GooMotion> all(bodies_.size());
        std::ranges::transform(states_, bodies_, all.begin(), [](const BodyState& state, const GooBody& body) {
            return motion_of(state.character, body);
        });
        return all;
    }

    /// Small islands run side by side, each on one thread. Large ones run in turn, each on all threads.
    void for_each_island(const Vector<Vector<int>>& islands, const std::function<void(int)>& work) {
        Vector<size_t> sizes(islands.size());
        for (size_t i = 0; i < islands.size(); ++i) {
            for (const int body : islands[i]) sizes[i] += grids_[body].particles.size();
        }
        const size_t total = std::reduce(sizes.begin(), sizes.end());
        Vector<int> small, large;
        for (int i = 0; i < int(islands.size()); ++i)
            (2 * threads_.count() * sizes[i] > total ? large : small).push_back(i);
        if (islands.empty()) return;
        threads_.with_team([&] {
            threads_.for_each(int(small.size()), [&](int i) { work(small[i]); });
            for (const int island : large) work(island);
        });
    }

    void update_readback(const StepPlan& plan, int body, std::span<const mat4> sums) {
        const cpu::Grid& grid = grids_[body];
        GooReadback& readback = readbacks_[body];
        readback.loads.clear();
        for (int i = plan.bodies[body].first_watch; i < plan.bodies[body].end_watch; ++i) {
            if (const std::optional<ContactLoad> load = plan.watches[i].load(sums[i])) readback.loads.push_back(*load);
        }
        readback.add_reaction(states_[body], bodies_[body], grid.particles.size());
        Vector<CoarseDensityBlock> coarse(grid.table.size());
        threads_.for_each(grid.table.size(), [&](int block) {
            if (grid.blocks[block].filled_nodes == 0) return;
            coarse[block].key = grid.table.keys[block];
            const float* masses = grid.blocks[block].field(cpu::kMass);
            for (uint& word : coarse[block].fills) {
#pragma GCC unroll 8
                for (int i = 0; i < 8; ++i) word |= quantized_fill(*masses++ / kParticlesPerCell, i);
            }
        });
        readback.density_grid.clear();
        for (const CoarseDensityBlock& block : coarse) readback.density_grid.add(block);
    }

    Threads& threads_;
    const cpu::ParticleKernels& particle_kernels_ = cpu::best_particle_kernels();
    const cpu::GridKernels& grid_kernels_ = cpu::best_grid_kernels();
    OozeSolver method_ = OOZE_SOLVER_SUBCYCLED; ///< that of the last step
    Vector<GooBody> bodies_;
    Vector<BodyState> states_;
    Vector<cpu::Grid> grids_;
    Vector<GooReadback> readbacks_;
    Vector<bool> asleep_;
    std::optional<cpu::UploadedFill> uploaded_;
    StepPlan plan_; ///< kept for its memory
    SolverReport report_;
};

} // namespace

std::unique_ptr<GooSolver> make_cpu_solver(Threads& threads, gpu::Queue* queue) {
    return std::make_unique<CpuSolver>(threads, queue);
}

const char* simd_target_name() { return cpu::best_particle_kernels().target; }

} // namespace ooze
