#pragma once

#include <algorithm>

#include "core/containers.h"
#include "goo/body.h"

namespace ooze::cpu {

/// Numbers blocks in the order in which they are first asked for. Laid out as on the GPU, so it can be drawn from.
struct BlockTable {
    Vector<int> table = Vector<int>(64);
    Vector<ivec4> keys;

#include "goo/find_block.glsl"

    uint mask() const { return uint(table.size()) - 1; }
    int size() const { return int(keys.size()); }
    int find(ivec4 key) { return find_block(key, mask()); }

    int find_or_add(ivec4 key) {
        const int found = find(key);
        if (found >= 0) return found;
        keys.push_back(key);
        if (keys.size() * 3 > table.size()) {
            table.assign(table.size() * 2, 0);
            for (int block = 0; block < size() - 1; ++block) enter(block);
        }
        enter(size() - 1);
        return size() - 1;
    }

    /// The ring of goo_types.glsl, among the bodies that `shares_nodes`.
    template <class Test>
    int partner_of(int block, const Test& shares_nodes) const {
        const auto turn = [&](int other) { return uint(keys[other].w - keys[block].w - 1); };
        int partner = block;
        for (uint slot = hash_of(keys[block]) & mask(); table[slot] != 0; slot = (slot + 1) & mask()) {
            const int other = table[slot] - 1;
            if (ivec3(keys[other]) == ivec3(keys[block]) && turn(other) < turn(partner) && shares_nodes(keys[other].w))
                partner = other;
        }
        return partner;
    }

    void clear() {
        std::ranges::fill(table, 0);
        keys.clear();
    }

private:
    void enter(int block) { table[find_slot(keys[block], mask())] = block + 1; }
};

} // namespace ooze::cpu
