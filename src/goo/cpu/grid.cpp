// GPU twins: claim.comp, link.comp and place.comp.
#include "goo/cpu/grid.h"

#include <hwy/cache_control.h>

#include <memory>
#include <numeric>

namespace ooze::cpu {
namespace {

// A bin is sorted by its stencils' first x. Rows of neighbours are then the same or apart, never overlapping, which
// lets a scatter's loads be served from the stores just before them.
constexpr int kColumns = 4;
constexpr int kLookAhead = 16; // particles
constexpr size_t kCacheLineFloats = 16;

/// Grows in small steps, and gives back what a splash took, since memory is budgeted by the particle.
template <class T>
void resize_discarding(Vector<T>& items, size_t size) {
    if (size > items.capacity() || size < items.capacity() / 2) {
        items = Vector<T>();
        items.reserve(size + size / 8);
    }
    items.resize(size);
}

template <class... T>
size_t bytes_of(const Vector<T>&... vectors) {
    return (... + (vectors.capacity() * sizeof(T)));
}

} // namespace

void Grid::bin(std::span<const Member> members, std::span<const BodyParams> bodies, int simd_lanes, Threads& threads) {
    lanes = simd_lanes;
    dt = bodies[members[0].body].dt;
    sort(members);
    for (size_t bin = 0; bin < bins.size(); ++bin) {
        for (int corner = 1; corner < 8; ++corner) table.find_or_add(table.keys[bin] + ivec4(tile_corner(corner), 0));
    }
    resize_discarding(tiles, bins.size());
    resize_discarding(blocks, table.size());
    resize_discarding(velocities, table.size());
    resize_discarding(scratch, table.size());
    threads.for_each(table.size(), [&](int block) { link(block, bodies); });
    threads.for_each(int(bins.size()), [&](int bin) { find_witnesses(bin); });
    touching.clear();
    for (int block = 0; block < table.size(); ++block) {
        if (blocks[block].links[kPartnerLink] != block) touching.push_back(block);
    }
}

void Grid::sort(std::span<const Member> members) {
    size_t total = 0;
    for (const Member& member : members) total += member.particles.size();
    resize_discarding(places_, total);
    resize_discarding(order, total);
    table.clear();
    bins.clear();

    Vector<int> starts; // of each column of each bin
    auto place = places_.begin();
    for (const Member& member : members) {
        ivec4 key(0, 0, 0, -1);
        int bin = 0;
        for (const Particle& particle : member.particles) {
            if (particle.bin != key) bin = table.find_or_add(key = particle.bin);
            if (bin == int(bins.size())) {
                bins.push_back({0, 0, 0, member.particles.data()});
                starts.resize(bins.size() * kColumns);
            }
            *place = bin * kColumns + clamp(int(particle.position.x - kBinLow), 0, kColumns - 1);
            ++starts[*place++];
        }
    }
    starts.push_back(0);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    int batch_count = 0;
    for (size_t i = 0; i < bins.size(); ++i) {
        bins[i].first = starts[i * kColumns];
        bins[i].count = starts[(i + 1) * kColumns] - bins[i].first;
        bins[i].first_batch = batch_count;
        batch_count += divide_up(bins[i].count, lanes);
    }
    resize_discarding(batches, size_t(batch_count) * kFields * lanes + kCacheLineFloats);

    place = places_.begin();
    for (const Member& member : members) {
        for (int i = 0; i < int(member.particles.size()); ++i) order[starts[*place++]++] = i;
    }
}

void Grid::link(int block, std::span<const BodyParams> bodies) {
    for (int i = 0; i < kPartnerLink; ++i)
        blocks[block].links[i] = table.find(table.keys[block] + ivec4(step_of_link(i), 0));
    blocks[block].links[kPartnerLink] =
        table.partner_of(block, [&](int other) { return share_nodes(bodies[table.keys[block].w], bodies[other]); });
    blocks[block].witnesses.fill(kNoWitness);
}

void Grid::find_witnesses(int bin) {
    // Only this bin's particles have nodes 2 to 5 of its tile as their nearest, so no other thread writes to these.
    for (int i = 0; i < bins[bin].count; ++i) {
        hwy::Prefetch(&bins[bin].particles[order[bins[bin].first + min(i + kLookAhead, bins[bin].count - 1)]]);
        const vec3 position = bins[bin].particles[order[bins[bin].first + i]].position;
        const ivec3 node = clamp(ivec3(position + 0.5f), 2, 5);
        uint& witness = blocks[tile_block(bin, corner_of(node))].witnesses[index_in_block(node)];
        witness = min(witness, pack_witness(position - vec3(node)));
    }
}

float* Grid::batches_of(int bin) {
    void* start = batches.data();
    size_t space = batches.size() * sizeof(float);
    std::align(kCacheLineFloats * sizeof(float), sizeof(float), start, space);
    return static_cast<float*>(start) + size_t(bins[bin].first_batch) * kFields * lanes;
}

size_t Grid::memory() const {
    return bytes_of(table.table, table.keys, bins, tiles, order, batches, blocks, velocities, scratch, touching,
                    places_);
}

void Fill::append(const Grid& grid) {
    for (int block = 0; block < grid.table.size(); ++block) {
        blocks.find_or_add(grid.table.keys[block]);
        for (int i = 0; i < kBlockNodes; ++i) {
            const float fill = grid.velocities[block].nodes[i].w / kParticlesPerCell;
            nodes.push_back(packHalf2x16(vec2(fill, solid_of(grid.blocks[block].walls[i]))));
            flows.push_back(pack_flow(fill > 0 ? vec3(grid.velocities[block].nodes[i]) / grid.dt : vec3(0)));
        }
    }
}

} // namespace ooze::cpu
