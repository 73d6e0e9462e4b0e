#pragma once

#include "core/archive.h"
#include "crawl/host_path.h"
#include "crawl/navigation.h"

namespace ooze::crawl {

/// Finds a way over floors, walls and ceilings alike: weighted A* on the points of a lattice that lie in a thin shell
/// over the level's surfaces. The shell is sampled only where the search goes, so nothing is built or kept. Metres.
class SurfaceSearch {
public:
    enum class Status { kSearching, kFound, kFailed };

    /// An empty search to load a snapshot into.
    SurfaceSearch() = default;
    /// `goal.point` must be on a surface. The search fails after `max_expansions` points.
    SurfaceSearch(const GroundPoint& start, const NavGoal& goal, double radius, int max_expansions,
                  const LevelProbe& probe);

    Status advance(const LevelProbe& probe, WorkBudget& budget);
    /// The way to the goal. After a failure, the way to the point that is nearest to the goal; or with
    /// `ends_on_ground`, to the nearest such point that is on level ground, if there is one.
    HostPath path(const LevelProbe& probe, bool ends_on_ground) const;

    void serialize(Archive& archive);

private:
    struct Node {
        ivec3 key{0};
        dvec3 contact{0}; ///< the nearest point of the level
        vec3 normal{0};   ///< zero for a point outside the shell
        float cost = 1e30f;
        int parent = -1, is_closed = 0;

        void serialize(auto& archive) {
            archive("key", key);
            archive("contact", contact);
            archive("normal", normal);
            archive("cost", cost);
            archive("parent", parent);
            archive("is_closed", is_closed);
        }
    };

    double spacing() const { return 0.8 * radius_; }
    dvec3 position_of(ivec3 key) const { return start_.point + dvec3(key) * spacing(); }
    int node_at(ivec3 key, const LevelProbe& probe);
    /// Reaches a node from `parent`, or from the start if that is -1, unless there is a cheaper way.
    void relax(int node, int parent);
    /// Whether the straight line between two points of one plane has that plane under it, and room over it.
    bool is_clear(const GroundPoint& from, const GroundPoint& to, const LevelProbe& probe) const;

    GroundPoint start_{};
    NavGoal goal_{};
    double radius_ = 1;
    int expansions_left_ = 0, found_ = -1;
    HashMap<uint64_t, int> node_of_key_;
    Vector<Node> nodes_;
    Vector<std::pair<float, int>> open_; ///< a heap of estimates and nodes
};

} // namespace ooze::crawl
