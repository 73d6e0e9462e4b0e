#pragma once

#include <array>
#include <span>

#include "goo/cpu/block_table.h"

namespace ooze {

/// The fill around a set of particles, by the quadratic B-spline, for the host's own use.
class ParticleDensity {
public:
    explicit ParticleDensity(std::span<const Particle> particles);

    /// The fill at `position`, which is measured as the position of the particle of that index is, and lies within a
    /// cell of it.
    float fill_near(size_t particle, vec3 position) const;
    Vector<CoarseDensityBlock> quantized() const;

private:
    using Tile = std::array<float, 8 * kBlockNodes>; ///< 8^3 nodes, x fastest

    void scatter(std::span<const Particle> particles);
    /// Calls visit(row of a tile, the same row of a block) for all rows of four nodes.
    void for_each_row(const auto& visit);

    cpu::BlockTable bins_, blocks_;
    Vector<int> bin_of_particle_;
    Vector<Tile> tiles_;
    Vector<std::array<float, kBlockNodes>> fills_;
};

} // namespace ooze
