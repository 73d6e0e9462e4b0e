// Each bin scatters into a tile of its own, and each block adds up the tiles over it in a fixed order. So there are no
// atomics, and the result does not depend on the threads. A run ends just before any particle could leave its tile.
#include "goo/cpu/island.h"

#include <algorithm>
#include <bit>

namespace ooze::cpu {
namespace {

class Stepper {
public:
    Stepper(const IslandStep& step, Grid& grid, Profile& profile)
        : step_(step),
          level_{{step.plan.colliders.data(), step.level.bvh().nodes.data(), step.level.bvh().triangles.data()}},
          grid_(grid),
          profile_(profile) {
        const BodyParams& first = step.plan.bodies[step.members[0].body];
        substeps_ = longest_run_ = refresh_interval_ = first.substeps;
        dt_ = first.dt;
        for (const Member& member : step.members) {
            const BodyParams& body = step.plan.bodies[member.body];
            longest_run_ = min(longest_run_, divide_up(substeps_, body.runs));
            refresh_interval_ = min(refresh_interval_, body.refresh_interval);
            mixes_cell_sizes_ = mixes_cell_sizes_ || body.cell_size != first.cell_size;
        }
    }

    void take_step() {
        while (done_ < substeps_) take_run();
    }

    void survey() {
        open(0, 1);
        for_blocks([&](int block) { sum_tiles(block); });
    }

private:
    void open(int start, int end) {
        grid_.bin(step_.members, step_.plan.bodies, step_.kernels.lanes, step_.threads);
        measures_.resize(grid_.blocks.size());
        lap("bin");
        for_blocks([&](int block) {
            sample_level(grid_, block, level_, body_of(block), seconds(start), seconds(end - start));
        });
        lap("walls");
        for_bins([&](int bin) { step_.kernels.open(work_for(bin, grid_.velocities)); });
        lap("open");
    }

    void take_run() {
        const int start = done_, end = min(substeps_, start + longest_run_);
        open(start, end);
        float room = kBinLow - kTileLow;
        while (true) {
            const float speed = update_nodes(done_ == start);
            if (++done_ == end || speed + 1e-3f >= room) break;
            for_bins([&](int bin) { measures_[bin] = step_.kernels.advance(work_for(bin, grid_.velocities)); });
            room = *std::min_element(measures_.begin(), measures_.begin() + int(grid_.bins.size()));
            lap("advance");
        }
        stops_.resize(grid_.bins.size());
        for_bins([&](int bin) { close(bin, start); });
        for (auto& of_bin : stops_) {
            for (const auto& [sum, push] : of_bin) *sum += push;
            of_bin.clear();
        }
        for (int block = 0; block < grid_.table.size(); ++block)
            add_loads(block, float(done_ - start) / float(substeps_));
        lap("close");
    }

    /// `share` is the run's, of the step. GPU twin: loads.comp.
    void add_loads(int index, float share) {
        const Block& block = grid_.blocks[index];
        const BodyParams& body = body_of(index);
        const auto watches = std::span(step_.plan.watches).first(body.end_watch);
        for (uint64_t held = block.held; held != 0; held &= held - 1) {
            const int node = std::countr_zero(held);
            const vec3 arm = lever_arm(first_cell(grid_.table.keys[index]), node_in_block(node), body.anchor);
            const float fill = share * grid_.velocities[index].nodes[node].w / kParticlesPerCell;
            for (int wall = 0; wall < 2 && block.walls[node][wall] != 0; ++wall) {
                const auto watch = std::ranges::find(watches.subspan(body.first_watch),
                                                     collider_of(block.walls[node], wall), &WatchedCollider::collider);
                if (watch == watches.end()) continue;
                step_.loads[watch - watches.begin()] +=
                    load_of(block.pushes[node][wall], fill, arm, unpack_direction(block.walls[node][wall]));
            }
        }
    }

