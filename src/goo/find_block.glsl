// Looks blocks up in an open-addressed table that is never full. Compiles as GLSL and as C++.
// Reads the arrays `table` (a block's index + 1, or 0) and `keys`.

// The slot that holds `key`, or the empty slot where `key` would be inserted.
SHARED uint find_slot(ivec4 key, uint mask) {
    uint slot = hash_of(key) & mask;
    while (table[slot] != 0 && keys[table[slot] - 1] != key) slot = (slot + 1u) & mask;
    return slot;
}

// The block's index, or -1 if there is no such block.
SHARED int find_block(ivec4 key, uint mask) { return table[find_slot(key, mask)] - 1; }
