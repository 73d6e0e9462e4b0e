#pragma once

#include "crawl/navigation/path_search.h"

namespace ooze::crawl {

/// One navigation mesh, with the searches over it that are taking more than a step.
class Planner {
public:
    /// A search, and what its navigator has to know of it once it ends.
    struct Request {
        PathSearch search;
        dvec3 goal, landing;     ///< the goal as it was asked for, and the ground under it
        uint64_t revision = 0;   ///< of the planner, when it began
        uint64_t started_at = 0; ///< the step

        void serialize(Archive& archive) { archive(search, goal, landing, revision, started_at); }
    };

    /// `now` is the world's count of steps.
    Planner(const Walker& walker, const Level& level, const uint64_t& now, dvec3 near)
        : mesh(walker, level, now, near), now_(now) {}

    void set_links(Vector<Link> links);
    const NavLinks& links() const { return links_; }
    /// Changes whenever a better route might have appeared.
    uint64_t revision() const { return mesh.revision() + link_changes_; }
    uint64_t now() const { return now_; }

    /// The request that a navigator has left here, or null.
    Request* find(uint32_t owner);
    /// Keeps a request, and goes on with it in later steps, unless too many are under way. One that is not urgent,
    /// since its navigator has a route already, needs more room.
    void keep(uint32_t owner, Request request, bool is_urgent);
    void drop(uint32_t owner) { requests_.erase(owner); }
    /// Goes on with the searches that were kept, in turn.
    void advance(WorkBudget& budget);

    size_t memory() const;
    void serialize(Archive& archive);

    NavMesh mesh;

private:
    const uint64_t& now_;
    NavLinks links_;
    uint64_t link_changes_ = 0;
    OrderedMap<uint32_t, Request> requests_;
    uint32_t next_owner_ = 0; ///< whose search has the first turn in the next step
    int unfinished_ = 0;      ///< as of the last advance() or keep()
};

} // namespace ooze::crawl
