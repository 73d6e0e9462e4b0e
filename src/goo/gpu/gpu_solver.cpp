// Step n is planned from exactly the read-back of step n - kLatency, so results do not depend on how far the GPU lags.
#include <algorithm>
#include <bit>
#include <string_view>

#include "goo/gpu/character_passes.h"
#include "goo/gpu/in_flight_step.h"
#include "goo/serialization.h"
#include "ooze_shaders.h"

namespace ooze {
namespace {

using namespace gpu_goo;

constexpr size_t kLatency = 2;

/// What the host knows of a body.
struct Record {
    int first_particle = 0, particles = 0;
    BodyState newest{};
    Workload workload{}; ///< as of the step that plans are made from
    float travel = 0;    ///< as last planned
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
        : queue_(queue), stored_(queue), passes_(queue), characters_(queue, passes_) {}

    ~GpuSolver() override {
        for (const InFlightStep& flight : flights_) {
            if (!flight.landed) flight.abandon(queue_);
        }
    }

    void add(const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        const std::array<BodyState, 1> blank{};
        stored_.states.splice(records_.size(), records_.size(), 0, std::span<const BodyState>(blank));
        records_.push_back({.first_particle = particle_count()});
        bodies_.emplace_back();
        planned_from_.emplace_back();
        replace(int(bodies_.size()) - 1, body, std::move(particles), state);
    }

    void replace(int index, const GooBody& body, Vector<Particle> particles, const BodyState& state) override {
        for (Particle& particle : particles) particle.bin.w = index;
        Record& record = records_[index];
        for (size_t i = 0; record.age > 0 && i < flights_.size(); ++i)
            std::ranges::replace(flights_[i].bodies, index, -1);
        stored_.particles.splice(particle_count(), record.first_particle, record.particles,
                                 std::span<const Particle>(particles));
        record = {.first_particle = record.first_particle,
                  .particles = int(particles.size()),
                  .newest = first_state(particles, state),
                  .workload = workload_of(particles),
                  .readback = std::move(record.readback)};
        queue_.upload(stored_.states.id(), index * sizeof(BodyState), std::as_bytes(std::span(&record.newest, 1)));
        bodies_[index] = body;
        planned_from_[index] = motion_of(record.newest.character, body);
        record.readback.redraw(particles, body.cell_size, planned_from_[index].bounds);
        note_change(index);
    }

