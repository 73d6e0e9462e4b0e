// The list of a layer's tiles that have something to shade. Include it after patches.glsl.
// Slow ones come first, or the pass would end by waiting for the last of them. Quick ones are listed from the far end.

layout(std430, binding = kTilesSlot) restrict TILES_ACCESS buffer Tiles {
    ivec2 listed[2]; // slow and quick; layers take turns, and each clears the next one's
    ivec2 tiles[];   // a patch, and a tile's first pixel
};

// False past the list's end.
bool choose_listed_pixel(int number, out ivec2 pixel) {
    ivec2 count = listed[draw.turn];
    if (number >= count.x + count.y) return false;
    ivec2 tile = tiles[number < count.x ? number : draw.tiles - 1 - (number - count.x)];
    area = patches[tile.x];
    pixel = ivec2(tile.y & 0xffff, tile.y >> 16) + ivec2(gl_LocalInvocationID.xy);
    return true;
}
