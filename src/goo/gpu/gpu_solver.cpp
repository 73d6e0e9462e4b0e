// Step n is planned from exactly the read-back of step n - kLatency, so results do not depend on how far the GPU lags.
#include <algorithm>
#include <bit>
#include <numeric>
#include <string_view>

#include "goo/cpu/block_table.h"
#include "goo/gpu/character_passes.h"
#include "goo/gpu/edit_passes.h"
#include "goo/gpu/in_flight_step.h"
#include "goo/gpu/particle_requests.h"
#include "goo/gpu/shown_readbacks.h"
#include "goo/particles.h"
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
    int age = 0;               ///< the steps in flight that it takes part in
    bool is_estimated = false; ///< `newest` lacks the last edit, or is the host's estimate of its result
    ParticleRequests requests{};
    ShownReadbacks shown{};

    void cancel_readbacks(gpu::Queue& queue) {
        requests.cancel(queue);
        shown.cancel(queue);
    }
};

Workload workload_of(const Vector<Particle>& particles) {
    cpu::BlockTable bins, blocks;
    for (const Particle& particle : particles) bins.find_or_add(ivec4(ivec3(particle.bin), 0));
    for (const ivec4& key : bins.keys) {
        for (int corner = 0; corner < 8; ++corner) blocks.find_or_add(key + ivec4(tile_corner(corner), 0));
    }
    return {blocks.size(), bins.size() + int(particles.size()) / kSmallJob};
}

class GpuSolver final : public GooSolver {
public:
    explicit GpuSolver(gpu::Queue& queue)
        : queue_(queue),
          stored_(queue),
          passes_(queue, stored_),
          characters_(queue, passes_),
          edits_(queue, stored_, passes_.level()) {}

    ~GpuSolver() override {
        for (const InFlightStep& flight : flights_) {
            if (!flight.landed) flight.abandon(queue_);
        }
        for (Record& record : records_) record.cancel_readbacks(queue_);
    }

    void add(EditedBody added) override { refill(add_empty_body(), std::move(added)); }

    void refill(int index, EditedBody added) override {
        stored_.particles.assign(index, added.particles);
        start_record(index, added);
        queue_.upload(stored_.states.id(), index * sizeof(BodyState),
                      std::as_bytes(std::span(&records_[index].newest, 1)));
    }

    void remake(EditedBody edited, std::span<const EditSource> sources, const Level& level) override {
        const int index = sources[0].body;
        Box<double> bounds;
        for (const EditSource& source : sources) bounds.include(settled_bounds(source.body));
        // The results in flight still serve after a small change, so that a body can grow in every step.
        const bool is_small = sources.size() == 1 && edited.body.cell_size == bodies_[index].cell_size &&
                              std::abs(std::ssize(edited.particles) - particles_in(index)) * 8 < particles_in(index);
        edits_.remake(edited, sources, level, bounds.grown(edited.body.cell_size));
        if (is_small) {
            bodies_[index] = edited.body;
        } else {
            ParticleSet now = {std::move(edited.particles), edited.body.cell_size};
            shift(now, drift_of(index), dvec3(0));
            edited.particles = std::move(now.particles);
            restart_record(index, edited);
        }
        records_[index].requests.cancel(queue_);
        note_edit(index);
    }

    void split(int body, Split split, const Level& level) override {
        const int other = add_empty_body();
        planned_from_[other] = planned_from_[body];
        edits_.split(body, other, split, level);
        restart_record(body, split.halves[0]);
        restart_record(other, split.halves[1]);
    }

    void relocate(int body, const Relocation& relocation) override {
        Record& record = records_[body];
        edits_.relocate(body, relocation, bodies_[body].cell_size);
        record.newest.character = relocated(record.newest.character, relocation, bodies_[body].cell_size);
        record.shown.is_shown = false;
        relocate_settled(body, {0, record.age, relocation});
        for (int steps = int(flights_.size()); InFlightStep & flight : flights_) {
            const auto found = std::ranges::find(flight.bodies, body);
            --steps;
            if (found != flight.bodies.end())
                flight.relocations.push_back({int(found - flight.bodies.begin()), steps, relocation});
        }
        note_edit(body);
    }

    void bring_into_sight(int body, dvec3 center, std::span<const int> colliders, const Level& level) override {
        edits_.bring_into_sight(body, bodies_[body], center, colliders, level);
        records_[body].requests.cancel(queue_);
    }

