// Step n is planned from exactly the read-back of step n - kLatency, so results do not depend on how far the GPU lags.
#include <algorithm>
#include <bit>
#include <string_view>

#include "goo/gpu/character_passes.h"
#include "goo/gpu/in_flight_step.h"
#include "goo/serialization.h"

namespace ooze {
namespace {

using namespace gpu_goo;

constexpr size_t kLatency = 2;

/// What the host knows of a body.
struct Record {
    BodyState newest{};
    Workload workload{};     ///< as of the step that plans are made from
    float travel = 0;        ///< as last planned
    float scatter_dt = 0;    ///< seconds; the substep of the last step, or 0 before the first
    uint64_t level_hash = 0; ///< of the colliders that the last step sampled, or 0 if some of them moved
    bool is_asleep = false;
    GooReadback readback{};
    int age = 0; ///< the steps in flight that it takes part in
};

Workload workload_of(const Vector<Particle>& particles) {
    OrderedSet<std::array<int, 3>> bins, blocks;
    for (const Particle& particle : particles) bins.insert({particle.bin.x, particle.bin.y, particle.bin.z});
    for (const auto& [x, y, z] : bins) {
        for (int corner = 0; corner < 8; ++corner)
            blocks.insert({x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)});
    }
    return {int(blocks.size()), int(bins.size() + particles.size() / kSmallJob)};
}

class GpuSolver final : public GooSolver {
public:
    explicit GpuSolver(gpu::Queue& queue)
        : queue_(queue), stored_(queue), passes_(queue, stored_), characters_(queue, passes_) {}

    ~GpuSolver() override {
        for (const InFlightStep& flight : flights_) {
            if (!flight.landed) flight.abandon(queue_);
        }
    }

    void add(const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        const std::array<BodyState, 1> blank{};
        stored_.states.splice(records_.size(), records_.size(), 0, std::span<const BodyState>(blank));
        stored_.particles.add_body();
        records_.emplace_back();
        bodies_.emplace_back();
        planned_from_.emplace_back();
        replace(int(bodies_.size()) - 1, body, std::move(particles), state);
    }

    void replace(int index, const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        Record& record = records_[index];
        for (size_t i = 0; record.age > 0 && i < flights_.size(); ++i)
            std::ranges::replace(flights_[i].bodies, index, -1);
        stored_.particles.resize(index, int(particles.size()));
        stored_.particles.upload(index, 0, particles);
        record = {.newest = first_state(particles, state),
                  .workload = workload_of(particles),
                  .readback = std::move(record.readback)};
        queue_.upload(stored_.states.id(), index * sizeof(BodyState), std::as_bytes(std::span(&record.newest, 1)));
        bodies_[index] = body;
        planned_from_[index] = motion_of(record.newest.character, body);
        record.readback.redraw(particles, body.cell_size, planned_from_[index].bounds);
        note_change();
    }

    void close_gaps(const Gaps& gaps) override {
        keep_states(gaps);
        stored_.particles.close_gaps(gaps);
        gaps.close(bodies_, records_, planned_from_);
        for (InFlightStep& flight : flights_) {
            for (int& number : flight.bodies) number = number < 0 ? -1 : gaps.new_index(number);
        }
        note_change();
    }

    void set_layers(int body, Layers layers) override { bodies_[body].layers = layers; }

    void step(const StepInput& input) override {
        if (flights_.size() == kLatency) retire_oldest_flight();
        StepPlan& plan = plan_ = plan_step(bodies_, planned_from_, int(flights_.size()), input, std::move(plan_));
        method_ = input.settings.solver;
        report_.substeps = plan.substeps;
        report_.slowed_steps += plan.slowed ? 1 : 0;
        InFlightStep flight = std::move(retired_);
        flight.reset();
        for (int body = 0; body < int(bodies_.size()); ++body) {
            if (std::exchange(records_[body].is_asleep, !is_awake(plan.bodies[body])) == is_awake(plan.bodies[body]))
                is_grid_current_ = false;
            records_[body].travel = plan.bodies[body].travel;
            records_[body].age += records_[body].is_asleep ? 0 : 1;
        }
        for (int body = flight.first_body = plan.first_awake; body < plan.end_awake; ++body) {
            flight.bodies.push_back(records_[body].is_asleep ? -1 : body);
            flight.watch_ranges.emplace_back(plan.bodies[body].first_watch, plan.bodies[body].end_watch);
        }
        if (plan.islands > 0) launch(plan, input, flight);
        flights_.push_back(std::move(flight));
    }

