// Each bin scatters into a tile of its own, and each block adds up the tiles over it in a fixed order. So there are no
// atomics, and the result does not depend on the threads.
#include "goo/cpu/island.h"

#include <numeric>

#include "goo/cpu/body_contacts.h"
#include "goo/cpu/characters.h"
#include "goo/cpu/separating_planes.h"
#include "goo/cpu/sweep.h"

namespace ooze::cpu {
namespace {

/// Every block samples the level afresh once in this many steps, in case goo has come round a wall.
constexpr uint kResamplingSteps = 32;
/// A bin sleeps when its nodes have been still for this long. The nodes go on, so whatever moves them wakes the bin.
constexpr float kSecondsToSleep = 0.5f;

/// A body of the island, during a step.
struct Member {
    int body;
    Grid& grid;
    const BodyParams& params;
    BodyTransfer transfer{};
    std::optional<LevelView> level{};
    BodyContacts contacts{};
    mat4 slow_moments{0}, ground_sums{0};
    RigidField rigid{}; ///< the external acceleration before the substeps, and the spurious spin after them
};

/// One of a member's bins or blocks.
struct Item {
    Member* member;
    int index;

    Grid& grid() const { return member->grid; }
    Block& block() const { return grid().blocks[index]; }
    BlockRecord& block_record() const { return grid().block_records[index]; }
    ivec4 block_key() const { return grid().table.keys[index]; }
    ivec3 block_origin() const { return first_cell(block_key()) - member->params.anchor; }
    Bin& bin() const { return grid().bins.all()[index]; }
    BinRecord& bin_record() const { return bin().record(); }
    BinParticles bin_particles() const {
        return {member->params, grid().particles.data(), bin().members, first_cell(bin().key) - member->params.anchor};
    }
};

/// Whether a block's nodes moved less than `limit` cells in the transfer. Nodes that are too light to be the nearest to
/// any particle tremble, and do not count.
bool is_within(const Block& block, float limit) {
    for (int node = 0; node < kBlockNodes; ++node) {
        if (block.fields[kMass][node] > 0.12f && max_of(abs(block.vector_at(kDisplacement, node))) >= limit)
            return false;
    }
    return limit > 0;
}

class IslandStepper {
public:
    IslandStepper(const StepContext& context, std::span<const int> bodies, Profile& profile)
        : context_(context), kernels_(context.grid_kernels), profile_(profile) {
        members_.reserve(bodies.size());
        for (const int body : bodies) members_.push_back({body, context.grids[body], context.plan.bodies[body]});
    }

    void take_step() {
        const BodyParams& first = members_[0].params;
        for (Member& member : members_) {
            member.grid.set_level(context_.plan.level_hashes[member.body]);
            // MLS-MPM scatters stress, which depends on this step's material and substep.
            if (first.is_mls != 0) member.grid.forget_tiles();
        }
        update_grids();
        for (int transfer = 0; transfer < first.transfers; ++transfer) {
            const bool is_last = transfer + 1 == first.transfers;
            const SubstepRange substeps = substeps_of_transfer(first, transfer);
            prepare_substeps(substeps);
            take_substeps(substeps.count);
            finish_substeps(is_last);
            gather();
            if (is_last) move_free_particles();
            scatter(is_last, is_last);
        }
        context_.threads.for_each(int(members_.size()), [&](int i) { measure(members_[i]); });
        lap("frame");
    }