    void append(int body, std::span<const Particle> particles) override {
        stored_.particles.append(body, particles);
        const Workload added = workload_of({particles.begin(), particles.end()});
        Workload& workload = records_[body].workload;
        workload = {workload.blocks + added.blocks, workload.jobs + added.jobs};
        note_change();
    }

    void keep(int body, std::span<const int> kept, const Level& level) override {
        edits_.keep(body, kept, planned_from_[body].center / bodies_[body].cell_size, level);
        records_[body].requests.cancel(queue_);
        note_change();
    }

    void recolor(int body, const Recoloring& change) override {
        edits_.recolor(body, change);
        records_[body].requests.cancel(queue_);
    }

    void set_body(int index, const GooBody& body) override { bodies_[index] = body; }

    void close_gaps(const Gaps& gaps) override {
        for (int body = 0; body < count(); ++body) {
            if (gaps.is_gap(body)) records_[body].cancel_readbacks(queue_);
        }
        keep_states(gaps);
        stored_.particles.close_gaps(gaps);
        gaps.close(bodies_, records_, planned_from_);
        for (InFlightStep& flight : flights_) {
            for (int& number : flight.bodies) number = number < 0 ? -1 : gaps.new_index(number);
        }
        note_change();
    }

    void step(const StepInput& input) override {
        is_synced_ = false;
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
            records_[body].requests.end_step(queue_, kLatency);
            records_[body].shown.end_step(queue_);
            records_[body].is_estimated = records_[body].is_estimated && records_[body].is_asleep;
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

    int steps_to_take(int wanted) override {
        if (queue_.runner().poll == nullptr || bodies_.empty()) return wanted;
        int steps = kLatency - int(flights_.size());
        for (const InFlightStep& flight : flights_) {
            if (!flight.landed && !flight.marks.empty() && !queue_.should_read(flight.results.states)) break;
            ++steps;
        }
        return min(steps, wanted);
    }

    void sync() override {
        is_synced_ = true;
        for (InFlightStep& flight : flights_) land(flight);
        if (std::ranges::none_of(records_, &Record::is_estimated)) return;
        const Vector<BodyState> states = read_states();
        for (int body = 0; body < count(); ++body) {
            if (std::exchange(records_[body].is_estimated, false)) records_[body].newest = states[body];
        }
    }

    int count() const override { return int(bodies_.size()); }
    int particles_in(int body) const override { return stored_.particles.range(body).count; }
    const BodyState& state(int body) const override { return records_[body].newest; }
    GooMotion settled_motion(int body) const override { return planned_from_[body]; }
    const GooReadback& readback(int body) const override { return records_[body].readback; }
    int age(int body) const override { return records_[body].age; }
    int latency() const override { return kLatency; }
    int unseen_steps(int body) const override {
        return min(age(body), int(std::ranges::count(flights_, false, &InFlightStep::landed)));
    }
    bool is_asleep(int body) const override { return records_[body].is_asleep; }

    Box<double> sure_bounds(int body) const override {
        const auto unseen = double(std::ranges::count(flights_, false, &InFlightStep::landed));
        const double margin = unseen * 2 * (records_[body].travel + 1) * bodies_[body].cell_size;
        return motion_of(records_[body].newest.character, bodies_[body]).bounds.grown(margin);
    }

    std::optional<Vector<Particle>> recent_particles(int body) override {
        std::optional<Vector<Particle>> particles =
            records_[body].requests.exchange(queue_, stored_.particles, body, kLatency);
        if (!particles) return {};
        // The settled motion is as old, and has any relocation since.
        center_on(planned_from_[body].center, body, *particles);
        return particles;
    }

    std::optional<ShownParticles> show_particles(int body, const ParticleStamp& now,
                                                 std::optional<uint64_t> known) override {
        Record& record = records_[body];
        if (known == now.revision) {
            record.shown.keep_alive();
            return {};
        }
        if (particles_in(body) == 0) return ShownParticles{{}, now};
        record.shown.request(queue_, stored_.particles, body, now);
        const std::optional<ParticleStamp> stamp =
            record.shown.take(queue_, is_synced_ ? 0 : kLatency, shown_particles_);
        if (std::exchange(record.shown.is_shown, true) && known && !stamp) return {};
        if (!stamp) shown_particles_ = estimate_particles(body);
        if (!is_synced_) center_on(motion_of(record.newest.character, bodies_[body]).center, body, shown_particles_);
        return ShownParticles{shown_particles_, stamp.value_or(ParticleStamp())};
    }

    Vector<Particle> estimate_particles(int body) const override {
        const GooMotion& motion = planned_from_[body];
        const double cell_size = bodies_[body].cell_size;
        Vector<dvec3> points = records_[body].readback.density_grid.fullest_points(particles_in(body));
        // Spray is not on the grid, and may be anywhere in the bounds.
        for (auto i = int(points.size()); i < particles_in(body); ++i)
            points.push_back(motion.bounds.center() +
                             0.5 * motion.bounds.size() * dvec3(unpack_direction(hash_of(ivec4(i, 0, 0, 0)))));
        const dvec3 offset = motion.center + drift_of(body) -
                             std::reduce(points.begin(), points.end(), dvec3(0)) / double(points.size());
        ParticleSet estimate = {Vector<Particle>(points.size()), cell_size};
        for (size_t i = 0; i < points.size(); ++i)
            estimate.particles[i] = particle_at((points[i] + offset) / cell_size);
        shift(estimate, dvec3(0), motion.velocity);
        return std::move(estimate.particles);
    }

    Vector<Particle> read_particles(int body) override {
        Vector<Particle> particles(particles_in(body));
        if (particles.empty()) return particles;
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
        if (stored_.particles.total() == 0) return {};
        if (!is_fill_whole_) {
            StepPlan plan = plan_survey(bodies_, planned_from_, int(flights_.size()), level, method_);
            upload(plan, level, max(block_capacity_, int(1.3 * blocks_seen()) + 64));
            passes_.survey();
            is_grid_current_ = false;
            is_fill_whole_ = true;
        }
        FillView view = passes_.fill();
        view.states = stored_.states.id();
        view.points = stored_.particles.streams().id();
        static_assert(kStrainSize == kLocationSize);
        view.first_dye = (kLocationSize + kMotionSize) * stored_.particles.capacity() + 1;
        view.point_size = kLocationSize * sizeof(vec4);
        for (int body = 0; body < count(); ++body) view.first_points.push_back(stored_.particles.range(body).first);
        return view;
    }

    size_t memory() const override {
        return stored_.particles.memory() + stored_.states.size() + passes_.memory() + characters_.memory();
    }

    void serialize(Archive& archive) override {
        sync();
        Vector<BodyState> states = read_states();
        archive.indexed_list("bodies", bodies_.size(), [&](size_t body) {
            const auto grow = [&](auto&... lists) { (lists.resize(body + 1), ...); };
            if (archive.is_loading()) grow(bodies_, records_, planned_from_, states);
            Record& record = records_[body];
            Vector<Particle> particles = archive.is_loading() ? Vector<Particle>() : read_particles(int(body));
            serialize_body(archive, int(body), bodies_[body], particles, states[body], record.readback,
                           record.is_asleep);
            if (!archive.is_loading()) return;
            stored_.particles.add_body();
            stored_.particles.assign(int(body), particles);
            record.newest = states[body];
            record.workload = workload_of(particles);
            planned_from_[body] = motion_of(states[body].character, bodies_[body]);
        });
        if (archive.is_loading() && !states.empty()) stored_.states.assign(states);
        serialize_counts(archive, report_);
        archive.cache("steps_in_flight",
                      layout_hash<2, InFlightStep, LateRelocation, WatchedCollider, Workload, BodyState,
                                  CoarseDensityBlock, GooMotion>(),
                      [&] { serialize_steps_in_flight(archive); });
    }

private:
    void center_on(dvec3 center, int body, Vector<Particle>& particles) const {
        dvec3 sum(0);
        for (const Particle& particle : particles) sum += lattice_position(particle);
        ParticleSet moved = {std::move(particles), bodies_[body].cell_size};
        const dvec3 by = center - sum * (moved.cell_size / double(moved.particles.size()));
        if (length(by) > 0.01 * moved.cell_size) shift(moved, by, dvec3(0));
        particles = std::move(moved.particles);
    }

    int add_empty_body() {
        const std::array<BodyState, 1> blank{};
        stored_.states.splice(records_.size(), records_.size(), 0, std::span<const BodyState>(blank));
        stored_.particles.add_body();
        records_.emplace_back();
        bodies_.emplace_back();
        planned_from_.emplace_back();
        return count() - 1;
    }

    /// Takes what the host knows of a body from `edited`, and no longer from the steps in flight.
    void start_record(int index, const EditedBody& edited) {
        Record& record = records_[index];
        for (size_t i = 0; record.age > 0 && i < flights_.size(); ++i)
            std::ranges::replace(flights_[i].bodies, index, -1);
        record.cancel_readbacks(queue_);
        record = {.newest = first_state(edited.particles, edited.state),
                  .workload = workload_of(edited.particles),
                  .readback = std::move(record.readback)};
        bodies_[index] = edited.body;
        planned_from_[index] = motion_of(record.newest.character, edited.body);
        record.readback.redraw(edited.particles, edited.body.cell_size, planned_from_[index].bounds);
        note_change();
    }

    /// For a body whose particles and character the GPU has made.
    void restart_record(int index, const EditedBody& edited) {
        const GooMotion old = planned_from_[index];
        start_record(index, edited);
        GooMotion& motion = planned_from_[index];
        motion.top_speed = max(motion.top_speed, old.top_speed);
        motion.flow_speed = max(motion.flow_speed, old.flow_speed);
        motion.grounded = old.grounded; // `edited.state` depends on whether sync() was called
        queue_.upload(stored_.states.id(), index * sizeof(BodyState) + offsetof(BodyState, sockets),
                      std::as_bytes(std::span(edited.state.sockets)));
        note_edit(index);
    }

    void note_edit(int index) {
        records_[index].is_estimated = true;
        records_[index].is_asleep = planned_from_[index].is_quiet = false;
        note_change();
    }

    void relocate_settled(int body, const LateRelocation& late) {
        const dvec3 old_center = planned_from_[body].center;
        planned_from_[body] = late.applied_to(planned_from_[body]);
        records_[body].readback.density_grid.shift(planned_from_[body].center - old_center);
        if (late.relocation.is_teleport) records_[body].readback.loads.clear();
    }

    Vector<BodyState> read_states() {
        Vector<BodyState> states(bodies_.size());
        if (!states.empty())
            queue_.read(queue_.read_back(stored_.states.id(), 0, states.size() * sizeof(BodyState)), std::span(states));
        return states;
    }

    /// Only the GPU back end has steps in flight. Without this cache, a run goes on from the newest states.
    void serialize_steps_in_flight(Archive& archive) {
        archive("block_capacity", block_capacity_);
        archive("steps", flights_);
        size_t next = 0;
        archive.each_existing("bodies", records_, [&](Record& record) {
            record.requests.serialize(archive, queue_, particles_in(int(next)));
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
        const double wanted = min(blocks_seen() * (1.2 + min(travel, 30.0f) / 8) + 32, 8.0 * stored_.particles.total());
        if (wanted > block_capacity_ || wanted < block_capacity_ / 2.0) block_capacity_ = int(wanted * 1.12);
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
            const bool is_still = plan.moving_colliders.empty() && params.grips[0].radius == 0;
            const uint64_t hash = is_still ? plan.level_hashes[body] : 0;
            has_samples = std::exchange(records_[body].level_hash, hash) == hash && is_still && has_samples;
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
        for (const LateRelocation& late : flight.relocations) {
            const int body = flight.bodies[late.body];
            if (body < 0) continue;
            Character& character = records_[body].newest.character;
            character = relocated(character, late.relocation, bodies_[body].cell_size);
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
        for (const LateRelocation& late : flight.relocations) {
            if (flight.bodies[late.body] >= 0) relocate_settled(flight.bodies[late.body], late);
        }
        retired_ = std::move(flight);
        flights_.erase(flights_.begin());
    }

    gpu::Queue& queue_;
    Stored stored_;
    Passes passes_;
    CharacterPasses characters_;
    EditPasses edits_;
    OozeSolver method_ = OOZE_SOLVER_SUBCYCLED; ///< that of the last step
    int block_capacity_ = 0;
    bool is_fill_whole_ = false;   ///< the grid holds every body as it is now
    bool is_grid_current_ = false; ///< the grid holds the bodies of the last step, as that step left them
    bool is_synced_ = false;       ///< sync() has been called since the last step

    Vector<Particle> shown_particles_;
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