    void sync() override {
        for (InFlightStep& flight : flights_) land(flight);
    }

    int count() const override { return int(bodies_.size()); }
    int particles_in(int body) const override { return stored_.particles.range(body).count; }
    const BodyState& state(int body) const override { return records_[body].newest; }
    GooMotion settled_motion(int body) const override { return planned_from_[body]; }
    const GooReadback& readback(int body) const override { return records_[body].readback; }
    int age(int body) const override { return records_[body].age; }
    int latency() const override { return kLatency; }
    bool is_asleep(int body) const override { return records_[body].is_asleep; }

    Box<double> sure_bounds(int body) const override {
        const auto unseen = double(std::ranges::count(flights_, false, &InFlightStep::landed));
        const double margin = unseen * 2 * (records_[body].travel + 1) * bodies_[body].cell_size;
        return motion_of(records_[body].newest.character, bodies_[body]).bounds.grown(margin);
    }

    Vector<Particle> read_particles(int body) override {
        Vector<Particle> particles(particles_in(body));
        queue_.read(stored_.particles.read_back(body, 0, 1, particles_in(body)), std::span(particles));
        return particles;
    }

    ParticleSample sample(int body, int first, int stride, int count) override {
        ParticleSample sample = {Vector<Particle>(count), stored_.particles.read_back(body, first, stride, count)};
        queue_.submit();
        return sample;
    }

    const SolverReport& report() const override { return report_; }

    FillView fill(const Level& level) override {
        if (bodies_.empty()) return {};
        if (!is_fill_whole_) {
            StepPlan plan = plan_survey(bodies_, planned_from_, int(flights_.size()), level, method_);
            upload(plan, level, max(block_capacity_, int(1.3 * blocks_seen()) + 64));
            passes_.finish_step([](const char*) {});
            is_grid_current_ = false;
            is_fill_whole_ = true;
        }
        FillView view = passes_.fill();
        view.states = stored_.states.id();
        view.points = stored_.particles.streams().id();
        view.point_size = kLocationSize * sizeof(vec4);
        for (int body = 0; body < count(); ++body) view.first_points.push_back(stored_.particles.range(body).first);
        return view;
    }

    size_t memory() const override {
        return stored_.particles.memory() + stored_.states.size() + passes_.memory() + characters_.memory();
    }

    void serialize(Archive& archive) override {
        sync();
        Vector<BodyState> states(bodies_.size());
        if (!states.empty())
            queue_.read(queue_.read_back(stored_.states.id(), 0, states.size() * sizeof(BodyState)), std::span(states));
        archive.indexed_list("bodies", bodies_.size(), [&](size_t body) {
            const auto grow = [&](auto&... lists) { (lists.resize(body + 1), ...); };
            if (archive.is_loading()) grow(bodies_, records_, planned_from_, states);
            Record& record = records_[body];
            Vector<Particle> particles = archive.is_loading() ? Vector<Particle>() : read_particles(int(body));
            serialize_body(archive, int(body), bodies_[body], particles, states[body], record.readback,
                           record.is_asleep);
            if (!archive.is_loading()) return;
            stored_.particles.add_body();
            stored_.particles.resize(int(body), int(particles.size()));
            stored_.particles.upload(int(body), 0, particles);
            record.newest = states[body];
            record.workload = workload_of(particles);
            planned_from_[body] = motion_of(states[body].character, bodies_[body]);
        });
        if (archive.is_loading() && !states.empty()) stored_.states.assign(states);
        serialize_counts(archive, report_);
        archive.cache(
            "steps_in_flight",
            layout_hash<2, InFlightStep, WatchedCollider, Workload, BodyState, CoarseDensityBlock, GooMotion>(),
            [&] { serialize_steps_in_flight(archive); });
    }

private:
    /// Only the GPU back end has steps in flight. Without this cache, a run goes on from the newest states.
    void serialize_steps_in_flight(Archive& archive) {
        archive("block_capacity", block_capacity_);
        archive("steps", flights_);
        size_t next = 0;
        archive.each_existing("bodies", records_, [&](Record& record) {
            archive("motion", planned_from_[next++]);
            archive("travel", record.travel);
            archive("scatter_dt", record.scatter_dt);
            archive("workload", record.workload);
        });
        if (!archive.is_loading()) return;
        archive.expect(flights_.size() <= kLatency && block_capacity_ >= 0);
        for (const InFlightStep& flight : flights_) {
            for (const int body : flight.bodies) {
                archive.expect(body < int(records_.size()));
                if (body >= 0) ++records_[body].age;
            }
        }
    }

