#include "crawl/reservation_grid.h"

#include <bit>

namespace ooze::crawl {

// Distance between two segments: Ericson 2005, section 5.1.9.
double gap_between(const StrideReservation& a, const StrideReservation& b) {
    const dvec3 u = a.to - a.from, v = b.to - b.from, w = a.from - b.from;
    const auto fraction = [](double part, double whole) { return whole > 1e-24 ? clamp(part / whole, 0.0, 1.0) : 0.0; };
    const double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), uw = dot(u, w), vw = dot(v, w);
    const double t = fraction(uv * fraction(uv * vw - uw * vv, uu * vv - uv * uv) + vw, vv);
    return length(w + u * fraction(uv * t - uw, uu) - v * t);
}

void ReservationGrid::index(double longest) {
    longest_ = longest;
    cell_size_ = 3 * longest;
    heads_.assign(std::bit_ceil(2 * reservations.size()), -1);
    entries_.clear();
    for (const StrideReservation& reservation : reservations) {
        const ivec2 cell = cell_at(reservation.from);
        entries_.push_back({cell, std::exchange(heads_[bucket_of(cell)], int(entries_.size()))});
    }
}

void ReservationGrid::find_near(dvec3 point, double radius, int self, Vector<const StrideReservation*>& found) const {
    found.clear();
    const double reach = radius + longest_;
    const ivec2 first = cell_at(point - reach), last = cell_at(point + reach);
    for (int x = first.x; x <= last.x; ++x) {
        for (int y = first.y; y <= last.y; ++y) {
            for (int i = heads_[bucket_of({x, y})]; i >= 0; i = entries_[i].next) {
                if (i != self && entries_[i].cell == ivec2(x, y) && distance(reservations[i].from, point) < reach)
                    found.push_back(&reservations[i]);
            }
        }
    }
}

} // namespace ooze::crawl
