#include "render/bins.h"

#include <numeric>

namespace ooze::render {

Vector<int> bin_by_pixel(std::span<const ivec4> rectangles, const Rect& all) {
    constexpr int kHeader = 2, kFinest = 5; // words before the bins; log2 of the smallest bin's side in pixels
    const auto bins_of = [&](ivec4 pixels, int bits) {
        return Rect{(ivec2(pixels) - all.first) >> bits, ((ivec2(pixels.z, pixels.w) - 1 - all.first) >> bits) + 1};
    };
    // Large rectangles gain little from small bins.
    const auto entries_at = [&](int bits) {
        int64_t sum = 0;
        for (const ivec4& pixels : rectangles) {
            const Rect bins = bins_of(pixels, bits);
            sum += int64_t(bins.end.x - bins.first.x) * (bins.end.y - bins.first.y);
        }
        return sum;
    };
    int bits = kFinest;
    while (entries_at(bits) > 64 * int64_t(rectangles.size())) ++bits;
    const ivec2 size = bins_of(all.packed(), bits).end;
    const auto for_each_bin = [&](ivec4 pixels, const auto& visit) {
        const Rect bins = bins_of(pixels, bits);
        for (int y = bins.first.y; y < bins.end.y; ++y) {
            for (int x = bins.first.x; x < bins.end.x; ++x) visit(kHeader + y * size.x + x);
        }
    };

    // Each bin's end is found first, and filling from the back turns each end into a start.
    Vector<int> words(kHeader + size.x * size.y + 1);
    words[kHeader] = int(words.size());
    for (const ivec4& pixels : rectangles) for_each_bin(pixels, [&](int bin) { ++words[bin]; });
    std::partial_sum(words.begin(), words.end(), words.begin());
    words.resize(words.back());
    for (int i = int(rectangles.size()) - 1; i >= 0; --i)
        for_each_bin(rectangles[i], [&](int bin) { words[--words[bin]] = i; });
    words[0] = bits;
    words[1] = size.x;
    return words;
}

} // namespace ooze::render
