#include "goo/gpu/passes.h"

#include <bit>
#include <cmath>

#include "ooze_shaders.h"

namespace ooze::gpu_goo {
namespace {

constexpr int kMaxGroups = 65535;
constexpr int kParticlesToFillGpu = 200'000; // with fewer, a substep's time is mostly waiting, so jobs are kept small

static_assert(2 * kGroupSize == 8 * kBlockNodes, "tile.glsl gives each invocation two of a tile's nodes");

/// Enough that no particle should leave its tile, but no more than leaves every body a substep in each.
int count_runs(const StepPlan& plan) {
    int runs = 1, fewest_substeps = std::numeric_limits<int>::max();
    for (const BodyParams& body : plan.bodies) {
        if (!is_awake(body)) continue;
        runs = std::max({runs, body.runs, int(std::ceil(body.travel / (kBinLow - kTileLow)))});
        fewest_substeps = min(fewest_substeps, body.substeps);
    }
    return min(runs, fewest_substeps);
}

/// Any number does the work. The last is kept while it is near enough, so that a runner can use its recording again.
int groups_for(int seen, int last) {
    const int spare = seen / 16 + 4;
    return last >= seen + 2 * spare && last <= seen + 5 * spare ? last : min(seen + 3 * spare, kMaxGroups);
}

} // namespace

Passes::Passes(gpu::Queue& queue)
    : queue_(queue),
      level_(queue),
      bodies_(queue),
      places_(queue),
      order_(queue),
      state_(queue),
      table_(queue),
      keys_(queue),
      links_(queue),
      jobs_(queue),
      grids_(queue),
      witnesses_(queue),
      walls_(queue),
      grips_(queue),
      slow_terms_(queue),
      slopes_(queue),
      fill_(queue),
      moments_(queue),
      kicks_(queue) {}

void Passes::reserve(int particles, int bodies, int block_capacity) {
    const size_t count = particles, blocks = block_capacity, nodes = blocks * kBlockNodes;
    particle_count_ = particles;
    body_count_ = bodies;
    block_capacity_ = block_capacity;
    table_mask_ = std::bit_ceil(uint32_t(block_capacity) * 3) - 1;
    places_.resize(count * 2 * sizeof(int));
    order_.resize(count * sizeof(int));
    state_.resize(divide_up(particles, kBatchSize) * sizeof(StateBatch));
    table_.resize(workloads_offset() + bodies * sizeof(Workload));
    keys_.resize(blocks * sizeof(ivec4));
    links_.resize(blocks * kLinks * sizeof(int));
    jobs_.resize((blocks + count / kSmallJob) * sizeof(Job));
    grids_.resize(3 * nodes * sizeof(ivec4));
    witnesses_.resize(nodes * sizeof(uint));
    walls_.resize(nodes * sizeof(uvec4));
    grips_.resize(2 * nodes * sizeof(WallCondition));
    pushes_.resize(2 * nodes * sizeof(ivec3));
    sketch_.resize(blocks * sizeof(CoarseDensityBlock));
    slow_terms_.resize(nodes * sizeof(vec4));
    slopes_.resize(nodes * sizeof(uint));
    fill_.resize(nodes * sizeof(uint));
    moments_.resize(2 * sizeof(int) * kMoments * kWordsPerMoment * bodies);
}

void Passes::upload(const StepPlan& plan, const Level& level, Workload workload) {
    block_groups_ = groups_for(workload.blocks, block_groups_);
    job_groups_ = groups_for(workload.jobs, job_groups_);
    int particles = 0;
    bool may_touch = false;
    for (const BodyParams& body : plan.bodies) {
        particles += body.particles;
        may_touch |= body.shares_island != 0;
    }
    is_one_pass_ = particles < kParticlesToFillGpu && !may_touch;
    job_size_ = particles < kParticlesToFillGpu ? kSmallJob : kLargestJob;
    level_.update(level, plan.colliders);
    bodies_.assign(plan.bodies);
    queue_.clear(table_.id(), 0); // for the first run, which can then claim its blocks while the bodies are steered
    watched_.clear();
    for (const WatchedCollider& watch : plan.watches) watched_.push_back(watch.collider);
    watches_.catch_up(watched_);
    loads_.reserve(watched_.size() * sizeof(LoadWords));
    if (!watched_.empty()) queue_.clear(loads_.id(), 0);
    listed_chunks_.clear();
    for (int index = 0; const BodyParams& body : plan.bodies) {
        for (int i = 0; i < body.particles; i += kChunkSize)
            listed_chunks_.push_back({body.first_particle + i, min(kChunkSize, body.particles - i), index});
        ++index;
    }
    chunks_.catch_up(listed_chunks_);
    const size_t kick_bytes = 3 * sizeof(int) * kBlockNodes * block_capacity_;
    if (plan.mixes_cell_sizes && kicks_.size() != kick_bytes) {
        kicks_.resize(kick_bytes);
        queue_.clear(kicks_.id(), 0);
    }
}

Run Passes::whole_step() const {
    Run run{};
    run.count = 1;
    run.table_mask = table_mask_;
    run.block_capacity = block_capacity_;
    run.particle_count = particle_count_;
    run.body_count = body_count_;
    run.job_size = job_size_;
    return run;
}

void Passes::step(const Stored& stored, Shapers shapers, const StepPlan& plan,
                  const std::function<void(const char*)>& mark) {
    Run run = whole_step();
    run.count = count_runs(plan);
    for (run.index = 0; run.index < run.count; ++run.index) take_run(stored, shapers, plan, run, mark);
    run.index = run.count - 1;
    keep_fill(run);
}

void Passes::survey(const Stored& stored) {
    const Run run = whole_step();
    bin(stored.particles, run);
    sample_level(run);
    open(stored.particles, run);
    keep_fill(run);
}

void Passes::take_run(const Stored& stored, Shapers shapers, const StepPlan& plan, Run run,
                      const std::function<void(const char*)>& mark) {
    int substeps = 0;
    run.fewest_substeps = run.refresh_interval = std::numeric_limits<int>::max();
    for (const BodyParams& body : plan.bodies) {
        if (!is_awake(body)) continue;
        const int own =
            first_substep(body.substeps, run.index + 1, run.count) - first_substep(body.substeps, run.index, run.count);
        substeps = max(substeps, own);
        run.fewest_substeps = min(run.fewest_substeps, own);
        run.refresh_interval = min(run.refresh_interval, body.refresh_interval);
    }
    run.refresh_interval = divide_up(substeps, divide_up(substeps, run.refresh_interval));

    mark("bin");
    bin(stored.particles, run);
    mark("walls");
    sample_level(run);
    for (run.substep = 0; run.substep < substeps; ++run.substep) {
        if (run.substep == 0) {
            mark("open");
            open(stored.particles, run);
        } else if (is_one_pass_) {
            mark("advance");
            advance_alone(stored.particles, run);
        } else {
            mark("nodes");
            update_nodes(run);
            mark("advance");
            advance(stored.particles, run);
        }
        if (run.substep % run.refresh_interval == 0) {
            mark("slow field");
            refresh_slow_field(stored.states, shapers, run);
            mark("slow gather");
            gather_slow_terms(run);
        }
        if (plan.mixes_cell_sizes) {
            mark("contact");
            meet_unlike(run);
        }
    }
    mark("close");
    run.is_closing = 1;
    update_nodes(run);
    close(stored.particles, run);
    if (!watched_.empty()) add_loads(run);
}

void Passes::bin(const gpu::Buffer& particles, const Run& run) {
    if (run.index > 0) queue_.clear(table_.id(), 0);
    queue_.dispatch(shaders::claim_comp,
                    gpu::join(particles.read_at(slot::particles), chunks_.read_at(slot::chunks),
                              table_.write_at(slot::table), keys_.write_at(slot::keys), places_.write_at(slot::places)),
                    run, chunk_count(), kChunkSize / kGroupSize);
    queue_.dispatch(shaders::link_comp,
                    gpu::join(bodies_.read_at(slot::bodies), keys_.read_at(slot::keys), table_.write_at(slot::table),
                              links_.write_at(slot::links), jobs_.write_at(slot::jobs), grids_.write_at(slot::grids),
                              witnesses_.write_at(slot::witnesses), moments_.write_at(slot::moments)),
                    run, block_groups_);
    queue_.dispatch(shaders::place_comp,
                    gpu::join(particles.read_at(slot::particles), chunks_.read_at(slot::chunks),
                              table_.read_at(slot::table), links_.read_at(slot::links), places_.read_at(slot::places),
                              order_.write_at(slot::order), witnesses_.write_at(slot::witnesses)),
                    run, chunk_count(), kChunkSize / kGroupSize);
}

void Passes::sample_level(const Run& run) {
    queue_.dispatch(shaders::walls_comp,
                    gpu::join(bodies_.read_at(slot::bodies), level_.colliders.read_at(slot::colliders),
                              level_.bvh_nodes.read_at(slot::bvh_nodes), level_.triangles.read_at(slot::triangles),
                              table_.read_at(slot::table), keys_.read_at(slot::keys), links_.read_at(slot::links),
                              witnesses_.read_at(slot::witnesses), walls_.write_at(slot::walls),
                              grips_.write_at(slot::grips), pushes_.write_at(slot::pushes)),
                    run, block_groups_);
}

void Passes::open(const gpu::Buffer& particles, const Run& run) {
    queue_.dispatch(shaders::open_comp,
                    gpu::join(particles.read_at(slot::particles), bodies_.read_at(slot::bodies),
                              table_.read_at(slot::table), jobs_.read_at(slot::jobs), order_.write_at(slot::order),
                              state_.write_at(slot::state), grids_.write_at(slot::grids)),
                    run, job_groups_);
}

void Passes::refresh_slow_field(const gpu::Buffer& states, Shapers shapers, const Run& run) {
    queue_.dispatch(shaders::slow_field_comp,
                    gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                              links_.read_at(slot::links), grids_.read_at(slot::grids), walls_.read_at(slot::walls),
                              states.read_at(slot::states), shapers.directions.read_at(slot::directions),
                              shapers.molds.read_at(slot::molds), slow_terms_.write_at(slot::slow_terms),
                              slopes_.write_at(slot::slopes), moments_.write_at(slot::moments)),
                    run, block_groups_);
}

