#pragma once

#include <algorithm>

#include "core/containers.h"
#include "core/math.h"

namespace ooze::crawl {

/// The ground that a crawler has taken for its stride. Nobody else starts a stride that would touch it.
struct Claim {
    dvec3 from, to;
    double radius;
    OozeCrawlStatus status = OOZE_CRAWL_CRAWLING;
    dvec3 goal{0};
};

/// The least distance between the lines of two claims.
double gap_between(const Claim& a, const Claim& b);

/// Every crawler's claim, found by place.
class Crowd {
public:
    /// Call it after `claims` was filled. Until the next call, no claim may reach further than `longest` from its
    /// start.
    void index(double longest);
    /// Those that may touch the ball, but for the one numbered `self`.
    void find_near(dvec3 point, double radius, int self, Vector<const Claim*>& found) const;

    Vector<Claim> claims;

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
