#pragma once

#include <variant>

#include "crawl/crowd.h"
#include "crawl/host_path.h"
#include "crawl/navigation/navigator.h"

namespace ooze::crawl {

/// A crawler's measures, with its presets filled in. Metres.
struct Build {
    Walker walker;
    double reach, overshoot;
    double front;    ///< from its root to its edge
    bool is_steered; ///< its body is goo, which goes only roughly where it is sent

    void serialize(Archive& archive) { archive(walker, reach, overshoot, front, is_steered); }
};

struct Stride {
    dvec3 from, to;
    double length;
    bool is_last = false; ///< it ends where the crawler is to stop
    bool is_hop = false;
    double width = 0;                     ///< of the vent that it is in, if any
    std::shared_ptr<const HostPath> path; ///< that it follows, if any, from this far along
    double along = 0;

    void serialize(Archive& archive);
};

/// What all the crawlers share during one step.
struct Turn {
    Crowd& crowd;
    WorkBudget budget;
    int self = 0; ///< the crawler whose turn it is
    Vector<const Claim*> near;
};

/// Holds a crawler's orders, and chooses each of its strides.
class Pilot {
public:
    Pilot(const Build& build, std::optional<Navigator> navigator);

    void go_to(const Goal& goal);
    void follow(HostPath path);
    void stop();
    void drop_navigator();
    void give_up() { rest(OOZE_CRAWL_BLOCKED, 0); }

    /// Call it in each step in which the crawler stands. `seconds` is the time of a full stride.
    std::optional<Stride> next_stride(const Footing& here, double seconds, Turn& turn);

    OozeCrawlStatus status() const { return status_; }
    /// Or `otherwise`, if it is not after one.
    dvec3 goal_or(dvec3 otherwise) const;
    /// Expects it to have a navigator, if the one that was saved did.
    void serialize(Archive& archive, const Navigation& navigation);

private:
    struct Following {
        std::shared_ptr<HostPath> path;
        std::optional<double> along; ///< none until it has started
    };

    std::optional<Stride> toward(const Goal& goal, const Footing& here, Turn& turn);
    std::optional<Stride> along(Following& following, const Footing& here, Turn& turn);
    std::optional<Stride> through_link(const Link& link, const Footing& here, Turn& turn);
    std::optional<Stride> round_others(const Goal& goal, dvec3 here, Turn& turn);
    /// The first of `turn.near` that a stride would run into, or null.
    const Claim* in_the_way(dvec3 from, dvec3 to, const Turn& turn) const;
    /// The stride, if the others let it.
    std::optional<Stride> if_free(const Stride& stride, Turn& turn);
    std::nullopt_t rest(OozeCrawlStatus status, double seconds);
    double slack() const;
    void leave_mesh();

    Build build_;
    std::optional<Navigator> navigator_;
    std::variant<std::monostate, Goal, Following> orders_;
    OozeCrawlStatus status_ = OOZE_CRAWL_ARRIVED;
    dvec3 rested_for_{0}; ///< the goal when it last came to rest
    double rest_seconds_ = 0, stride_seconds_ = 0;
    double hindered_seconds_ = 0;
    double side_ = 1; ///< to which it last stepped round another: 1 is its right
    std::optional<Link> link_;
    int link_strides_ = 0; ///< left before it gives up
};

} // namespace ooze::crawl