    void update_grids() { scatter(true, false); }

private:
    void scatter(bool is_between_steps, bool sums_motion) {
        context_.threads.for_each(int(members_.size()), [&](int i) {
            if (!members_[i].grid.is_scattered) members_[i].grid.rebin(is_between_steps, context_.threads);
        });
        list_items(true);
        lap("bin");
        for_each(bins_, [&](Item item) {
            const BodyParams& body = item.member->params;
            item.bin().admit_arrivals();
            BinRecord& record = item.bin_record();
            if (record.current_anchor == body.anchor) return;
            context_.particle_kernels.scatter(item.bin_particles(), body.is_mls != 0 ? body.dt : 1, record.tile,
                                              sums_motion ? &record.motion_sums : nullptr);
            record.current_anchor = sums_motion ? std::optional(body.anchor) : std::nullopt;
        });
        for_each(blocks_, [&](Item item) {
            context_.particle_kernels.sum_tiles(item.grid().tiles_over(item.index), item.block());
        });
        for (Member& member : members_) {
            if (std::exchange(member.grid.is_scattered, true)) continue;
            member.grid.scatter_dt = member.params.is_mls != 0 ? member.params.dt : 1;
        }
        lap("scatter");
    }

    void list_items(bool only_unscattered) {
        bins_.clear();
        blocks_.clear();
        filled_blocks_.clear();
        for (Member& member : members_) {
            if (only_unscattered && member.grid.is_scattered) continue;
            for (int bin = 0; bin < int(member.grid.bins.all().size()); ++bin) bins_.push_back({&member, bin});
            for (int block = 0; block < member.grid.table.size(); ++block) {
                blocks_.push_back({&member, block});
                if (!only_unscattered && member.grid.blocks[block].filled_nodes != 0)
                    filled_blocks_.push_back({&member, block});
            }
        }
    }

    /// Gives each thread a fixed run of the blocks with an equal share of the substeps' work. Moving a block to another
    /// core takes longer than a substep on it, so there is no stealing within a run.
    void divide_blocks() {
        const auto work_of = [](Item item) {
            int layers = 0;
            for (int z = 0; z < 4; ++z) layers += int(uint16_t(item.block().filled_nodes >> 16 * z) != 0);
            return layers * (item.block_record().walls.fields() != nullptr ? 5 : 4);
        };
        const int runs = context_.threads.count();
        run_starts_.assign(runs + 1, {int(blocks_.size()), int(filled_blocks_.size())});
        run_starts_[0] = {0, 0};
        if (runs == 1) return;
        Vector<int> works(blocks_.size());
        std::ranges::transform(blocks_, works.begin(), work_of);
        const int64_t total = std::reduce(works.begin(), works.end(), int64_t(0));
        int64_t done = 0;
        for (int block = 0, filled = 0, run = 1; block < int(blocks_.size()); ++block) {
            for (; run < runs && done * runs >= total * run; ++run) run_starts_[run] = {block, filled};
            done += works[block];
            filled += int(works[block] > 0);
        }
    }

    void prepare_substeps(SubstepRange substeps) {
        list_items(false);
        divide_blocks();
        for (Member& member : members_) {
            const BodyParams& body = member.params;
            member.grid.is_scattered = false;
            member.level.emplace(context_.plan, context_.level, member.body, substeps);
            member.transfer = {&body,
                               substeps.count,
                               body.dt / member.grid.scatter_dt,
                               shaping_at(context_.states[member.body].shaping, body.velocity, float(substeps.first)),
                               &context_.goo_commands[member.body].direction,
                               context_.mold_values.data(),
                               reinterpret_cast<const float*>(context_.posed_balls.data())};
            member.slow_moments = mat4(0);
        }
        for_each(blocks_, [&](Item item) {
            const uint turn =
                hash_of(ivec4(item.block_origin() >> 2, 0)) + uint(context_.states[item.member->body].character.steps);
            BlockWalls& walls = item.block_record().walls;
            walls.sample(*item.member->level, item.block_key(), item.block(), item.grid().tiles_over(item.index),
                         substeps.first == 0 && turn % kResamplingSteps == 0);
            walls.constrain(*item.member->level, item.block_key(), item.block());
            if (walls.samples() == nullptr) item.block_record().still_seconds = 0;
        });
        lap("walls");
        for_runs(blocks_, [&](Item item) { kernels_.blur(item.block(), item.member->transfer, item.block_origin()); });
        for_runs(blocks_, [&](Item item) { kernels_.find_normals(item.block()); });
        for_runs(filled_blocks_, [&](Item item) {
            item.block_record().sums =
                kernels_.find_slow_terms(item.block(), item.member->transfer, item.block_origin());
        });
        for (const Item item : filled_blocks_) item.member->slow_moments += item.block_record().sums;
        for (Member& member : members_) member.rigid = external_acceleration(member.slow_moments, member.params);
        lap("slow terms");
        if (members_.size() == 1) return;
        context_.threads.for_each(int(members_.size()), [&](int i) {
            find_contacts(context_.plan, context_.grids, members_[i].body, members_[i].contacts);
        });
        lap("contact");
    }

