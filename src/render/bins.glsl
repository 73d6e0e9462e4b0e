// The result of bin_by_pixel() for the pixels from draw.first_pixel to draw.end_pixel: log2 of a bin's side, the bins
// per row, the start of each bin's list, and then the lists, each in rising order.
layout(std430) restrict readonly buffer Bins { int bins[]; };

// The start and the end of a pixel's list in `bins`.
ivec2 list_at(ivec2 pixel) {
    ivec2 bin = (pixel - draw.first_pixel) >> bins[0];
    int at = 2 + bin.y * bins[1] + bin.x;
    return ivec2(bins[at], bins[at + 1]);
}

bool overlap(ivec4 a, ivec4 b) { return all(lessThan(max(a.xy, b.xy), min(a.zw, b.zw))); }
