// Step n is planned from exactly the read-back of step n - kLatency, so results do not depend on how far the GPU lags.
#include <algorithm>
#include <deque>
#include <set>
#include <string_view>

#include "goo/gpu/passes.h"
#include "goo/particles.h"
#include "ooze_shaders.h"

namespace ooze {
namespace {

using namespace gpu_goo;

constexpr size_t kLatency = 2;

struct Range {
    int first, count;
};

/// A step that was submitted, and what is read back from it.
struct Flight {
    gpu::Id counts_result, summaries_result;
    std::vector<std::pair<const char*, gpu::Id>> marks; ///< each pass and its start, then the end
    std::vector<Range> ranges;                          ///< of the bodies as they were then
    std::vector<int> bodies;                            ///< their numbers now, or -1
    int block_capacity;

    bool landed = false;
    GridCounts counts{};
    std::vector<GooMotion> motions;
};

GooMotion add_up(std::span<const ChunkSummary> chunks, int particles, double cell_size) {
    GooMotion motion;
    int left = particles;
    for (const ChunkSummary& chunk : chunks) {
        const dvec3 origin = chunk.origin;
        motion.center += origin * double(min(left, kChunkSize)) + dvec3(chunk.position_sum);
        motion.velocity += dvec3(chunk.velocity_sum);
        motion.bounds.include({(origin + dvec3(chunk.least)) * cell_size, (origin + dvec3(chunk.most)) * cell_size});
        motion.top_speed = max(motion.top_speed, chunk.most.w * cell_size);
        motion.grounded = motion.grounded || chunk.least.w < 0;
        left -= kChunkSize;
    }
    motion.center *= cell_size / particles;
    motion.velocity *= cell_size / particles;
    return motion;
}

Workload workload_of(const std::vector<Particle>& particles) {
    std::set<std::array<int, 3>> bins, blocks;
    for (const Particle& particle : particles) bins.insert({particle.bin.x, particle.bin.y, particle.bin.z});
    for (const auto& [x, y, z] : bins) {
        for (int corner = 0; corner < 8; ++corner)
            blocks.insert({x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)});
    }
    return {int(particles.size()), int(blocks.size()), int(bins.size() + particles.size() / kGroupSize)};
}

class GpuSolver final : public GooSolver {
public:
    explicit GpuSolver(gpu::Queue& queue)
        : queue_(queue), passes_(queue), particles_(queue), chunks_(queue), summaries_(queue) {}

    ~GpuSolver() override {
        for (const Flight& flight : flights_) {
            if (flight.landed) continue;
            queue_.destroy(flight.counts_result);
            queue_.destroy(flight.summaries_result);
            for (const auto& mark : flight.marks) queue_.destroy(mark.second);
        }
    }

    void add(const GooBody& body, std::vector<Particle> particles) override {
        for (Particle& particle : particles) particle.bin.w = int(bodies_.size());
        const size_t kept = workload_.particles * sizeof(Particle);
        gpu::Buffer grown(queue_);
        grown.resize(kept + particles.size() * sizeof(Particle));
        queue_.copy({particles_.id(), grown.id(), 0, 0, kept});
        queue_.upload(grown.id(), kept, std::as_bytes(std::span(particles)));
        particles_.swap(grown);

        const Workload added = workload_of(particles);
        bodies_.push_back(body);
        ranges_.push_back({workload_.particles, added.particles});
        planned_from_.push_back(measure_motion(particles, body.cell_size));
        newest_.push_back(planned_from_.back());
        unseen_blocks_.push_back(added.blocks);
        workload_ = {workload_.particles + added.particles, workload_.blocks + added.blocks,
                     workload_.jobs + added.jobs};
        cut_into_chunks();
    }

    void remove(int body) override {
        const Range removed = ranges_[body];
        workload_.particles -= removed.count;
        gpu::Buffer rest(queue_);
        rest.resize(workload_.particles * sizeof(Particle));
        queue_.dispatch(shaders::remove_comp, {particles_.read_at(kParticlesSlot), rest.write_at(kOutputSlot)},
                        Removal{removed.first, removed.count, workload_.particles, 0},
                        workload_.particles / kGroupSize + 1);
        particles_.swap(rest);

        const auto erase = [&](auto&... lists) { (lists.erase(lists.begin() + body), ...); };
        erase(bodies_, ranges_, planned_from_, newest_, unseen_blocks_);
        for (Range& later : std::span(ranges_).subspan(body)) later.first -= removed.count;
        for (Flight& flight : flights_) {
            for (int& number : flight.bodies) number = number == body ? -1 : number - int(number > body);
        }
        has_grid_ = false;
        cut_into_chunks();
    }

    void step(const Level& level, const StepSettings& settings, bool profiling) override {
        if (flights_.size() == kLatency) retire_oldest_flight();
        report_.substeps = 0;
        if (bodies_.empty()) return;
        const StepPlan plan = plan_step(bodies_, planned_from_, int(flights_.size()), level, settings);
        for (const BodyParams& body : plan.bodies) report_.substeps = max(report_.substeps, body.substeps);
        report_.slowed_steps += plan.slowed ? 1 : 0;
        passes_.reserve(workload_.particles, int(bodies_.size()), choose_capacity(plan));

        Flight flight{};
        const auto mark = [&](const char* pass) {
            if (flight.marks.empty() || (profiling && std::string_view(flight.marks.back().first) != pass)) {
                flight.marks.emplace_back(profiling ? pass : "step", queue_.time());
            }
        };
        passes_.step(particles_, plan, level, workload_, mark);
        mark("summarize");
        queue_.dispatch(
            shaders::summarize_comp,
            {particles_.read_at(kParticlesSlot), chunks_.read_at(kChunksSlot), summaries_.write_at(kOutputSlot)}, Run{},
            chunk_count_);
        flight.counts_result = passes_.read_back_counts();
        flight.summaries_result = queue_.read_back(summaries_.id(), 0, chunk_count_ * sizeof(ChunkSummary));
        flight.marks.emplace_back("", queue_.time());
        flight.ranges = ranges_;
        for (int body = 0; body < int(bodies_.size()); ++body) flight.bodies.push_back(body);
        flight.block_capacity = passes_.block_capacity();
        queue_.submit();
        flights_.push_back(std::move(flight));
        last_plan_ = plan.bodies;
        has_grid_ = true;
    }

