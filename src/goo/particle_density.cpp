#include "goo/particle_density.h"

namespace ooze {

void ParticleDensity::for_each_row(const auto& visit) {
    for (int i = 0; i < 8 * bins_.size(); ++i) {
        const ivec3 corner = tile_corner(i % 8);
        const int block = blocks_.find_or_add(bins_.keys[i / 8] + ivec4(corner, 0));
        fills_.resize(blocks_.size());
        float* first = &tiles_[i / 8][4 * (corner.x + 8 * corner.y + 64 * corner.z)];
        for (size_t row = 0; row < 16; ++row) visit(first + 8 * (row & 3) + 64 * (row >> 2), &fills_[block][4 * row]);
    }
}

// Each bin's particles are scattered into a tile, the tiles are summed into blocks, and the sums are copied back.
ParticleDensity::ParticleDensity(std::span<const Particle> particles) : bin_of_particle_(particles.size()) {
    scatter(particles);
    for_each_row([](const float* tile, float* block) {
        for (int x = 0; x < 4; ++x) block[x] += tile[x];
    });
    for_each_row([](float* tile, const float* block) { std::copy_n(block, 4, tile); });
}

void ParticleDensity::scatter(std::span<const Particle> particles) {
    for (size_t i = 0; i < particles.size(); ++i) {
        const ivec4 key(ivec3(particles[i].bin), 0);
        const bool is_in_last_bin = i > 0 && bins_.keys[bin_of_particle_[i - 1]] == key;
        bin_of_particle_[i] = is_in_last_bin ? bin_of_particle_[i - 1] : bins_.find_or_add(key);
    }
    tiles_.resize(bins_.size());
    for (size_t i = 0; i < particles.size(); ++i) {
        const ivec3 base = clamp(ivec3(particles[i].position - 0.5f), 0, 4);
        const mat3 weights = stencil_weights(particles[i].position - vec3(base));
        const vec4 along_x = vec4(weights[0].x, weights[1].x, weights[2].x, 0) / kParticlesPerCell;
        float* first = &tiles_[bin_of_particle_[i]][base.x + 8 * base.y + 64 * base.z];
#pragma GCC unroll 9
        for (ptrdiff_t row = 0; row < 9; ++row) {
            const float weight = weights[int(row % 3)].y * weights[int(row / 3)].z;
            for (int x = 0; x < 4; ++x) first[8 * (row % 3) + 64 * (row / 3) + x] += weight * along_x[x];
        }
    }
}

float ParticleDensity::fill_near(size_t particle, vec3 position) const {
    const ivec3 base = clamp(ivec3(position), 0, 6);
    const vec3 t = position - vec3(base);
    const float* first = &tiles_[bin_of_particle_[particle]][base.x + 8 * base.y + 64 * base.z];
    const auto along_x = [&](int row) { return mix(first[row], first[row + 1], t.x); };
    return mix(mix(along_x(0), along_x(8), t.y), mix(along_x(64), along_x(72), t.y), t.z);
}

Vector<CoarseDensityBlock> ParticleDensity::quantized() const {
    Vector<CoarseDensityBlock> coarse(blocks_.size());
    for (int block = 0; block < blocks_.size(); ++block) {
        coarse[block].key = blocks_.keys[block];
        for (int node = 0; node < kBlockNodes; ++node)
            coarse[block].fills[node >> 3] |= quantized_fill(fills_[block][node], node);
    }
    return coarse;
}

} // namespace ooze
