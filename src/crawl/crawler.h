#pragma once

#include <functional>

#include "crawl/crawl_types.h"
#include "crawl/observed_goo.h"
#include "crawl/stride_planner.h"
#include "geometry/gait.h"
#include "geometry/models.h"

namespace ooze {
inline constexpr double kMaxCrawlSpeed = 1e3;
} // namespace ooze

namespace ooze::crawl {

/// One step's commands from a crawler to the goo that the crawler steers.
struct GooSteering {
    vec3 velocity;
    /// The axis along which the mold is stretched; its length is the logarithm of the stretch factor.
    vec3 stretch;
    vec3 slope; ///< the normal of ObservedGoo::Ramp
    float rise; ///< speed along `slope`, m/s
};

/// Animates one crawler through the strides that its StridePlanner chooses.
class Crawler {
public:
    Crawler(const OozeCrawlerDef& def, const CrawlerDimensions& dimensions, std::unique_ptr<Navigator> navigator,
            dvec3 root);

    void go_to(const NavGoal& goal) {
        stride_planner_.go_to(goal);
        face_.reset();
    }
    void follow(HostPath path) {
        stride_planner_.follow(std::move(path));
        face_.reset();
    }
    void stop(std::optional<dvec3> face) {
        stride_planner_.stop();
        face_ = face;
    }
    /// Call when the steered goo has been destroyed.
    void on_goo_destroyed() {
        stride_.reset();
        stride_planner_.give_up();
        phase_ = stretch_ = 0;
    }
    void set_speed(double speed) { speed_ = speed; }
    /// For a mesh crawler, in kg: that of a dome of water.
    double mass() const;
    /// Makes a mesh crawler slide. `impulse` is in N s.
    void push(dvec3 impulse);
    /// Call before the crawler is destroyed.
    void drop_navigator() { stride_planner_.drop_navigator(); }

    /// Steps a mesh crawler. Returns whether the pose changed.
    bool step(const LevelProbe& probe, CrawlStepContext& context);
    /// The index in Level::all() of the collider under a mesh crawler, or -1.
    int find_ground(const LevelProbe& probe) const;
    /// Moves the crawler with its ground. new_position_of(point) gives the new position of a point.
    void move_with_ground(const std::function<dvec3(dvec3)>& new_position_of);
    /// Steps a crawler that steers goo, given the goo's last observed state.
    GooSteering steer(const ObservedGoo& goo, const LevelProbe& probe, CrawlStepContext& context);

    const CrawlerDimensions& dimensions() const { return dimensions_; }
    const GroundPoint& footing() const { return footing_; }
    bool is_on_ground() const { return drape_ > 0.9; }
    vec3 front() const { return front_; }
    StrideReservation reservation() const;
    OozeCrawlerState state() const;
    CrawlerPose pose(const Model& model) const;
    /// The last step's root displacement (xyz) and growth in stretch (w), in metres.
    vec4 last_change() const { return last_change_; }
    /// The kind and position of each event since the list was last cleared.
    Vector<std::pair<OozeEventKind, dvec3>>& pending_events() { return pending_events_; }
    void serialize(Archive& archive);

private:
    /// Advances the strides by one step's time.
    void advance(const LevelProbe* probe, CrawlStepContext& context);
    bool start_stride(const LevelProbe* probe, CrawlStepContext& context);
    void move_along(const Stride& stride, double phase);
    void set_up_direction(vec3 up);
    void turn_front();
    void report_status();
    void slide(const LevelProbe& probe, CrawlStepContext& context);

    CrawlerDimensions dimensions_;
    Gait gait_;
    StridePlanner stride_planner_;
    double speed_;
    std::optional<dvec3> face_;

    GroundPoint footing_;
    vec3 front_, forward_, lattice_x_{1, 0, 0};
    std::optional<Stride> stride_;
    double phase_ = 0, full_stretch_ = 0, stretch_ = 0, squeeze_ = 1, drape_ = 1;
    double distance_ = 0; ///< metres travelled
    double effort_ = 1;   ///< speed factor that makes up for the goo's friction with the ground
    double snagged_ = 0;  ///< 0 to 1: rises while the goo is stuck on stairs, and lifts the goo
    vec4 last_change_{0};
    vec3 slide_velocity_{0};
    Vector<std::pair<OozeEventKind, dvec3>> pending_events_;
    OozeCrawlStatus reported_ = OOZE_CRAWL_ARRIVED;
};

} // namespace ooze::crawl
