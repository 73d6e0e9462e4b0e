// GPU twin: keep_fill.comp.
#include "goo/cpu/uploaded_fill.h"

namespace ooze::cpu {
namespace {

/// The start of a Particle, with the dye in place of the volume.
struct Point {
    vec3 position;
    uint dye;
    ivec4 bin;
};

} // namespace

FillView UploadedFill::upload(std::span<const Grid> grids, std::span<const BodyState> states, const StepPlan& plan,
                              const Level& level) {
    BlockTable blocks;
    Vector<uint> nodes;
    Vector<uvec2> flows;
    Vector<Point> points;
    Vector<int> first_points;
    for (int body = 0; body < int(grids.size()); ++body) {
        first_points.push_back(int(points.size()));
        const Grid& grid = grids[body];
        LevelView level_view(plan, level, body, {0, 1});
        for (int index = 0; index < grid.table.size(); ++index) {
            const Block& block = grid.blocks[index];
            blocks.find_or_add(ivec4(ivec3(grid.table.keys[index]), body));
            // A copy is brought up to date, since drawing must change no later step.
            BlockWalls walls;
            if (const WallSamples* kept = grid.block_records[index].walls.samples()) walls.restore(*kept);
            walls.sample(level_view, grid.table.keys[index], block, grid.tiles_over(index), false);
            for (int node = 0; node < kBlockNodes; ++node) {
                const float solid = walls.samples() != nullptr ? solid_of(walls.samples()->walls[node].w) : 0;
                nodes.push_back(packHalf2x16(vec2(block.fields[kMass][node] / kParticlesPerCell, solid)));
                flows.push_back(pack_flow(block.vector_at(kVelocity, node) / grid.scatter_dt));
            }
        }
        for (const Particle& particle : grid.particles)
            points.push_back({particle.position, particle.dye, particle.bin});
    }
    Vector<int> table = {blocks.size(), 0, 0, 0}; // GridCounts
    table.insert(table.end(), blocks.table.begin(), blocks.table.end());
    table_.assign(table);
    keys_.assign(blocks.keys);
    nodes_.assign(nodes);
    flows_.assign(flows);
    states_.assign(states);
    points_.assign(points);
    return {table_.id(),   keys_.id(), nodes_.id(),   flows_.id(),           states_.id(),           points_.id(),
            sizeof(Point), 0,          blocks.mask(), max(blocks.size(), 1), std::move(first_points)};
}

} // namespace ooze::cpu