    void take_substeps(int count) {
        for_runs(blocks_, [&](Item item) {
            kernels_.start_substeps(item.block(), item.member->transfer, item.block_origin(), item.member->rigid);
        });
        for (int substep = 0; substep < count; ++substep) {
            if (substep > 0) {
                for_runs(filled_blocks_,
                         [&](Item item) { kernels_.update_cells(item.block(), item.member->params.material); });
            }
            for_runs(filled_blocks_, [&](Item item) {
                kernels_.update_nodes(item.block(), item.block_record().walls.fields(), substep);
            });
            if (members_.size() == 1) continue;
            lap("substeps");
            for (const Member& member : members_)
                resolve_contacts(context_.plan, context_.grids, member.body, member.contacts);
            lap("contact");
        }
        lap("substeps");
    }

    void finish_substeps(bool measures_ground) {
        for_runs(filled_blocks_, [&](Item item) {
            BlockRecord& record = item.block_record();
            record.sums = kernels_.finish_substeps(item.block(), item.member->transfer);
            const float seconds = item.member->level->end - item.member->level->start;
            const bool is_still = is_within(item.block(), item.member->params.still_speed * seconds);
            record.still_seconds = is_still ? min(record.still_seconds + seconds, kSecondsToSleep) : 0;
            record.ground_sums = mat4(0);
            record.walls.add_loads(*item.member->level, item.block_key(), item.block(), item.member->transfer.substeps,
                                   record.loads, measures_ground ? &record.ground_sums : nullptr);
        });
        for (auto item = filled_blocks_.begin(); item != filled_blocks_.end();) {
            Member& member = *item->member;
            mat4 drift(0);
            for (; item != filled_blocks_.end() && item->member == &member; ++item) {
                drift += item->block_record().sums;
                member.ground_sums += item->block_record().ground_sums;
                commit(item->block_record().loads);
            }
            member.rigid = spurious_spin(member.slow_moments, drift);
        }
        lap("loads");
    }

    void gather() {
        for_each(bins_, [&](Item item) { gather_bin(item); });
        for (const Item item : bins_) commit(item.bin_record().loads);
        lap("gather");
    }

    void gather_bin(Item item) {
        Grid& grid = item.grid();
        Bin& bin = item.bin();
        LevelView& level = *item.member->level;
        const Block& block = grid.blocks[item.bin_record().block];
        const auto record_at = [&](int corner) -> const BlockRecord& {
            return grid.block_records[block.neighbours[link_to(tile_corner(corner))] - grid.blocks.data()];
        };
        float travel = 0, still_seconds = kSecondsToSleep;
        for (int corner = 0; corner < 8; ++corner) {
            if (block.neighbours[link_to(tile_corner(corner))]->filled_nodes == 0) continue;
            travel = max(travel, record_at(corner).sums[3].w);
            still_seconds = min(still_seconds, record_at(corner).still_seconds);
        }
        constexpr float kBinRadius = 3.5f;
        if (still_seconds == kSecondsToSleep && !level.may_be_hit(bin.key, vec3(kBinLow + 2), kBinRadius)) return;
        bin.record().current_anchor.reset();
        // Overfull goo also takes a random walk; see advected().
        travel += std::sqrt(level.body.material.packing_rate * float(item.member->transfer.substeps));
        const SeparatingPlanes planes(level, bin.key, travel);
        context_.particle_kernels.gather(item.bin_particles(), {block, item.member->transfer.substeps,
                                                                item.member->rigid, planes.all(), bin.unsettled});
        for (const UnsettledParticle& each : bin.unsettled) {
            Particle& particle = grid.particles[each.index];
            if (each.may_collide) {
                const ivec3 node = clamp(nearest_node(each.start), 2, 5);
                const WallSamples* samples = record_at(corner_of(node)).walls.samples();
                const float clearance =
                    samples != nullptr ? clearance_of(samples->walls[index_in_block(node)].w) : kWallReach;
                if (!level.contact.is_path_clear(particle.position - each.start, clearance, level.body,
                                                 level.end - level.start))
                    follow(particle, swept_path(particle, each.start, level, 0), level, bin.record().loads);
            }
            particle = rebinned(particle);
        }
        grid.bins.hand_over_leavers(bin, grid.particles, bin_locks_);
    }

