#pragma once

#include <algorithm>

#include "core/containers.h"
#include "core/math.h"

namespace ooze::crawl {

/// The capsule of ground that a crawler has reserved for its stride. No other crawler starts a stride that would touch
/// the capsule.
struct StrideReservation {
    dvec3 from, to;
    double radius;
    OozeCrawlStatus status = OOZE_CRAWL_CRAWLING;
    dvec3 goal{0};
};

/// The minimum distance between the segments of two reservations, in metres.
double gap_between(const StrideReservation& a, const StrideReservation& b);

/// A spatial hash of every crawler's reservation.
class ReservationGrid {
public:
    /// Rebuilds the hash after `reservations` is filled. Until the next call, no reservation may extend more than
    /// `longest` metres from its start.
    void index(double longest);
    /// Finds the reservations that may touch the sphere, except the one at index `self`.
    void find_near(dvec3 point, double radius, int self, Vector<const StrideReservation*>& found) const;

    Vector<StrideReservation> reservations;

private:
    struct Entry {
        ivec2 cell;
        int next;
    };

    ivec2 cell_at(dvec3 point) const { return floor(clamp(glm::dvec2(point.x, point.z) / cell_size_, -1e9, 1e9)); }
    size_t bucket_of(ivec2 cell) const {
        return (uint(cell.x) * 73856093u ^ uint(cell.y) * 19349663u) & (heads_.size() - 1);
    }

    double longest_ = 0, cell_size_ = 1;
    Vector<int> heads_;
    Vector<Entry> entries_;
};

} // namespace ooze::crawl
