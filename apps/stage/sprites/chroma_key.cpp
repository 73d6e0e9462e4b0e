#include "stage/sprites/chroma_key.h"

#include <algorithm>

namespace stage {
namespace {

using glm::ivec2;

constexpr float kTolerance = 20; // in 8-bit levels; covers the noise of a JPEG

class ChromaKeyer {
public:
    explicit ChromaKeyer(Image& image)
        : image_(image), size_(image.size.width, image.size.height), key_(color_at({0, 0})) {}

    /// Flood-fills from the border. Returns false if the border is not mostly the first corner's colour, or if nothing
    /// would be left.
    bool find_background() {
        is_background_.resize(image_.size.pixels());
        for (int x = 0; x < size_.x; ++x) {
            fill_if_background({x, 0});
            fill_if_background({x, size_.y - 1});
        }
        for (int y = 0; y < size_.y; ++y) {
            fill_if_background({0, y});
            fill_if_background({size_.x - 1, y});
        }
        if (int(reached_.size()) < size_.x + size_.y) return false;
        for (size_t next = 0; next < reached_.size(); ++next) {
            for (const ivec2 side : {ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1)})
                fill_if_background(reached_[next] + side);
        }
        return reached_.size() < image_.size.pixels();
    }

    /// Treats an edge pixel as a blend of the key colour with the neighbour least like the key, so that no fringe is
    /// left.
    void clear_background() {
        std::vector<uint8_t> keyed = image_.pixels;
        for (int i = 0; i < int(is_background_.size()); ++i) {
            const ivec2 at(i % size_.x, i / size_.x);
            vec3 pure = color_at(at);
            bool is_edge = false;
            for (int near = 0; near < 9; ++near) {
                const ivec2 other = clamp(at + ivec2(near % 3, near / 3) - 1, ivec2(0), size_ - 1);
                is_edge = is_edge || is_background_[index_of(other)];
                if (distance(color_at(other), key_) > distance(pure, key_)) pure = color_at(other);
            }
            if (!is_edge) continue;
            put3(pure, &keyed[4 * index_of(at)]);
            keyed[4 * index_of(at) + 3] =
                is_background_[i] ? 0 : uint8_t(255 * distance(color_at(at), key_) / distance(pure, key_));
        }
        image_.pixels = std::move(keyed);
    }

private:
    size_t index_of(ivec2 at) const { return size_t(at.y) * size_.x + at.x; }
    vec3 color_at(ivec2 at) const { return make_vec3(&image_.pixels[4 * index_of(at)]); }

    void fill_if_background(ivec2 at) {
        if (at != clamp(at, ivec2(0), size_ - 1) || is_background_[index_of(at)] ||
            distance(color_at(at), key_) > kTolerance)
            return;
        is_background_[index_of(at)] = true;
        reached_.push_back(at);
    }

    Image& image_;
    ivec2 size_;
    vec3 key_;
    std::vector<bool> is_background_;
    std::vector<ivec2> reached_;
};

} // namespace

void key_out_background(Image& image) {
    for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) {
        if (image.pixels[alpha] != 255) return;
    }
    if (ChromaKeyer keyer(image); keyer.find_background()) keyer.clear_background();
}

} // namespace stage
