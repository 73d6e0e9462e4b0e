#pragma once

#include <optional>
#include <span>

#include "core/containers.h"
#include "geometry/shell.h"
#include "goo/body.h"

namespace ooze {

/// A body's fill, coarsely, on the host: enough to find its surface within a tenth of a cell. SI units.
class CoarseDensityGrid {
public:
    using Place = SurfacePlace;

    CoarseDensityGrid() = default;
    CoarseDensityGrid(std::span<const Particle> particles, double cell_size);

    /// To be filled again, a block at a time and in any order.
    void clear() {
        blocks_.clear();
        skin_.clear();
        is_sorted_ = false;
    }
    void add(const CoarseDensityBlock& block);

    /// 1 inside, 1/2 at the surface, and 0 outside.
    float fill_at(dvec3 point) const;
    /// Where a ray first enters. `direction` is a unit vector.
    std::optional<Place> cast(dvec3 origin, dvec3 direction, double reach) const;
    /// The distance is negative inside. None if the goo is too thin to have a surface.
    std::optional<Place> nearest(dvec3 point) const;
    /// Calls visit(point) wherever the surface cuts an edge of the lattice.
    void for_each_cut(const auto& visit) const {
        for (const vec3& place : skin()) visit(to_world(place));
    }
    /// The middle of where it touches another, with the normal toward this one.
    std::optional<Place> meet(const CoarseDensityGrid& other) const;

    void serialize(auto& archive) {
        sort();
        archive(cell_size_);
        archive.records(blocks_);
        if (archive.is_loading()) {
            skin_.clear();
            is_sorted_ = false;
        }
    }

private:
    /// These find what they need when they are first asked, since most steps have no query.
    void sort() const;
    const Vector<vec3>& skin() const;
    dvec3 to_world(vec3 place) const { return (dvec3(cells_.low) + dvec3(place)) * cell_size_; }
    const CoarseDensityBlock* find(ivec3 block) const;
    float fill_of(ivec3 node) const;
    /// Of the fill, per cell.
    vec3 slope_at(dvec3 point) const;

    double cell_size_ = 1;
    mutable Vector<CoarseDensityBlock> blocks_;
    mutable bool is_sorted_ = false;
    mutable Box<int> cells_;    ///< that the blocks cover
    mutable Vector<vec3> skin_; ///< where the surface cuts the lattice's edges, in cells from the lowest
};

} // namespace ooze