    /// Returns the greatest speed of any node, which no particle can exceed.
    float update_nodes(bool is_first_of_run) {
        for_blocks([&](int block) {
            sum_tiles(block);
            if (!mixes_cell_sizes_ && is_alone(block)) hold_at_walls(block);
        });
        lap("nodes");
        // Contact needs the slopes of this run's grid.
        if (done_ >= next_refresh_ || (is_first_of_run && (mixes_cell_sizes_ || !grid_.touching.empty())))
            refresh_slow_terms();
        if (mixes_cell_sizes_) {
            meet_unlike(grid_, step_.members, step_.plan.bodies, step_.threads);
            for_blocks([&](int block) {
                for (const vec4& node : grid_.velocities[block].nodes)
                    measures_[block] = max(measures_[block], max_of(abs(vec3(node))));
                if (is_alone(block)) hold_at_walls(block);
            });
            lap("contact");
        }
        if (!grid_.touching.empty()) {
            const int count = int(grid_.touching.size());
            step_.threads.for_each(count, [&](int i) { meet_partners(grid_.touching[i]); });
            step_.threads.for_each(count, [&](int i) {
                grid_.velocities[grid_.touching[i]] = grid_.scratch[grid_.touching[i]];
                hold_at_walls(grid_.touching[i]);
            });
            lap("contact");
        }
        return std::ranges::max(measures_);
    }

    void sum_tiles(int block) {
        std::array<const Tile*, 8> tiles{};
        for (int corner = 0; corner < 8; ++corner) {
            const int bin = grid_.blocks[block].links[link_to(-tile_corner(corner))];
            if (bin >= 0 && bin < int(grid_.bins.size())) tiles[corner] = &grid_.tiles[bin];
        }
        measures_[block] = step_.kernels.sum_tiles(tiles, body_of(block).gravity, grid_.velocities[block]);
    }

    void hold_at_walls(int block) {
        for (uint64_t held = grid_.blocks[block].held; held != 0; held &= held - 1) {
            const int index = std::countr_zero(held);
            vec4& node = grid_.velocities[block].nodes[index];
            if (node.w <= 0) continue;
            const uvec4 walls = grid_.blocks[block].walls[index];
            vec3 velocity = node;
            for (int wall = 0; wall < 2 && walls[wall] != 0; ++wall) {
                const vec3 free = velocity;
                velocity = level_.apply_wall_condition(free, node.w / kParticlesPerCell, walls, wall,
                                                       grid_.blocks[block].grips[index][wall],
                                                       body_of(block).material.packing_rate);
                grid_.blocks[block].pushes[index][wall] += (velocity - free) * node.w;
            }
            velocity = clamp(velocity, -kMaxNodeSpeed, kMaxNodeSpeed);
            node = vec4(velocity, node.w);
            measures_[block] = max(measures_[block], max_of(abs(velocity)));
        }
    }

    void meet_partners(int block) {
        const auto partner = [&](int of) { return grid_.blocks[of].links[kPartnerLink]; };
        for (int index = 0; index < kBlockNodes; ++index) {
            const vec4 own = grid_.scratch[block].nodes[index] = grid_.velocities[block].nodes[index];
            if (own.w <= 0) continue;
            vec3 impulse(0);
            float total = own.w * body_of(block).density;
            for (int other = partner(block); other != block; other = partner(other)) {
                if (!may_meet(body_of(block), body_of(other))) continue;
                const vec4 node = grid_.velocities[other].nodes[index];
                const float mass = node.w * body_of(other).density;
                impulse += mass * level_.contact_change(own, grid_.blocks[block].slopes[index], node,
                                                        grid_.blocks[other].slopes[index]);
                total += mass;
            }
            const vec3 velocity = clamp(vec3(own) + impulse / total, -kMaxNodeSpeed, kMaxNodeSpeed);
            grid_.scratch[block].nodes[index] = vec4(velocity, own.w);
            measures_[block] = max(measures_[block], max_of(abs(velocity)));
        }
    }

    void refresh_slow_terms() {
        const int next = min(done_ + refresh_interval_, substeps_);
        for_blocks([&](int block) {
            const int body = grid_.table.keys[block].w;
            const ShapingField shaping =
                MoldQuery{}.shaping_at(step_.states[body].shaping, body_of(block).velocity, float(done_));
            const MoldQuery mold = {&step_.goo_commands[body].direction, step_.mold_values.data()};
            find_slow_terms(grid_, block, {body_of(block), shaping, mold, next - done_}, step_.kernels);
        });
        lap("slow field");
        OrderedMap<int, mat4> moments;
        for (int block = 0; block < grid_.table.size(); ++block) {
            moments.try_emplace(grid_.table.keys[block].w, 0.0f).first->second += grid_.blocks[block].moments;
        }

        const auto covered = float(next - std::exchange(next_refresh_, next));
        for_bins([&](int bin) {
            const BodyParams& body = body_of(bin);
            RigidAcceleration balance =
                rigid_acceleration_of(moments.at(grid_.table.keys[bin].w), stencil_spread(body), body.turning);
            balance.linear +=
                cross(balance.angular, lever_arm(first_cell(grid_.table.keys[bin]), vec3(0), body.anchor));
            step_.kernels.take_slow_terms(work_for(bin, grid_.scratch), balance, body.material.packing_rate * covered);
        });
        lap("slow gather");
    }