    /// Copies each run of bodies between two gaps into a new buffer.
    void keep_states(const Gaps& gaps) {
        gpu::Buffer kept(queue_);
        kept.resize(stored_.states.size());
        for (int first = 0; first < gaps.old_count(); ++first) {
            if (gaps.is_gap(first)) continue;
            int end = first;
            while (end < gaps.old_count() && !gaps.is_gap(end)) ++end;
            queue_.copy({stored_.states.id(), kept.id(), first * sizeof(BodyState),
                         gaps.new_index(first) * sizeof(BodyState), (end - first) * sizeof(BodyState)});
            first = end;
        }
        stored_.states.swap(kept);
    }

    int blocks_seen() const {
        int blocks = 0;
        for (const Record& record : records_) blocks += record.workload.blocks;
        return blocks;
    }

    /// After a change to any particles, other than by a step.
    void note_change() { is_fill_whole_ = is_grid_current_ = false; }

    /// The need is seen late, and the faster goo moves, the faster a splash can spread it.
    void choose_capacity() {
        const float travel = std::ranges::max_element(records_, {}, &Record::travel)->travel;
        const double wanted = min(blocks_seen() * (1.3 + min(travel, 30.0f) / 8) + 64, 8.0 * stored_.particles.total());
        if (wanted > block_capacity_ || wanted < block_capacity_ / 2.0) block_capacity_ = int(wanted * 1.15);
    }

    void upload(StepPlan& plan, const Level& level, int block_capacity) {
        Workload awake{};
        for (int body = 0, chunks = 0; body < int(bodies_.size()); ++body) {
            BodyParams& params = plan.bodies[body];
            const Record& record = records_[body];
            if (!is_awake(params)) continue;
            params.first_particle = stored_.particles.range(body).first;
            params.particles = particles_in(body);
            params.first_chunk = std::exchange(chunks, chunks + divide_up(params.particles, kChunkSize));
            params.number_bits = std::bit_width(uint32_t(params.particles));
            awake = {awake.blocks + record.workload.blocks, awake.jobs + record.workload.jobs};
        }
        if (passes_.reserve(int(bodies_.size()), block_capacity)) is_grid_current_ = false;
        passes_.upload(plan, level, awake);
    }

    /// The last step left the particles scattered on the grid, and the level sampled there. Returns whether the samples
    /// are still right.
    bool reuse_last_step(StepPlan& plan) {
        bool has_samples = plan.moving_colliders.empty();
        for (int body = plan.first_awake; body < plan.end_awake; ++body) {
            BodyParams& params = plan.bodies[body];
            if (!is_awake(params)) continue;
            // The fixed-point sums suit only substeps near their own, and MLS-MPM scatters this step's stress.
            const float last_dt = std::exchange(records_[body].scatter_dt, params.dt);
            if (params.is_mls == 0 && last_dt > 0.7f * params.dt && last_dt < 1.4f * params.dt)
                params.scatter_dt = last_dt;
            else
                is_grid_current_ = false;
            const uint64_t hash = plan.moving_colliders.empty() ? plan.level_hashes[body] : 0;
            has_samples = std::exchange(records_[body].level_hash, hash) == hash && has_samples;
        }
        return has_samples;
    }

