// The list of a layer's tiles that have something to shade. Include after patches.glsl. Slow tiles come first, or the
// pass would end by waiting for the last of them. Quick tiles are listed from the far end.

layout(std430) restrict TILES_ACCESS buffer Tiles {
    int listed[4]; // counts of slow and quick tiles; layers alternate between two pairs, and each clears the other
    TileRow tile_rows[];
};

const int kIsPlain = 1 << 29;  // every ray enters the marched surface, and meets no bubble
const int kIsShaded = 1 << 30; // by shade_coarse.comp
int tile_flags;

int place_in_list(int number) {
    int slow = listed[2 * draw.parity];
    return number < slow ? number : draw.tiles - 1 - (number - slow);
}

// Chooses the listed tile `number` and its patch. Returns false past the list's end.
bool choose_listed_tile(int number, out ivec2 first_pixel) {
    if (number >= listed[2 * draw.parity] + listed[2 * draw.parity + 1]) return false;
    ivec2 tile = tile_rows[place_in_list(number)].listed;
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