    void move_free_particles() {
        for (Member& member : members_) {
            const std::span<FreeParticle> free = member.grid.bins.free_particles();
            if (free.empty()) continue;
            LevelView level(context_.plan, context_.level, member.body, {0, member.params.substeps});
            Vector<WatchLoads> loads(divide_up(int(free.size()), kChunkSize));
            context_.threads.for_each(int(loads.size()), [&](int chunk) {
                for (size_t i = size_t(chunk) * kChunkSize; i < min(free.size(), size_t(chunk + 1) * kChunkSize); ++i) {
                    move_free_particle(member.grid.particles[free[i].index], free[i].support, level,
                                       context_.states[member.body].shaping, loads[chunk]);
                }
            });
            for (WatchLoads& each : loads) commit(each);
        }
        lap("spray");
    }

    void measure(Member& member) {
        MotionSums total = scalar::empty_motion_sums();
        for (const Bin& bin : member.grid.bins.all()) total = combined(total, bin.record().motion_sums);
        MotionSums free = scalar::empty_motion_sums();
        for (const FreeParticle& each : member.grid.bins.free_particles())
            free = combined(free, motion_sums_of(member.grid.particles[each.index], member.params.anchor));
        observe(member.grid, member.params, context_.goo_commands[member.body].direction, combined(total, free),
                member.ground_sums, context_.states[member.body]);
    }

    void commit(WatchLoads& loads) const {
        for (const auto& [watch, sums] : loads) context_.loads[watch] += sums;
        loads.clear();
    }

    void for_each(const Vector<Item>& items, const auto& work) const {
        context_.threads.for_each(int(items.size()), [&](int i) { work(items[i]); });
    }
    /// `items` is `blocks_` or `filled_blocks_`. See divide_blocks().
    void for_runs(const Vector<Item>& items, const auto& work) const {
        const int list = int(&items == &filled_blocks_);
        context_.threads.for_each(int(run_starts_.size()) - 1, [&](int run) {
            for (int i = run_starts_[run][list]; i < run_starts_[run + 1][list]; ++i) work(items[i]);
        });
    }
    void lap(const char* pass) { profile_.add(pass, stopwatch_.lap()); }

    const StepContext& context_;
    const GridKernels& kernels_;
    Profile& profile_;
    Stopwatch stopwatch_;
    Vector<Member> members_;
    Vector<Item> bins_, blocks_, filled_blocks_;
    Vector<ivec2> run_starts_; ///< in `blocks_` and in `filled_blocks_`
    BinLocks bin_locks_;
};

} // namespace

void step_island(const StepContext& context, std::span<const int> bodies, Profile& profile) {
    IslandStepper(context, bodies, profile).take_step();
}

void update_grids(const StepContext& context, std::span<const int> bodies) {
    Profile unused;
    IslandStepper(context, bodies, unused).update_grids();
}

} // namespace ooze::cpu