    void close_gaps(const Gaps& gaps) override {
        keep_stored(gaps);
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
        report_.substeps = plan.substeps;
        report_.slowed_steps += plan.slowed ? 1 : 0;
        InFlightStep flight = std::move(retired_);
        flight.reset();
        for (int body = 0; body < int(bodies_.size()); ++body) {
            records_[body].is_asleep = !is_awake(plan.bodies[body]);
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
    int particles_in(int body) const override { return records_[body].particles; }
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
        Vector<Particle> particles(records_[body].particles);
        queue_.read(queue_.read_back(stored_.particles.id(), records_[body].first_particle * sizeof(Particle),
                                     particles.size() * sizeof(Particle)),
                    std::span(particles));
        return particles;
    }

    ParticleSample sample(int body, int first, int stride, int count) override {
        sampled_.reserve(count * sizeof(Particle));
        queue_.dispatch(shaders::sample_comp,
                        gpu::join(stored_.particles.read_at(slot::particles), sampled_.write_at(slot::sampled)),
                        ParticleSampling{records_[body].first_particle + first, stride, count, 0},
                        divide_up(count, kGroupSize));
        ParticleSample sample = {Vector<Particle>(count), queue_.read_back(sampled_.id(), 0, count * sizeof(Particle))};
        queue_.submit();
        return sample;
    }

    const SolverReport& report() const override { return report_; }

    FillView fill(const Level& level) override {
        if (bodies_.empty()) return {};
        if (!is_fill_whole_) {
            StepPlan plan = plan_survey(bodies_, planned_from_, int(flights_.size()), level);
            upload(plan, level, max(block_capacity_, int(1.3 * blocks_seen()) + 64));
            passes_.survey(stored_);
            is_fill_whole_ = true;
        }
        FillView view = passes_.fill();
        view.states = stored_.states.id();
        view.points = stored_.particles.id();
        view.point_size = sizeof(Particle);
        return view;
    }

    size_t memory() const override {
        return stored_.particles.size() + stored_.states.size() + passes_.memory() + characters_.memory();
    }

    void serialize(Archive& archive) override {
        sync();
        Vector<Particle> all;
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
            record.particles = int(particles.size());
            record.newest = states[body];
            record.workload = workload_of(particles);
            planned_from_[body] = motion_of(states[body].character, bodies_[body]);
            all.insert(all.end(), particles.begin(), particles.end());
        });
        if (!all.empty()) {
            stored_.particles.assign(all);
            stored_.states.assign(states);
            note_change();
        }
        serialize_counts(archive, report_);
        archive.cache(
            "steps_in_flight",
            layout_hash<1, InFlightStep, WatchedCollider, Workload, BodyState, CoarseDensityBlock, GooMotion>(),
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

    /// Copies each run of bodies between two gaps into new buffers.
    void keep_stored(const Gaps& gaps) {
        int particles = 0;
        int bodies = 0;
        for (int body = 0; body < gaps.old_count(); ++body) {
            particles += gaps.is_gap(body) ? 0 : records_[body].particles;
            bodies += gaps.is_gap(body) ? 0 : 1;
        }
        Stored kept(queue_);
        kept.particles.resize(particles * sizeof(Particle));
        kept.states.resize(bodies * sizeof(BodyState));
        for (int first = 0, copied = 0; first < gaps.old_count(); ++first) {
            if (gaps.is_gap(first)) continue;
            ParticleMove move = {records_[first].first_particle, copied, 0, first - gaps.new_index(first)};
            int end = first;
            for (; end < gaps.old_count() && !gaps.is_gap(end); ++end) move.count += records_[end].particles;
            queue_.dispatch(
                shaders::move_particles_comp,
                gpu::join(stored_.particles.read_at(slot::particles), kept.particles.write_at(slot::moved_particles)),
                move, divide_up(move.count, kGroupSize));
            queue_.copy({stored_.states.id(), kept.states.id(), first * sizeof(BodyState),
                         gaps.new_index(first) * sizeof(BodyState), (end - first) * sizeof(BodyState)});
            copied += move.count;
            first = end;
        }
        stored_.particles.swap(kept.particles);
        stored_.states.swap(kept.states);
    }

    int particle_count() const {
        return records_.empty() ? 0 : records_.back().first_particle + records_.back().particles;
    }

    int blocks_seen() const {
        int blocks = 0;
        for (const Record& record : records_) blocks += record.workload.blocks;
        return blocks;
    }

    /// After a change to the particles of the bodies from this one on.
    void note_change(size_t first_body = 0) {
        for (size_t body = first_body; body < records_.size(); ++body)
            records_[body].first_particle =
                body > 0 ? records_[body - 1].first_particle + records_[body - 1].particles : 0;
        is_fill_whole_ = false;
    }

    /// The need is seen late, and the faster goo moves, the faster a splash can spread it.
    void choose_capacity() {
        const float travel = std::ranges::max_element(records_, {}, &Record::travel)->travel;
        const double wanted = min(blocks_seen() * (1.3 + min(travel, 30.0f) / 8) + 64, 8.0 * particle_count());
        if (wanted > block_capacity_ || wanted < block_capacity_ / 2.0) block_capacity_ = int(wanted * 1.15);
    }

    void upload(StepPlan& plan, const Level& level, int block_capacity) {
        Workload awake{};
        for (int body = 0, chunks = 0; body < int(bodies_.size()); ++body) {
            BodyParams& params = plan.bodies[body];
            const Record& record = records_[body];
            if (!is_awake(params)) continue;
            params.first_particle = record.first_particle;
            params.particles = record.particles;
            params.first_chunk = std::exchange(chunks, chunks + divide_up(record.particles, kChunkSize));
            params.number_bits = std::bit_width(uint32_t(record.particles));
            awake = {awake.blocks + record.workload.blocks, awake.jobs + record.workload.jobs};
        }
        passes_.reserve(particle_count(), int(bodies_.size()), block_capacity);
        passes_.upload(plan, level, awake);
    }

    void launch(StepPlan& plan, const StepInput& input, InFlightStep& flight) {
        const auto mark = [&](const char* pass) {
            if (flight.marks.empty() || (input.profiling && std::string_view(flight.marks.back().first) != pass)) {
                flight.marks.emplace_back(input.profiling ? pass : "step", queue_.time());
            }
        };
        choose_capacity();
        mark("upload");
        upload(plan, input.level, block_capacity_);
        mark("steer");
        characters_.steer(stored_, plan, input);
        passes_.step(stored_, characters_.shapers(), plan, std::cref(mark));
        mark("frame");
        characters_.observe(stored_, input);
        flight.results = {passes_.read_back_counts(),
                          passes_.read_back_workloads(plan.first_awake, int(flight.bodies.size())),
                          queue_.read_back(stored_.states.id(), plan.first_awake * sizeof(BodyState),
                                           flight.bodies.size() * sizeof(BodyState)),
                          passes_.read_back_loads(), passes_.read_back_sketch()};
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
            if (!overflowed)
                records_[body].readback.add_reaction(flight.states[i], bodies_[body], records_[body].particles);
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
    gpu::Buffer sampled_{queue_};
    int block_capacity_ = 0;
    bool is_fill_whole_ = false; ///< the grid holds every body as it is now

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