    void launch(StepPlan& plan, const StepInput& input, InFlightStep& flight) {
        const auto mark = [&](const char* pass) {
            if (flight.marks.empty() || (input.profiling && std::string_view(flight.marks.back().first) != pass)) {
                flight.marks.emplace_back(input.profiling ? pass : "step", queue_.time());
            }
        };
        choose_capacity();
        const bool has_samples = reuse_last_step(plan);
        mark("upload");
        upload(plan, input.level, block_capacity_);
        mark("steer");
        characters_.steer(stored_, plan, input);
        if (!is_grid_current_) passes_.restore_grid(std::cref(mark));
        passes_.take_transfers(plan, characters_.mold_buffers(), !is_grid_current_ || !has_samples, std::cref(mark));
        mark("frame");
        characters_.observe(stored_, input);
        passes_.finish_step(std::cref(mark));
        characters_.place_sockets(stored_, input);
        is_grid_current_ = true;
        flight.results = {passes_.read_back_counts(),
                          passes_.read_back_workloads(plan.first_awake, int(flight.bodies.size())),
                          queue_.read_back(stored_.states.id(), plan.first_awake * sizeof(BodyState),
                                           flight.bodies.size() * sizeof(BodyState)),
                          passes_.read_back_loads(), passes_.read_back_density_grid()};
        flight.watches = plan.watches;
        flight.marks.emplace_back("", queue_.time());
        flight.block_capacity = block_capacity_;
        queue_.submit();
        is_fill_whole_ = std::ranges::all_of(plan.bodies, is_awake);
    }

    void land(InFlightStep& flight) {
        if (flight.landed) return;
        flight.landed = flight.marks.empty();
        report_.profile.clear();
        report_.step_ms = 0;
        if (flight.marks.empty()) return;

        flight.read(queue_);
        report_.stalled_steps += flight.has_overflowed() ? 1 : 0;
        for (size_t i = 0; i < flight.bodies.size(); ++i) {
            if (flight.bodies[i] >= 0) records_[flight.bodies[i]].newest = flight.states[i];
        }

        uint64_t start = queue_.read_time(flight.marks[0].second);
        for (size_t i = 1; i < flight.marks.size(); ++i) {
            const uint64_t end = queue_.read_time(flight.marks[i].second);
            const double ms = double(end - std::exchange(start, end)) * 1e-6;
            report_.profile.add(flight.marks[i - 1].first, ms);
            report_.step_ms += ms;
        }
        report_.lacks_timestamps = report_.step_ms == 0;
    }

    void retire_oldest_flight() {
        InFlightStep& flight = flights_.front();
        land(flight);
        // How far an overflow was counted depends on timing, so only the fact of it is used.
        const bool overflowed = flight.has_overflowed();
        const double growth = overflowed ? 3.0 * flight.block_capacity / max(blocks_seen(), 1) : 1;
        for (size_t i = 0; i < flight.bodies.size(); ++i) {
            const int body = flight.bodies[i];
            if (body < 0) continue;
            --records_[body].age;
            planned_from_[body] = motion_of(flight.states[i].character, bodies_[body]);
            Workload& workload = records_[body].workload;
            workload =
                overflowed ? Workload{int(workload.blocks * max(growth, 1.0)), workload.jobs} : flight.workloads[i];
            flight.find_loads(i, records_[body].readback.loads);
            if (!overflowed) records_[body].readback.add_reaction(flight.states[i], bodies_[body], particles_in(body));
            if (!overflowed) records_[body].readback.density_grid.clear();
        }
        for (const CoarseDensityBlock& block : flight.density_grid) {
            const int body = flight.bodies[block.key.w - flight.first_body];
            if (body >= 0) records_[body].readback.density_grid.add(block);
        }
        retired_ = std::move(flight);
        flights_.erase(flights_.begin());
    }

    gpu::Queue& queue_;
    Stored stored_;
    Passes passes_;
    CharacterPasses characters_;
    OozeSolver method_ = OOZE_SOLVER_SUBCYCLED; ///< that of the last step
    int block_capacity_ = 0;
    bool is_fill_whole_ = false;   ///< the grid holds every body as it is now
    bool is_grid_current_ = false; ///< the grid holds the bodies of the last step, as that step left them

    Vector<GooBody> bodies_;
    Vector<Record> records_;
    Vector<GooMotion> planned_from_;
    Vector<InFlightStep> flights_;
    InFlightStep retired_; ///< kept for its memory, as is the next
    StepPlan plan_;
    SolverReport report_;
};

} // namespace

std::unique_ptr<GooSolver> make_gpu_solver(gpu::Queue& queue) { return std::make_unique<GpuSolver>(queue); }

} // namespace ooze
