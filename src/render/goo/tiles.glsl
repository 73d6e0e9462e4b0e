// The list of a layer's tiles that have something to shade. Include after patches.glsl. Slow tiles come first, or the
// pass would end by waiting for the last of them. Quick tiles are listed from the far end.

layout(std430) restrict TILES_ACCESS buffer Tiles {
    ivec2 listed[2]; // counts of slow and quick tiles; layers alternate, and each clears the other entry
    ivec2 tiles[];   // the patch with the flags below, and the tile's first pixel in 16 bits per axis
};

const int kIsPlain = 1 << 29;  // every ray enters the marched surface, and meets no bubble
const int kIsShaded = 1 << 30; // by shade_coarse.comp
int tile_flags;

int place_in_list(int number) {
    int slow = listed[draw.parity].x;
    return number < slow ? number : draw.tiles - 1 - (number - slow);
}

// Chooses the listed tile `number` and its patch. Returns false past the list's end.
bool choose_listed_tile(int number, out ivec2 first_pixel) {
    if (number >= listed[draw.parity].x + listed[draw.parity].y) return false;
    ivec2 tile = tiles[place_in_list(number)];
    tile_flags = tile.x;
    area = patches[patch_number = tile.x & (kIsPlain - 1)];
    first_pixel = ivec2(tile.y & 0xffff, tile.y >> 16);
    return true;
}

// Also finds this invocation's pixel in the tile.
bool choose_listed_pixel(int number, out ivec2 pixel) {
    if (!choose_listed_tile(number, pixel)) return false;
    pixel += ivec2(gl_LocalInvocationID.xy);
    return true;
}
