// The list of a layer's tiles that have something to shade. Include after patches.glsl. Slow tiles come first, or the
// pass would end by waiting for the last of them. Quick tiles are listed from the far end.

layout(std430) restrict TILES_ACCESS buffer Tiles {
    ivec2 listed[2]; // counts of slow and quick tiles; layers alternate, and each clears the other entry
    ivec2 tiles[];   // the patch, and the tile's first pixel in 16 bits per axis
};

// Finds this invocation's pixel in the listed tile `number`. Returns false past the list's end.
bool choose_listed_pixel(int number, out ivec2 pixel) {
    ivec2 count = listed[draw.parity];
    if (number >= count.x + count.y) return false;
    ivec2 tile = tiles[number < count.x ? number : draw.tiles - 1 - (number - count.x)];
    area = patches[tile.x];
    pixel = ivec2(tile.y & 0xffff, tile.y >> 16) + ivec2(gl_LocalInvocationID.xy);
    return true;
}