void Passes::gather_slow_terms(const Run& run) {
    queue_.dispatch(shaders::slow_gather_comp,
                    gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), jobs_.read_at(slot::jobs),
                              slow_terms_.read_at(slot::slow_terms), state_.write_at(slot::state),
                              moments_.write_at(slot::moments)),
                    run, job_groups_);
}

void Passes::meet_unlike(const Run& run) {
    queue_.dispatch(shaders::meet_unlike_comp,
                    gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                              grids_.read_at(slot::grids), slopes_.read_at(slot::slopes), kicks_.write_at(slot::kicks)),
                    run, block_groups_);
    queue_.dispatch(shaders::take_kicks_comp,
                    gpu::join(table_.read_at(slot::table), grids_.write_at(slot::grids), kicks_.write_at(slot::kicks)),
                    run, block_groups_);
}

void Passes::update_nodes(const Run& run) {
    queue_.dispatch(
        shaders::update_nodes_comp,
        gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                  links_.read_at(slot::links), walls_.read_at(slot::walls), grips_.read_at(slot::grips),
                  slopes_.read_at(slot::slopes), grids_.write_at(slot::grids), pushes_.write_at(slot::pushes)),
        run, divide_up(block_groups_, kGroupSize / kBlockNodes));
}

void Passes::advance(const gpu::Buffer& particles, const Run& run) {
    queue_.dispatch(
        shaders::advance_comp,
        gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                  jobs_.read_at(slot::jobs), order_.read_at(slot::order), particles.write_at(slot::particles),
                  state_.write_at(slot::state), grids_.write_at(slot::grids)),
        run, job_groups_);
}

