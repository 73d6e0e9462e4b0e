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
    // GLSL has no const functions.
    int find(ivec4 key) const { return const_cast<BlockTable*>(this)->find_block(key, mask()); }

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

    void clear() {
        std::ranges::fill(table, 0);
        keys.clear();
    }

private:
    void enter(int block) { table[find_slot(keys[block], mask())] = block + 1; }
};

} // namespace ooze::cpu