    void close(int bin, int start) {
        const BinWork work = work_for(bin, grid_.velocities);
        step_.kernels.close(work);
        const BodyParams& body = body_of(bin);
        const int lanes = grid_.lanes;
        bool near_wall = false;
        for (int corner = 0; corner < 8; ++corner) near_wall |= grid_.blocks[grid_.tile_block(bin, corner)].held != 0;
        for (int i = 0; i < work.count; ++i) {
            const float* x = work.batches + size_t(i & -lanes) * kFields + (i & (lanes - 1));
            const vec3 to(x[0], x[lanes], x[2 * size_t(lanes)]);
            Particle& p = work.particles[work.members[i]];
            const float clearance = clearance_of(grid_.walls_at(bin, ivec3(p.position + 0.5f)));
            p.ground_normal = 0;
            if (near_wall && done_ == substeps_)
                p = level_.with_ground(p, grid_.walls_at(bin, level_.node_underfoot(to, body)), body, seconds(done_));
            // Most are clear, and are spared the copying of a whole particle.
            if (level_.is_path_clear(to - p.position, clearance, body, seconds(done_) - seconds(start))) {
                const ivec3 crossed = level_.bins_crossed(to);
                p.position = to - vec3(4 * crossed);
                p.bin += ivec4(crossed, 0);
                continue;
            }
            const vec3 velocity = velocity_of(p);
            p = level_.finish_run(p, to, clearance, body, seconds(start), seconds(done_));
            if (velocity_of(p) != velocity) note_stop(bin, to, (velocity_of(p) - velocity) * dt_);
        }
    }

    void note_stop(int bin, vec3 position, vec3 push) {
        vec3* sum = nullptr;
        float best = 0;
        for (int i = 0; i < 16; ++i) {
            const ivec3 node = level_.node_around(position, i / 2);
            const float faced = level_.facing(grid_.walls_at(bin, node), i % 2, push);
            if (faced > best) {
                best = faced;
                sum = &grid_.blocks[grid_.tile_block(bin, corner_of(node))].pushes[index_in_block(node)][i % 2];
            }
        }
        if (sum != nullptr) stops_[bin].emplace_back(sum, push);
    }

    BinWork work_for(int bin, const Vector<BlockNodes>& field) {
        const Bin& sorted = grid_.bins[bin];
        BinWork work = {&body_of(bin),    sorted.particles,      &grid_.order[sorted.first],
                        sorted.count,     grid_.batches_of(bin), {},
                        &grid_.tiles[bin]};
        for (int corner = 0; corner < 8; ++corner) work.blocks[corner] = &field[grid_.tile_block(bin, corner)];
        return work;
    }

    template <class Body>
    void for_bins(const Body& body) {
        step_.threads.for_each(int(grid_.bins.size()), body);
    }
    template <class Body>
    void for_blocks(const Body& body) {
        step_.threads.for_each(grid_.table.size(), body);
    }
    const BodyParams& body_of(int block) const { return step_.plan.bodies[grid_.table.keys[block].w]; }
    bool is_alone(int block) const { return grid_.blocks[block].links[kPartnerLink] == block; }
    float seconds(int substeps) const { return float(substeps) * dt_; }
    void lap(const char* pass) { profile_.add(pass, stopwatch_.lap()); }

    const IslandStep& step_;
    Contacts level_;
    Grid& grid_;
    Profile& profile_;
    Stopwatch stopwatch_;
    int substeps_, longest_run_, refresh_interval_;
    float dt_;
    bool mixes_cell_sizes_ = false;
    int done_ = 0, next_refresh_ = 0;
    Vector<float> measures_;                       ///< a result from each block or bin
    Vector<Vector<std::pair<vec3*, vec3>>> stops_; ///< each bin's additions to the pushes, made in turn
};

} // namespace

void step_island(const IslandStep& step, Grid& grid, Profile& profile) { Stepper(step, grid, profile).take_step(); }

void survey_island(const IslandStep& step, Grid& grid) {
    Profile unused;
    Stepper(step, grid, unused).survey();
}

} // namespace ooze::cpu