void Passes::advance_alone(const gpu::Buffer& particles, const Run& run) {
    queue_.dispatch(
        shaders::advance_alone_comp,
        gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                  jobs_.read_at(slot::jobs), order_.read_at(slot::order), walls_.read_at(slot::walls),
                  grips_.read_at(slot::grips), particles.write_at(slot::particles), state_.write_at(slot::state),
                  grids_.write_at(slot::grids), pushes_.write_at(slot::pushes)),
        run, job_groups_);
}

void Passes::close(const gpu::Buffer& particles, const Run& run) {
    queue_.dispatch(
        shaders::close_comp,
        gpu::join(bodies_.read_at(slot::bodies), level_.colliders.read_at(slot::colliders),
                  level_.bvh_nodes.read_at(slot::bvh_nodes), level_.triangles.read_at(slot::triangles),
                  table_.read_at(slot::table), keys_.read_at(slot::keys), jobs_.read_at(slot::jobs),
                  order_.read_at(slot::order), state_.read_at(slot::state), grids_.read_at(slot::grids),
                  walls_.read_at(slot::walls), particles.write_at(slot::particles), pushes_.write_at(slot::pushes)),
        run, job_groups_);
}

void Passes::add_loads(const Run& run) {
    queue_.dispatch(shaders::loads_comp,
                    gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                              grids_.read_at(slot::grids), walls_.read_at(slot::walls), pushes_.read_at(slot::pushes),
                              watches_.read_at(slot::watches), loads_.write_at(slot::loads)),
                    run, block_groups_);
}

