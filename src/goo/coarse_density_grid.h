#pragma once

#include <optional>
#include <span>

#include "core/containers.h"
#include "geometry/closed_mesh.h"
#include "goo/body.h"

namespace ooze {

/// The host's coarse copy of a body's fill (density as a fraction of rest density), which locates the surface within a
/// tenth of a cell. SI units.
class CoarseDensityGrid {
public:
    using Place = SurfaceHit;

    CoarseDensityGrid() = default;
    CoarseDensityGrid(std::span<const Particle> particles, double cell_size);

    /// Empties the grid, so that add() can refill it a block at a time, in any order.
    void clear() {
        blocks_.clear();
        surface_points_.clear();
        is_sorted_ = false;
        origin_ = dvec3(0);
    }
    void add(const CoarseDensityBlock& block);
    void shift(dvec3 by) { origin_ += by; }

    double cell_size() const { return cell_size_; }
    dvec3 to_cells(dvec3 point) const { return (point - origin_) / cell_size_; }
    /// The nodes of 2x2x2 blocks, with x fastest.
    std::array<float, 512> fills_from(ivec3 first_block) const;
    /// The nodes within `reach` that have enough fill to be a film or a strand, nearest first, up to a few hundred.
    Vector<dvec3> faint_nodes_near(dvec3 point, double reach) const;

    /// 1 inside, 1/2 at the surface, and 0 outside.
    float fill_at(dvec3 point) const;
    /// Where a ray first enters the goo. `direction` is a unit vector.
    std::optional<Place> cast(dvec3 origin, dvec3 direction, double reach) const;
    /// The distance at which is_inside(point) first holds along a ray, unless it does at the origin.
    std::optional<double> march(dvec3 origin, dvec3 direction, double reach, const auto& is_inside) const {
        const auto [enters, leaves] = cut(origin, direction, reach);
        if (enters >= leaves || is_inside(origin)) return {};
        // Steps are half a cell, and the first that ends inside is bisected.
        for (double outside = enters; outside < leaves;) {
            double inside = min(outside + 0.5 * cell_size_, leaves);
            if (!is_inside(origin + direction * inside)) {
                outside = max(inside, std::nextafter(outside, leaves));
                continue;
            }
            for (int halvings = 0; halvings < 8; ++halvings) {
                const double middle = (outside + inside) / 2;
                (is_inside(origin + direction * middle) ? inside : outside) = middle;
            }
            return inside;
        }
        return {};
    }
    /// The nearest point of the surface; the distance is negative inside. Empty if the goo is too thin to have a
    /// surface.
    std::optional<Place> nearest(dvec3 point) const;
    /// Like nearest(), but quick, and only for a point that is within about a cell of the surface.
    std::optional<Place> project(dvec3 point) const;
    /// Calls visit(point) wherever the surface cuts an edge of the grid.
    void for_each_surface_point(const auto& visit) const {
        for (const vec3& position : surface_points()) visit(to_world(position));
    }
    /// Where the body's particles may be, if it has `max_count`. There are fewer points if some of the goo is spray.
    Vector<dvec3> fullest_points(size_t max_count) const;
    /// The centre of the contact with `other`, with the normal pointing toward this body.
    std::optional<Place> meet(const CoarseDensityGrid& other) const;

    /// Where goo that is too thin to have a surface still joins two parts: a point just inside each of the two.
    Vector<std::array<dvec3, 2>> necks() const;

    void serialize(auto& archive) {
        if (!archive.is_loading()) sort();
        archive("cell_size", cell_size_);
        archive("origin", origin_);
        archive.streams("blocks", blocks_);
        if (!archive.is_loading()) return;
        surface_points_.clear();
        is_sorted_ = false;
    }

private:
    /// Sorting and surface extraction are lazy, since most steps have no query.
    void sort() const;
    const Vector<vec3>& surface_points() const;
    /// The distances between which a ray is among the blocks.
    std::pair<double, double> cut(dvec3 origin, dvec3 direction, double reach) const;
    dvec3 to_world(vec3 position) const { return origin_ + (dvec3(cells_.low) + dvec3(position)) * cell_size_; }
    const CoarseDensityBlock* find(ivec3 block) const;
    float fill_of(ivec3 node) const;
    /// The fill's gradient, per cell.
    vec3 gradient_at(dvec3 point) const;

    double cell_size_ = 1;
    dvec3 origin_{0}; ///< the position of node 0
    mutable Vector<CoarseDensityBlock> blocks_;
    mutable bool is_sorted_ = false;
    mutable Box<int> cells_;              ///< the range of cells that the blocks cover
    mutable Vector<vec3> surface_points_; ///< where the surface cuts the grid's edges, in cells from cells_.low
};

} // namespace ooze
