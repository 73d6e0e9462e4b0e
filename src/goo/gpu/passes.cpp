#include "goo/gpu/passes.h"

#include <bit>

#include "ooze_shaders.h"

namespace ooze::gpu_goo {
namespace {

constexpr int kMaxGroups = 65535;
constexpr int kParticlesToFillGpu = 200'000; // with fewer, a pass's time is mostly waiting, so jobs are kept small
constexpr int kBlocksForContactGroup = 16;   // few of a body's nodes touch another
constexpr int kChunkGroups = kChunkSize / kGroupSize;

/// Any number does the work. The last is kept while it is near enough, so that a runner can use its recording again.
int groups_for(int seen, int last) {
    const int spare = seen / 16 + 4;
    return last >= seen + 2 * spare && last <= seen + 5 * spare ? last : min(seen + 3 * spare, kMaxGroups);
}

} // namespace

bool Passes::reserve(int bodies, int block_capacity) {
    const int particles = stored_.particles.capacity();
    const uint32_t spray_mask = std::bit_ceil(uint32_t(stored_.particles.total() / 4)) - 1;
    if (std::tie(particles, spray_mask, bodies, block_capacity) ==
        std::tie(particle_capacity_, spray_mask_, body_count_, block_capacity_))
        return false;
    std::tie(particle_capacity_, spray_mask_, body_count_, block_capacity_) =
        std::tie(particles, spray_mask, bodies, block_capacity);
    const size_t count = particles, blocks = block_capacity, nodes = blocks * kBlockNodes;
    table_mask_ = std::bit_ceil(uint32_t(block_capacity) * 3) - 1;
    places_.resize(count * sizeof(ivec2));
    order_.resize(count * sizeof(int));
    spray_counts_.resize((spray_mask + 1) * sizeof(int));
    table_.resize(workloads_offset() + bodies * sizeof(Workload));
    keys_.resize(blocks * sizeof(ivec4));
    links_.resize(blocks * kLinks * sizeof(int));
    jobs_.resize((blocks + count / kSmallJob) * sizeof(Job));
    density_grid_.resize(blocks * sizeof(CoarseDensityBlock));
    grid_.resize(6 * nodes * sizeof(vec4));
    motions_.resize(nodes * sizeof(NodeMotion));
    halos_.resize(blocks * kBinNodes * sizeof(int));
    walls_.resize(nodes * sizeof(NodeWalls));
    fill_.resize(nodes * sizeof(uint));
    flows_.resize(nodes * sizeof(uvec2));
    contacts_.resize(0);
    kicks_.resize(0);
    return true;
}

void Passes::upload(const StepPlan& plan, const Level& level, Workload workload) {
    block_groups_ = groups_for(workload.blocks, block_groups_);
    job_groups_ = groups_for(workload.jobs, job_groups_);
    int particles = 0;
    listed_chunks_.clear();
    for (int index = 0; const BodyParams& body : plan.bodies) {
        particles += body.particles;
        for (int i = 0; i < body.particles; i += kChunkSize)
            listed_chunks_.push_back({body.first_particle + i, min(kChunkSize, body.particles - i), index});
        ++index;
    }
    job_size_ = particles < kParticlesToFillGpu ? kSmallJob : kLargestJob;
    chunks_.catch_up(listed_chunks_);
    level_.update(level, plan.colliders);
    bodies_.assign(plan.bodies);
    watch_count_ = int(plan.watches.size());
    sums_.reserve(loads_offset() + watch_count_ * sizeof(LoadWords));
    queue_.clear(sums_.id(), 0);
    has_contacts_ = !plan.neighbours.empty();
    if (!has_contacts_) return;
    const size_t nodes = size_t(block_capacity_) * kBlockNodes;
    neighbours_.catch_up(plan.neighbours);
    contacts_.resize(kContactsPerNode * nodes * sizeof(ListedContact));
    kicks_.resize(2 * nodes * sizeof(ivec3));
}

PassConstants Passes::constants(int transfer, int substep) const {
    return {.transfer = transfer,
            .substep = substep,
            .table_mask = table_mask_,
            .block_capacity = block_capacity_,
            .particle_capacity = particle_capacity_,
            .body_count = body_count_,
            .job_size = job_size_,
            .has_contacts = int(has_contacts_),
            .samples_level = 1,
            .spray_mask = spray_mask_};
}

auto Passes::settled_bindings() const {
    return gpu::join(bodies_.read_at(slot::bodies), keys_.read_at(slot::keys), jobs_.read_at(slot::jobs),
                     order_.read_at(slot::order), chunks_.read_at(slot::chunks), places_.read_at(slot::places),
                     stored_.states.read_at(slot::states), level_.colliders.read_at(slot::colliders),
                     level_.bvh_nodes.read_at(slot::bvh_nodes), level_.triangles.read_at(slot::triangles));
}

auto Passes::particle_bindings() const {
    return gpu::join(bodies_.read_at(slot::bodies), chunks_.read_at(slot::chunks),
                     stored_.particles.streams().read_at(slot::particles));
}

void Passes::restore_grid(const MarkPass& mark) {
    const PassConstants pass = constants(kBetweenSteps, 0);
    bin(pass, mark);
    scatter(pass, mark);
}

void Passes::take_transfers(const StepPlan& plan, MoldBuffers molds, bool samples_level, const MarkPass& mark) {
    for (int transfer = 0; transfer < plan.transfers; ++transfer) {
        PassConstants pass = constants(transfer, 1);
        pass.samples_level = int(transfer > 0 || samples_level);
        if (transfer > 0) bin(pass, mark);
        sample_level(pass, mark);
        if (transfer > 0) scatter(pass, mark);
        take_transfer(plan, molds, pass, mark);
    }
    mark("spray");
    queue_.dispatch(shaders::move_spray_comp,
                    gpu::join(settled_bindings(), table_.read_at(slot::table),
                              stored_.particles.streams().write_at(slot::particles), sums_.write_at(slot::sums)),
                    constants(), chunk_count(), kChunkGroups);
}

void Passes::finish_step(const MarkPass& mark) { scatter_and_keep_fill(constants(kBetweenSteps, 1), mark); }

void Passes::survey() {
    scatter_and_keep_fill(constants(kBetweenSteps, 0), [](const char*) {});
}

void Passes::scatter_and_keep_fill(const PassConstants& pass, const MarkPass& mark) {
    bin(pass, mark);
    sample_level(pass, mark);
    scatter(pass, mark);
    mark("frame");
    queue_.dispatch(shaders::keep_fill_comp,
                    gpu::join(settled_bindings(), table_.read_at(slot::table), grid_.read_at(slot::grid),
                              walls_.read_at(slot::walls), fill_.write_at(slot::fill), flows_.write_at(slot::flows),
                              density_grid_.write_at(slot::coarse_density_grid)),
                    pass, block_groups_);
}

void Passes::bin(const PassConstants& pass, const MarkPass& mark) {
    const auto particles = particle_bindings();
    mark("bin");
    queue_.dispatch(shaders::clear_bins_comp,
                    gpu::join(table_.write_at(slot::table), spray_counts_.write_at(slot::spray_counts)), pass,
                    chunk_count());
    if (pass.transfer == kBetweenSteps) {
        queue_.dispatch(shaders::count_spray_comp, gpu::join(particles, spray_counts_.write_at(slot::spray_counts)),
                        pass, chunk_count(), kChunkGroups);
    }
    queue_.dispatch(shaders::claim_comp,
                    gpu::join(particles, spray_counts_.read_at(slot::spray_counts), table_.write_at(slot::table),
                              keys_.write_at(slot::keys), places_.write_at(slot::places)),
                    pass, chunk_count(), kChunkGroups);
    queue_.dispatch(shaders::link_comp,
                    gpu::join(keys_.read_at(slot::keys), table_.write_at(slot::table), links_.write_at(slot::links),
                              jobs_.write_at(slot::jobs), grid_.write_at(slot::grid), halos_.write_at(slot::witnesses),
                              sums_.write_at(slot::sums)),
                    pass, block_groups_);
    queue_.dispatch(
        shaders::place_comp,
        gpu::join(particles, table_.read_at(slot::table), links_.read_at(slot::links), places_.read_at(slot::places),
                  order_.write_at(slot::order), halos_.write_at(slot::witnesses)),
        pass, chunk_count(), kChunkGroups);
}

void Passes::scatter(const PassConstants& pass, const MarkPass& mark) {
    mark("scatter");
    queue_.dispatch(shaders::scatter_comp,
                    gpu::join(particle_bindings(), table_.read_at(slot::table), jobs_.read_at(slot::jobs),
                              order_.read_at(slot::order), grid_.write_at(slot::grid)),
                    pass, job_groups_);
}

void Passes::sample_level(const PassConstants& pass, const MarkPass& mark) {
    mark("walls");
    queue_.dispatch(
        shaders::walls_comp,
        gpu::join(settled_bindings(), halos_.read_at(slot::witnesses), table_.read_at(slot::table),
                  links_.write_at(slot::links), walls_.write_at(slot::walls), motions_.write_at(slot::motions)),
        pass, block_groups_);
}

void Passes::take_transfer(const StepPlan& plan, MoldBuffers molds, PassConstants pass, const MarkPass& mark) {
    int substeps = 0;
    for (int body = plan.first_awake; body < plan.end_awake; ++body) {
        if (is_awake(plan.bodies[body]))
            substeps = max(substeps, substeps_of_transfer(plan.bodies[body], pass.transfer).count);
    }
    const auto settled = gpu::join(settled_bindings(), table_.read_at(slot::table), links_.read_at(slot::links));
    const auto nodes_read = gpu::join(settled, grid_.read_at(slot::grid), motions_.read_at(slot::motions));
    const auto nodes_written = gpu::join(settled, grid_.write_at(slot::grid), motions_.write_at(slot::motions));
    mark("slow terms");
    queue_.dispatch(shaders::slow_terms_comp,
                    gpu::join(nodes_written, molds.directions.read_at(slot::directions),
                              molds.molds.read_at(slot::molds), sums_.write_at(slot::sums)),
                    pass, block_groups_);
    if (has_contacts_) {
        mark("contact");
        pass.substep = -1;
        queue_.dispatch(shaders::find_contacts_comp,
                        gpu::join(settled_bindings(), table_.write_at(slot::table), links_.read_at(slot::links),
                                  grid_.read_at(slot::grid), motions_.read_at(slot::motions),
                                  neighbours_.read_at(slot::neighbours), contacts_.write_at(slot::contacts)),
                        pass, block_groups_);
    }
    for (pass.substep = 0; pass.substep < substeps; ++pass.substep) {
        mark("substeps");
        const auto written = gpu::join(nodes_written, walls_.write_at(slot::walls), kicks_.write_at(slot::kicks));
        if (pass.substep == 0) {
            queue_.dispatch(shaders::first_substep_comp,
                            gpu::join(written, sums_.read_at(slot::sums), halos_.write_at(slot::halos)), pass,
                            block_groups_);
        } else {
            queue_.dispatch(shaders::substep_comp, gpu::join(written, halos_.read_at(slot::halos)), pass,
                            block_groups_);
        }
        if (!has_contacts_) continue;
        mark("contact");
        queue_.dispatch(shaders::resolve_contacts_comp,
                        gpu::join(nodes_read, contacts_.read_at(slot::contacts), kicks_.write_at(slot::kicks)), pass,
                        divide_up(block_groups_, kBlocksForContactGroup));
    }
    mark("loads");
    queue_.dispatch(
        shaders::finish_substeps_comp,
        gpu::join(settled, grid_.read_at(slot::grid), walls_.read_at(slot::walls), kicks_.read_at(slot::kicks),
                  motions_.write_at(slot::motions), sums_.write_at(slot::sums)),
        pass, block_groups_);
    mark("gather");
    queue_.dispatch(
        shaders::gather_comp,
        gpu::join(nodes_read, stored_.particles.streams().write_at(slot::particles), sums_.write_at(slot::sums)), pass,
        job_groups_);
}

gpu::Id Passes::read_back_workloads(int first_body, int bodies) {
    return queue_.read_back(table_.id(), workloads_offset() + first_body * sizeof(Workload), bodies * sizeof(Workload));
}

gpu::Id Passes::read_back_counts() { return queue_.read_back(table_.id(), 0, sizeof(GridCounts)); }

gpu::Id Passes::read_back_loads() {
    return watch_count_ == 0 ? 0 : queue_.read_back(sums_.id(), loads_offset(), watch_count_ * sizeof(LoadWords));
}

gpu::Id Passes::read_back_density_grid() {
    return queue_.read_back(density_grid_.id(), 0, block_capacity_ * sizeof(CoarseDensityBlock));
}

FillView Passes::fill() const {
    return {.table = table_.id(),
            .keys = keys_.id(),
            .nodes = fill_.id(),
            .flows = flows_.id(),
            .table_mask = table_mask_,
            .capacity = block_capacity_};
}

size_t Passes::memory() const {
    size_t bytes = 0;
    for (const gpu::Buffer* buffer : std::initializer_list<const gpu::Buffer*>{
             &bodies_, &sums_,  &places_,       &order_, &spray_counts_, &table_,     &keys_,
             &links_,  &jobs_,  &density_grid_, &grid_,  &motions_,      &halos_,     &walls_,
             &fill_,   &flows_, &contacts_,     &kicks_, &chunks_,       &neighbours_}) {
        bytes += buffer->size();
    }
    return bytes;
}

} // namespace ooze::gpu_goo
