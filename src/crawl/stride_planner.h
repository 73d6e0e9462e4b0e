#pragma once

#include <variant>

#include "crawl/host_path.h"
#include "crawl/navigation.h"
#include "crawl/reservation_grid.h"
#include "crawl/surface_search.h"

namespace ooze::crawl {

/// A crawler's dimensions in metres, with presets resolved.
struct CrawlerDimensions {
    NavAgent agent;
    double reach, overshoot;
    double front;    ///< distance from the root to the body's front edge
    bool is_steered; ///< the body is goo, which follows its steering only roughly
    bool climbs = false;

    void serialize(Archive& archive) {
        serialize_fields(archive, agent);
        archive("reach", reach);
        archive("overshoot", overshoot);
        archive("front", front);
        archive("steers_goo", is_steered);
        archive("climbs", climbs);
        archive.expect(agent.is_valid());
    }
};

struct Stride {
    dvec3 from, to;
    double length;
    bool is_last = false; ///< the stride ends where the crawler is to stop
    bool is_hop = false;
    double width = 0;                     ///< width of the vent that the stride passes through, or 0
    std::shared_ptr<const HostPath> path; ///< the path followed, if any, starting `along` metres in
    double along = 0;

    void serialize(Archive& archive);
};

/// The state that all crawlers share during one step.
struct CrawlStepContext {
    ReservationGrid& grid;
    WorkBudget budget;
    int self = 0; ///< index of the crawler being stepped
    Vector<const StrideReservation*> near;
    const LevelProbe* probe = nullptr; ///< for the layers of the crawler being stepped
};

/// Holds a crawler's current command, and chooses each of its strides.
class StridePlanner {
public:
    StridePlanner(const CrawlerDimensions& dimensions, std::unique_ptr<Navigator> navigator);

    void go_to(const NavGoal& goal);
    void follow(HostPath path);
    void stop();
    void drop_navigator();
    void give_up() { rest(OOZE_CRAWL_BLOCKED, 0); }

    /// Call in each step in which the crawler has no stride. `seconds` is the duration of a full stride.
    std::optional<Stride> next_stride(const GroundPoint& here, double seconds, CrawlStepContext& context);

    OozeCrawlStatus status() const { return status_; }
    /// The goal's position, or `otherwise` if the crawler has no goal.
    dvec3 goal_or(dvec3 otherwise) const;
    /// When loading, this object must already have a navigator if the saved one did.
    void serialize(Archive& archive, dvec3 root);

private:
    struct Following {
        std::shared_ptr<HostPath> path;
        std::optional<double> along; ///< metres along the path; empty until the crawler starts
    };

    /// A way over walls and ceilings that is being searched for or followed.
    struct Climb {
        std::optional<SurfaceSearch> search;
        Following way;
        dvec3 goal{0};
        bool is_short_cut = false; ///< the navigation mesh has a longer way
        std::optional<dvec3> failed_at{};
        dvec3 failed_for{0};

        void serialize(Archive& archive);
    };

    std::optional<Stride> climb_toward(NavGoal goal, const GroundPoint& here, CrawlStepContext& context);
    /// Returns false if such a search has just failed.
    bool start_search(const NavGoal& goal, const GroundPoint& here, bool is_short_cut, const LevelProbe& probe);
    /// Returns whether the search has ended.
    bool continue_search(const NavGoal& goal, const GroundPoint& here, CrawlStepContext& context);
    std::optional<Stride> toward(const NavGoal& goal, const GroundPoint& here, CrawlStepContext& context);
    std::optional<Stride> along(Following& following, const GroundPoint& here, CrawlStepContext& context);
    std::optional<Stride> through_link(const NavLink& link, const GroundPoint& here, CrawlStepContext& context);
    std::optional<Stride> avoid_others(const NavGoal& goal, dvec3 here, CrawlStepContext& context);
    /// The first of `context.near` that a stride would run into, or null.
    const StrideReservation* find_blocker(dvec3 from, dvec3 to, const CrawlStepContext& context) const;
    /// Returns the stride, unless another crawler blocks it.
    std::optional<Stride> if_unblocked(const Stride& stride, CrawlStepContext& context);
    std::nullopt_t rest(OozeCrawlStatus status, double seconds);
    double slack() const;
    void leave_mesh();

    CrawlerDimensions dimensions_;
    std::unique_ptr<Navigator> navigator_;
    std::variant<std::monostate, NavGoal, Following> command_;
    OozeCrawlStatus status_ = OOZE_CRAWL_ARRIVED;
    dvec3 rested_for_{0}; ///< the goal when the crawler last came to rest
    double rest_seconds_ = 0, stride_seconds_ = 0;
    double blocked_seconds_ = 0;
    double side_ = 1; ///< the side of the last avoidance step: 1 is right, -1 is left
    std::optional<NavLink> link_;
    int link_strides_ = 0;     ///< strides left before the crawler abandons the link
    bool is_on_route_ = false; ///< the last call of toward() took its stride from the navigator's route
    Climb climb_;
};

/// Checks that a loaded number is a status.
void serialize_status(Archive& archive, const char* name, OozeCrawlStatus& status);

} // namespace ooze::crawl
