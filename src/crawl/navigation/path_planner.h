#pragma once

#include "crawl/navigation/path_search.h"

namespace ooze::crawl {

/// One navigation mesh, and the searches over the mesh that take more than one step.
class PathPlanner {
public:
    /// A search, and what its navigator needs to know when the search ends.
    struct Request {
        PathSearch search;
        dvec3 goal, goal_ground; ///< the requested goal, and the ground under that goal
        uint64_t revision = 0;   ///< the planner's revision when the search began
        uint64_t started_at = 0; ///< the step in which the search began

        void serialize(Archive& archive) {
            archive("search", search);
            archive("goal", goal);
            archive("goal_ground", goal_ground);
            archive("revision", revision);
            archive("started_at", started_at);
        }
    };

    /// `now` is the world's step count.
    PathPlanner(const NavAgent& agent, const Level& level, const uint64_t& now, dvec3 near)
        : mesh(agent, level, now, near), now_(now) {}

    void set_links(Vector<NavLink> links);
    const NavLinks& links() const { return links_; }
    /// Changes whenever a better route might have appeared.
    uint64_t revision() const { return mesh.revision() + link_revision_; }
    uint64_t now() const { return now_; }

    /// The request kept for a navigator, or null.
    Request* find(uint32_t owner);
    /// Keeps a request and continues it in later steps, unless too many are under way. The limit is lower for a request
    /// that is not urgent, whose navigator already has a route.
    void keep(uint32_t owner, Request request, bool is_urgent);
    void drop(uint32_t owner) { requests_.erase(owner); }
    /// Continues the kept searches, round-robin.
    void advance(WorkBudget& budget);

    size_t memory() const;
    void serialize(Archive& archive);

    NavMesh mesh;

private:
    const uint64_t& now_;
    NavLinks links_;
    uint64_t link_revision_ = 0;
    OrderedMap<uint32_t, Request> requests_;
    uint32_t next_owner_ = 0; ///< the owner whose search runs first in the next step
    int unfinished_ = 0;      ///< unfinished searches, as of the last advance() or keep()
};

} // namespace ooze::crawl
