#include "goo/surface_field.h"

namespace ooze {
namespace {

int index_in(ivec3 node, int side) { return (node.z * side + node.y) * side + node.x; }
ivec3 node_of(int index, int side) { return {index % side, index / side % side, index / (side * side)}; }

void add_to(SurfaceField::Sample& sum, const SurfaceField::Sample& sample, float weight) {
    sum.field += sample.field * weight;
    sum.blurred += sample.blurred * weight;
    sum.sharp += sample.sharp * weight;
}

/// A cube of nodes around a brick. Rows are padded to a whole number of SIMD vectors.
constexpr int kRow = 16, kWindow = 15;
using Window = std::array<float, size_t(kRow) * kWindow * kWindow + 4>;

/// Filters along one axis. The result for a node lands two nodes before it.
template <int Stride>
void convolve(const Window& from, const float* taps, Window& to) {
    constexpr int kCount = int(std::tuple_size_v<Window>) - 4 * Stride;
    const float* __restrict in = from.data();
    float* __restrict out = to.data();
    const float a = taps[0], b = taps[1], c = taps[2], d = taps[3], e = taps[4];
    for (int i = 0; i < kCount; ++i)
        out[i] =
            a * in[i] + b * in[i + Stride] + c * in[i + 2 * Stride] + d * in[i + 3 * Stride] + e * in[i + 4 * Stride];
    std::fill(to.begin() + kCount, to.end(), 0.0f);
}

} // namespace

SurfaceField::SurfaceField(std::span<const Particle> particles, double cell_size, const LevelProbe* level)
    : cell_size_(cell_size), level_(level) {
    if (particles.empty()) return;
    origin_ = floor(lattice_position(particles[particles.size() / 2]));
    points_.reserve(particles.size());
    for (const Particle& particle : particles) points_.emplace_back(lattice_position(particle) - origin_);
    fill_scale_ = fill_scale_for(float(ball_radius(double(particles.size()) / kParticlesPerCell)), 0);
    scatter();
    // A lone drop makes no surface, and the surface lies within two nodes of those that do.
    constexpr float kTrace = 0.02f;
    cpu::BlockTable wanted;
    for (int brick = 0; brick < scattered_keys_.size(); ++brick) {
        const ivec3 first_node = kSide * ivec3(scattered_keys_.keys[brick]);
        wet(scattered_[brick], first_node);
        ivec3 low(kSide), high(-1);
        for (int i = 0; i < kNodes; ++i) {
            if (scattered_[brick].fill[i] < kTrace) continue;
            low = min(low, node_of(i, kSide));
            high = max(high, node_of(i, kSide));
        }
        for (int link = 0; link < 27 && high.x >= 0; ++link) {
            const ivec3 key = ivec3(scattered_keys_.keys[brick]) + step_of_link(link);
            if (key == clamp(key, (first_node + low - 3) >> 3, (first_node + high + 2) >> 3))
                wanted.find_or_add(ivec4(key, 0));
        }
    }
    for (const ivec4& key : wanted.keys) filter(key);
}

// A particle goes whole into the tile of its first node, which has room for the stencil. The weights are node_weights()
// of transfer.glsl.
void SurfaceField::scatter() {
    constexpr int kTile = kSide + 2;
    struct Tile {
        std::array<float, size_t(kTile) * kTile * kTile> fill{};
        std::array<int, kNodes> particle{}; ///< by first node
    };
    cpu::BlockTable keys;
    Deque<Tile> tiles;
    ivec3 key(0);
    Tile* tile = nullptr;
    for (int particle = 0; particle < int(points_.size()); ++particle) {
        const vec3 base = floor(points_[particle] - 0.5f), t = points_[particle] - 0.5f - base;
        const mat3 weights(0.5f - 0.5f * t, vec3(0.5f), 0.5f * t);
        if (tile == nullptr || key != ivec3(base) >> 3) {
            key = ivec3(base) >> 3;
            const size_t number = keys.find_or_add(ivec4(key, 0));
            tile = number < tiles.size() ? &tiles[number] : &tiles.emplace_back();
        }
        const ivec3 first = ivec3(base) & (kSide - 1);
        tile->particle[index_in(first, kSide)] = particle + 1;
        for (int row = 0; row < 9; ++row) {
            float* nodes = &tile->fill[index_in(first + ivec3(0, row % 3, row / 3), kTile)];
            const float weight = weights[row % 3].y * weights[row / 3].z / kParticlesPerCell;
            for (int x = 0; x < 3; ++x) nodes[x] += weights[x].x * weight;
        }
    }
    for (int number = 0; number < keys.size(); ++number) {
        const Tile& each = tiles[number];
        std::array<Scattered*, 8> bricks{};
        for (int i = 0; i < int(each.fill.size()); ++i) {
            if (each.fill[i] == 0) continue;
            const ivec3 node = node_of(i, kTile);
            Scattered*& brick = bricks[index_in(node >> 3, 2)];
            if (brick == nullptr) {
                const size_t found = scattered_keys_.find_or_add(keys.keys[number] + ivec4(node >> 3, 0));
                brick = found < scattered_.size() ? &scattered_[found] : &scattered_.emplace_back();
            }
            const int at = index_in(node & (kSide - 1), kSide);
            brick->fill[at] += each.fill[i];
            for (int link = 0; link < 27 && brick->particle[at] == 0; ++link) {
                const ivec3 first = node - 1 + step_of_link((link + 13) % 27);
                if (first == clamp(first, 0, kSide - 1)) brick->particle[at] = each.particle[index_in(first, kSide)];
            }
        }
    }
}

void SurfaceField::wet(Scattered& brick, ivec3 first_node) const {
    constexpr float kStencilReach = 1.5f, kOctantRadius = 2.6f;
    for (int octant = 0; octant < 8; ++octant) {
        const ivec3 corner = 4 * tile_corner(octant);
        const bool is_near = level_ != nullptr && level_->touches(to_world(vec3(first_node + corner) + 1.5f),
                                                                  (kOctantRadius + kStencilReach) * cell_size_);
        brick.is_near_level = brick.is_near_level || is_near;
        for (int i = 0; i < kBlockNodes; ++i) {
            const ivec3 node = corner + node_in_block(i);
            const int at = index_in(node, kSide);
            std::optional<vec4> wall;
            if (is_near && brick.fill[at] > 0)
                wall = wall_seen_from(first_node + node, points_[brick.particle[at] - 1], kStencilReach);
            brick.is_buried[at] = is_near && (brick.fill[at] == 0 || (wall && wall->w < -0.3f));
            brick.fill[at] = wetted_fill(brick.fill[at], wall ? solid_fraction(wall->w, false) : 0);
        }
    }
}

std::optional<vec4> SurfaceField::wall_seen_from(vec3 point, vec3 particle, float reach) const {
    const dvec3 place = to_world(point), seen_from = to_world(particle);
    const auto hit = level_->nearest(place, reach * cell_size_);
    if (!hit) return {};
    const vec4 wall(hit->normal, dot(place - hit->point, dvec3(hit->normal)) / cell_size_);
    // An open mesh has no inside, so a point is behind it if the mesh hides the point from the goo.
    const bool is_hidden =
        wall.w > 0 && dot(seen_from - hit->point, dvec3(hit->normal)) < 0 && level_->cast(seen_from, place);
    return is_hidden ? -wall : wall;
}

std::optional<vec4> SurfaceField::wall_at(vec3 point, vec3 inward) const {
    for (const float depth : {0.0f, 1.0f, 2.0f}) {
        const ivec3 node = round(point + inward * depth);
        const int brick = scattered_keys_.find(ivec4(node >> 3, 0));
        if (brick < 0) continue;
        if (!scattered_[brick].is_near_level) return {};
        if (const int particle = scattered_[brick].particle[index_in(node & (kSide - 1), kSide)])
            return wall_seen_from(point, points_[particle - 1], 2.5f);
    }
    return {};
}

bool SurfaceField::is_buried(ivec3 node) const {
    const int brick = scattered_keys_.find(ivec4(node >> 3, 0));
    return brick >= 0 && scattered_[brick].is_buried[index_in(node & (kSide - 1), kSide)];
}

void SurfaceField::filter(ivec3 key) {
    constexpr int kY = kRow, kZ = kRow * kWindow, kApron = 3;
    Window raw{};
    for (int link = 0; link < 27; ++link) {
        const int brick = scattered_keys_.find(ivec4(key + step_of_link(link), 0));
        if (brick < 0) continue;
        const ivec3 shift = kSide * step_of_link(link) + kApron, low = max(shift, 0),
                    high = min(shift + kSide, kWindow);
        for (ivec3 at = low; at.z < high.z; ++at.z) {
            for (at.y = low.y; at.y < high.y; ++at.y)
                std::copy_n(&scattered_[brick].fill[index_in(at - shift, kSide)], high.x - low.x,
                            &raw[at.z * kZ + at.y * kY + at.x]);
        }
    }
    // Each is named for the axes along which it is differentiated.
    Window row, plane, blurred, x, y, z, xx, yy, zz, xy, xz, yz; // NOLINT(cppcoreguidelines-pro-type-member-init)
    convolve<1>(raw, kBlurTaps, row);
    convolve<kY>(row, kBlurTaps, plane);
    convolve<kZ>(plane, kBlurTaps, blurred);
    constexpr float kLeastCrest = 0.025f; // no fainter fill is lifted to the surface level
    if (std::ranges::none_of(blurred, [](float fill) { return fill > kLeastCrest; })) return;
    convolve<kZ>(plane, kSlopeTaps, z);
    convolve<kZ>(plane, kBendTaps, zz);
    const auto finish = [&](const float* y_taps, Window& level, Window* sloped) {
        convolve<kY>(row, y_taps, plane);
        convolve<kZ>(plane, kBlurTaps, level);
        if (sloped != nullptr) convolve<kZ>(plane, kSlopeTaps, *sloped);
    };
    finish(kSlopeTaps, y, &yz);
    finish(kBendTaps, yy, nullptr);
    convolve<1>(raw, kBendTaps, row);
    finish(kBlurTaps, xx, nullptr);
    convolve<1>(raw, kSlopeTaps, row);
    finish(kBlurTaps, x, &xz);
    finish(kSlopeTaps, xy, nullptr);

    filtered_keys_.find_or_add(ivec4(key, 0));
    Sample* sample = filtered_.emplace_back().data();
    for (int line = 0; line < kFiltered * kFiltered; ++line) {
        for (int i = line / kFiltered * kZ + line % kFiltered * kY, end = i + kFiltered; i < end; ++i) {
            const mat3 hessian(xx[i], xy[i], xz[i], xy[i], yy[i], yz[i], xz[i], yz[i], zz[i]);
            *sample++ = {surface_field({x[i], y[i], z[i], blurred[i]}, hessian, fill_scale_), blurred[i],
                         deblurred(blurred[i], xx[i] + yy[i] + zz[i])};
        }
    }
}

const SurfaceField::Sample* SurfaceField::corner_of(ivec3 cell) const {
    const int brick = filtered_keys_.find(ivec4(cell >> 3, 0));
    return brick < 0 ? nullptr : &filtered_[brick][index_in((cell & (kSide - 1)) + 1, kFiltered)];
}

SurfaceField::Sample SurfaceField::linear_at(vec3 point) const {
    Sample sum;
    const Sample* first = corner_of(floor(point));
    for (int corner = 0; corner < 8 && first != nullptr; ++corner) {
        const vec3 weights = 1.0f - abs(fract(point) - vec3(tile_corner(corner)));
        add_to(sum, first[index_in(tile_corner(corner), kFiltered)], weights.x * weights.y * weights.z);
    }
    return sum;
}

void SurfaceField::for_each_cubic_tap(vec3 point, const auto& visit) const {
    const Sample* first = corner_of(floor(point));
    if (first == nullptr) return;
    const vec3 f = point - floor(point), g = 1.0f - f;
    const std::array<vec3, 4> weights = {g * g * g / 6.0f, (4.0f + f * f * (3.0f * f - 6.0f)) / 6.0f,
                                         (4.0f + g * g * (3.0f * g - 6.0f)) / 6.0f, f * f * f / 6.0f};
    for (int z = 0; z < 4; ++z) {
        for (int y = 0; y < 4; ++y) {
            const Sample* row = first + index_in({-1, y - 1, z - 1}, kFiltered);
            for (int x = 0; x < 4; ++x) visit(row[x], weights[x].x * weights[y].y * weights[z].z);
        }
    }
}

SurfaceField::Sample SurfaceField::cubic_at(vec3 point) const {
    Sample sum;
    for_each_cubic_tap(point, [&](const Sample& node, float weight) { add_to(sum, node, weight); });
    return sum;
}

float SurfaceField::cubic_value(vec3 point) const {
    float sum = 0;
    for_each_cubic_tap(point, [&](const Sample& node, float weight) { sum += node.field.w * weight; });
    return sum;
}

SparseField SurfaceField::node_values() const {
    SparseField values;
    const bool touches_level = std::ranges::any_of(scattered_, &Scattered::is_near_level);
    for (int brick = 0; brick < filtered_keys_.size(); ++brick) {
        const ivec3 key = filtered_keys_.keys[brick];
        SparseField::Brick& nodes = values.brick_at(key);
        float* value = nodes.data();
        for (int row = 0; row < (kSide + 1) * (kSide + 1); ++row) {
            const Sample* node =
                &filtered_[brick][index_in(ivec3(0, row % (kSide + 1), row / (kSide + 1)) + 1, kFiltered)];
            // With the variance of linear interpolation, this filter has that of the cubic.
            for (const Sample* end = node + kSide + 1; node < end; ++node) {
                const auto pair = [&](int stride) { return node[-stride].field.w + node[stride].field.w; };
                *value++ = (6 * node->field.w + pair(1) + pair(kFiltered) + pair(kFiltered * kFiltered)) / 12;
            }
        }
        for (int i = 0; i < int(nodes.size()) && touches_level; ++i) {
            if (nodes[i] >= kSurfaceLevel && is_buried(kSide * key + node_of(i, kSide + 1)))
                nodes[i] = 0.9f * kSurfaceLevel;
        }
    }
    return values;
}

} // namespace ooze
