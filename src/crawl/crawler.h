#pragma once

#include <functional>

#include "crawl/crawl_types.h"
#include "crawl/gait.h"
#include "crawl/pilot.h"
#include "crawl/seen_goo.h"
#include "geometry/models.h"

namespace ooze::crawl {

/// What a crawler asks of the goo that it steers, for one step.
struct Drive {
    vec3 velocity;
    vec3 stretch; ///< along the way that its mold is drawn out, with the logarithm of the factor for its length
    vec3 slope;   ///< see SeenGoo::Ramp
    float rise;   ///< its speed along that
};

/// Takes the strides that its pilot chooses.
class Crawler {
public:
    Crawler(const OozeCrawlerDef& def, const Build& build, std::optional<Navigator> navigator, dvec3 root);

    void go_to(const Goal& goal) {
        pilot_.go_to(goal);
        face_.reset();
    }
    void follow(HostPath path) {
        pilot_.follow(std::move(path));
        face_.reset();
    }
    void stop(std::optional<dvec3> face) {
        pilot_.stop();
        face_ = face;
    }
    /// Its goo is gone.
    void lose_body() {
        stride_.reset();
        pilot_.give_up();
        phase_ = stretch_ = 0;
    }
    void set_speed(double speed) { speed_ = speed; }
    /// Before it is destroyed.
    void drop_navigator() { pilot_.drop_navigator(); }

    /// One step of a mesh. Returns whether its pose has changed.
    bool step(const Probe& probe, Turn& turn);
    /// The number in Level::all() of the collider that a mesh stands on, or -1.
    int find_ground(const Probe& probe) const;
    /// Moves it with its ground: to where carried(point) puts each point.
    void ride(const std::function<dvec3(dvec3)>& carried);
    /// One step of goo, as it was last seen.
    Drive steer(const SeenGoo& goo, const Probe& probe, Turn& turn);

    const Build& build() const { return build_; }
    const Footing& footing() const { return footing_; }
    bool is_on_ground() const { return drape_ > 0.9; }
    vec3 front() const { return front_; }
    Claim claim() const;
    OozeCrawlerState state() const;
    Pose pose(const Model& model) const;
    /// In the last step: how far its root moved, and then how much its stretch grew.
    vec4 last_change() const { return last_change_; }
    /// What it has done since this was last cleared, and where.
    Vector<std::pair<OozeEventKind, dvec3>>& deeds() { return deeds_; }
    void serialize(Archive& archive, const Navigation& navigation);

private:
    /// Spends a step's time on strides.
    void advance(const Probe* probe, Turn& turn);
    bool start_stride(const Probe* probe, Turn& turn);
    void place_on(const Stride& stride, double phase);
    void set_up(vec3 up);
    void turn_front();
    void report_status();

    Build build_;
    Gait gait_;
    Pilot pilot_;
    double speed_;
    std::optional<dvec3> face_;

    Footing footing_;
    vec3 front_, forward_, lattice_x_{1, 0, 0};
    std::optional<Stride> stride_;
    double phase_ = 0, full_stretch_ = 0, stretch_ = 0, squeeze_ = 1, drape_ = 1;
    double distance_ = 0;
    double effort_ = 1;  ///< makes up for the speed that goo loses to the ground
    double snagged_ = 0; ///< 0 to 1: rises while stairs hold goo up, and lifts it
    vec4 last_change_{0};
    Vector<std::pair<OozeEventKind, dvec3>> deeds_;
    OozeCrawlStatus reported_ = OOZE_CRAWL_ARRIVED;
};

} // namespace ooze::crawl