    void sync() override {
        for (Flight& flight : flights_) land(flight);
    }

    const GooMotion& motion(int body) const override { return newest_[body]; }

    Box<double> sure_bounds(int body) const override {
        if (body >= int(last_plan_.size())) return newest_[body].bounds;
        const auto unseen = double(std::ranges::count(flights_, false, &Flight::landed));
        return newest_[body].bounds.grown(unseen * 2 * (last_plan_[body].travel + 1) * bodies_[body].cell_size);
    }

    std::vector<Particle> read_particles(int body) override {
        std::vector<Particle> particles(ranges_[body].count);
        queue_.read(queue_.read_back(particles_.id(), ranges_[body].first * sizeof(Particle),
                                     particles.size() * sizeof(Particle)),
                    std::span(particles));
        return particles;
    }

    const SolverReport& report() const override { return report_; }
    FillView fill() override { return has_grid_ ? passes_.fill() : FillView{}; }
    size_t memory() const override { return particles_.size() + chunks_.size() + summaries_.size() + passes_.memory(); }

private:
    void cut_into_chunks() {
        std::vector<Chunk> chunks;
        for (const Range& range : ranges_) {
            for (int i = 0; i < range.count; i += kChunkSize)
                chunks.push_back({range.first + i, min(kChunkSize, range.count - i)});
        }
        chunk_count_ = int(chunks.size());
        chunks_.assign(chunks);
        summaries_.resize(chunks.size() * sizeof(ChunkSummary));
    }

    /// The need is seen late, and the faster goo moves, the faster a splash can spread it.
    int choose_capacity(const StepPlan& plan) const {
        const float travel = std::ranges::max(plan.bodies, {}, &BodyParams::travel).travel;
        const double wanted = min(workload_.blocks * (1.3 + min(travel, 30.0f) / 8) + 64, 8.0 * workload_.particles);
        const int capacity = passes_.block_capacity();
        return wanted > capacity || wanted < capacity / 2.0 ? int(wanted * 1.15) : capacity;
    }

    void land(Flight& flight) {
        if (flight.landed) return;
        size_t chunk_count = 0;
        for (const Range& range : flight.ranges) chunk_count += divide_up(range.count, kChunkSize);
        std::vector<ChunkSummary> chunks(chunk_count);
        queue_.read(flight.summaries_result, std::span(chunks));
        queue_.read(flight.counts_result, std::span(&flight.counts, 1));
        flight.landed = true;
        report_.stalled_steps += flight.counts.blocks > flight.block_capacity ? 1 : 0;

        flight.motions.resize(flight.ranges.size());
        for (size_t i = 0, first = 0; i < flight.ranges.size(); ++i) {
            const int body = flight.bodies[i], particles = flight.ranges[i].count,
                      count = divide_up(particles, kChunkSize);
            if (body >= 0) {
                newest_[body] = flight.motions[i] =
                    add_up(std::span(chunks).subspan(first, count), particles, bodies_[body].cell_size);
            }
            first += count;
        }

        report_.profile.clear();
        report_.step_ms = 0;
        uint64_t start = queue_.read_time(flight.marks[0].second);
        for (size_t i = 1; i < flight.marks.size(); ++i) {
            const uint64_t end = queue_.read_time(flight.marks[i].second);
            const double ms = double(end - std::exchange(start, end)) * 1e-6;
            report_.profile.add(flight.marks[i - 1].first, ms);
            report_.step_ms += ms;
        }
    }

    void retire_oldest_flight() {
        Flight& flight = flights_.front();
        land(flight);
        for (size_t i = 0; i < flight.bodies.size(); ++i) {
            if (flight.bodies[i] < 0) continue;
            planned_from_[flight.bodies[i]] = flight.motions[i];
            unseen_blocks_[flight.bodies[i]] = 0;
        }
        // How far an overflow was counted depends on timing, so only the fact of it is used.
        const bool overflowed = flight.counts.blocks > flight.block_capacity;
        workload_.blocks = overflowed ? 3 * flight.block_capacity : flight.counts.blocks;
        if (!overflowed) workload_.jobs = flight.counts.jobs;
        for (const int blocks : unseen_blocks_) workload_.blocks += blocks, workload_.jobs += blocks;
        flights_.pop_front();
    }

    gpu::Queue& queue_;
    Passes passes_;
    gpu::Buffer particles_, chunks_, summaries_;
    int chunk_count_ = 0;
    Workload workload_{};
    bool has_grid_ = false;

    std::vector<GooBody> bodies_;
    std::vector<Range> ranges_;
    std::vector<GooMotion> planned_from_, newest_;
    std::vector<int> unseen_blocks_; ///< of a body too new to be in a retired flight
    std::vector<BodyParams> last_plan_;
    std::deque<Flight> flights_;
    SolverReport report_;
};

} // namespace

std::unique_ptr<GooSolver> make_gpu_solver(gpu::Queue& queue) { return std::make_unique<GpuSolver>(queue); }

} // namespace ooze
