#pragma once

#include <algorithm>
#include <span>

#include "core/containers.h"
#include "core/math.h"

namespace ooze {

/// The bricks of a sparse lattice, numbered in the order of their adding. Adding a brick may move the others.
template <class Brick>
class BrickMap {
public:
    /// Returns -1 if there is no such brick.
    int number_of(ivec3 key) const { return slots_[slot_of(key)].w; }
    const Brick* find(ivec3 key) const {
        const int number = number_of(key);
        return number < 0 ? nullptr : &bricks_[number];
    }
    /// A new brick is value-initialised.
    Brick& find_or_add(ivec3 key) {
        const int number = number_of(key);
        return number < 0 ? add(key) : bricks_[number];
    }

    int size() const { return int(keys_.size()); }
    ivec3 key(int number) const { return keys_[number]; }
    Brick& operator[](int number) { return bricks_[number]; }
    const Brick& operator[](int number) const { return bricks_[number]; }

    /// Keeps the memory.
    void clear() {
        std::ranges::fill(slots_, kEmpty);
        keys_.clear();
        bricks_.clear();
    }

private:
    static constexpr ivec4 kEmpty{0, 0, 0, -1};

    /// The 8^3 keys around zero, like any other such cube, never collide with each other.
    size_t slot_of(ivec3 key) const {
        constexpr uint kProbeStride = 293;
        const uint x = uint(key.x) + 4, y = uint(key.y) + 4, z = uint(key.z) + 4;
        const uint cube = ((x >> 3) * 0x9e3779b1u + (y >> 3) * 0x7feb352du + (z >> 3) * 0x3c6ef372u) >> 10;
        for (uint slot = cube + (x & 7) + 8 * (y & 7) + 64 * (z & 7);; slot += kProbeStride) {
            const ivec4& entry = slots_[slot & mask_];
            if (((entry.x ^ key.x) | (entry.y ^ key.y) | (entry.z ^ key.z)) == 0 || entry.w < 0) return slot & mask_;
        }
    }

    Brick& add(ivec3 key) {
        if (4 * keys_.size() > slots_.size()) {
            slots_.assign(2 * slots_.size(), kEmpty);
            mask_ = uint(slots_.size()) - 1;
            for (int number = 0; number < size(); ++number) slots_[slot_of(keys_[number])] = {keys_[number], number};
        }
        keys_.reserve(slots_.size() / 2);
        Brick& brick = bricks_.emplace_back();
        slots_[slot_of(key)] = {key, size()};
        keys_.push_back(key);
        return brick;
    }

    uint mask_ = 511;
    Vector<ivec4> slots_ = Vector<ivec4>(mask_ + 1, kEmpty); ///< a key, and its brick's number
    Vector<ivec3> keys_;
    Vector<Brick> bricks_;
};

/// The index of a node in a cube of nodes, x fastest, and the reverse.
inline int index_in_cube(ivec3 node, int side) { return (node.z * side + node.y) * side + node.x; }
inline ivec3 node_in_cube(int index, int side) { return {index % side, index / side % side, index / (side * side)}; }

} // namespace ooze