void Passes::keep_fill(const Run& run) {
    queue_.dispatch(shaders::keep_fill_comp,
                    gpu::join(bodies_.read_at(slot::bodies), table_.read_at(slot::table), keys_.read_at(slot::keys),
                              grids_.read_at(slot::grids), walls_.read_at(slot::walls), fill_.write_at(slot::fill),
                              slow_terms_.write_at(slot::flows), sketch_.write_at(slot::coarse_density_grid)),
                    run, block_groups_);
}

gpu::Id Passes::read_back_workloads(int first_body, int bodies) {
    return queue_.read_back(table_.id(), workloads_offset() + first_body * sizeof(Workload), bodies * sizeof(Workload));
}

gpu::Id Passes::read_back_counts() { return queue_.read_back(table_.id(), 0, sizeof(GridCounts)); }

gpu::Id Passes::read_back_loads() {
    return watched_.empty() ? 0 : queue_.read_back(loads_.id(), 0, watched_.size() * sizeof(LoadWords));
}

gpu::Id Passes::read_back_sketch() {
    return queue_.read_back(sketch_.id(), 0, block_capacity_ * sizeof(CoarseDensityBlock));
}

FillView Passes::fill() const {
    return {.table = table_.id(),
            .keys = keys_.id(),
            .nodes = fill_.id(),
            .flows = slow_terms_.id(), // which no step needs from the last
            .table_mask = table_mask_,
            .capacity = block_capacity_};
}

size_t Passes::memory() const {
    size_t bytes = 0;
    for (const gpu::Buffer* buffer : std::initializer_list<const gpu::Buffer*>{
             &bodies_,  &chunks_, &places_,    &order_,   &state_, &table_,      &keys_,   &links_,
             &jobs_,    &grids_,  &witnesses_, &walls_,   &grips_, &slow_terms_, &slopes_, &fill_,
             &moments_, &kicks_,  &pushes_,    &watches_, &loads_, &sketch_}) {
        bytes += buffer->size();
    }
    return bytes;
}

} // namespace ooze::gpu_goo
