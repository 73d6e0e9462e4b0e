// Looks blocks up in an open-addressed table that is never full. Compiles as GLSL and as C++.
// Reads the arrays `table` (a block's index + 1, or 0) and `keys`.

// The key's slot, or the empty one that it would take.
SHARED uint find_slot(ivec4 key, uint mask) {
    uint slot = hash_of(key) & mask;
    while (table[slot] != 0 && keys[table[slot] - 1] != key) slot = (slot + 1u) & mask;
    return slot;
}

// -1 if there is none.
SHARED int find_block(ivec4 key, uint mask) { return table[find_slot(key, mask)] - 1; }
