// GPU twin: link.comp.
#include "goo/cpu/grid.h"

namespace ooze::cpu {
namespace {

/// Grows in small steps, and gives back what a splash took, since memory is budgeted by the particle.
template <class T>
void resize_discarding(Vector<T>& items, size_t size) {
    if (size > items.capacity() || size < items.capacity() / 2) {
        items = Vector<T>();
        items.reserve(size + size / 8);
    }
    items.resize(size);
}

struct StoredSamples {
    ivec4 key;
    std::array<uint, sizeof(WallSamples) / sizeof(uint)> words;
    float still_seconds;

    void serialize(auto& archive) {
        archive("key", key);
        archive("words", words);
        archive("still_seconds", still_seconds);
    }
};

} // namespace

void Grid::forget_bins() {
    bins.clear();
    is_scattered = false;
}

void Grid::forget_tiles() {
    for (Bin& bin : bins.all()) bin.record().current_anchor.reset();
    is_scattered = false;
}

void Grid::rebin(bool is_between_steps, Threads& threads) {
    if (bins.update(particles, is_between_steps)) rebuild_blocks(threads);
}

void Grid::rebuild_blocks(Threads& threads) {
    const BlockTable old_table = std::exchange(table, {});
    table.table.resize(old_table.table.size() > 16 * old_table.keys.size() ? table.table.size()
                                                                           : old_table.table.size());
    table.keys.reserve(old_table.keys.size() + 16);
    for (Bin& bin : bins.all()) {
        bin.record().block = table.find_or_add(bin.key);
        for (int corner = 1; corner < 8; ++corner) table.find_or_add(bin.key + ivec4(tile_corner(corner), 0));
    }
    resize_discarding(blocks, table.size() + 1);
    Block& zeros = blocks.back() = {};
    zeros.neighbours.fill(&zeros);

    Vector<BlockRecord> old_records = std::exchange(block_records, Vector<BlockRecord>(table.size()));
    threads.for_each(table.size(), [&](int block) {
        const ivec4 key = table.keys[block];
        if (const int old = old_table.find(key); old >= 0) block_records[block] = std::move(old_records[old]);
        for (int link = 0; link < kNeighbours; ++link) {
            const int other = table.find(key + ivec4(step_of_link(link), 0));
            blocks[block].neighbours[link] = other >= 0 ? &blocks[other] : &zeros;
        }
        for (int corner = 0; corner < 8; ++corner)
            block_records[block].bins[corner] = bins.find(key - ivec4(tile_corner(corner), 0));
    });
}

void Grid::set_level(uint64_t level_hash) {
    if (std::exchange(level_hash_, level_hash) == level_hash) return;
    for (BlockRecord& record : block_records) {
        record.walls = {};
        record.still_seconds = 0;
    }
    for (FreeParticle& each : bins.free_particles()) each.support = -1;
}

std::array<const Tile*, 8> Grid::tiles_over(int block) const {
    std::array<const Tile*, 8> tiles{};
    for (int corner = 0; corner < 8; ++corner) {
        if (const int bin = block_records[block].bins[corner]; bin >= 0) tiles[corner] = &bins.all()[bin].record().tile;
    }
    return tiles;
}

int Grid::find_node(ivec3 cell) const {
    const int block = table.find(ivec4(cell >> 2, 0));
    return block < 0 ? -1 : block * kBlockNodes + index_in_block(cell);
}

size_t Grid::memory() const {
    size_t bytes = bins.memory() + bytes_of(particles, table.table, table.keys, blocks, block_records);
    for (const BlockRecord& record : block_records) bytes += record.walls.memory();
    return bytes;
}

void Grid::serialize_cache(Archive& archive) {
    archive.cache("wall_samples", layout_hash<1, StoredSamples>(), [&] {
        Vector<StoredSamples> stored;
        for (int block = 0; block < table.size(); ++block) {
            const BlockRecord& record = block_records[block];
            if (const WallSamples* samples = record.walls.samples()) {
                stored.push_back(
                    {table.keys[block], std::bit_cast<decltype(StoredSamples::words)>(*samples), record.still_seconds});
            }
        }
        archive("level_hash", level_hash_);
        archive.streams("blocks", stored);
        if (!archive.is_loading()) return;
        // The next rebin() carries these over to the real blocks.
        for (const StoredSamples& each : stored) {
            const int block = table.find_or_add(each.key);
            block_records.resize(table.size());
            block_records[block].walls.restore(std::bit_cast<WallSamples>(each.words));
            block_records[block].still_seconds = each.still_seconds;
        }
    });
}

} // namespace ooze::cpu
