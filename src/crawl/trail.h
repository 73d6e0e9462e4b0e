#pragma once

#include <optional>

#include "core/containers.h"
#include "crawl/crawl_types.h"
#include "crawl/host_path.h"
#include "level/probe.h"

namespace ooze::crawl {

/// A mark, with what needs more digits than it has. Its own start and ages are left at zero.
struct LaidMark {
    Mark shape;
    dvec3 start;
    double distance; ///< along the trail, at its start
    double first_time, last_time;
    bool joined; ///< to the one before

    /// As it is at a time, from a place.
    Mark seen_from(dvec3 origin, double now) const;
    /// Of the ball around its start that holds it.
    float radius() const { return shape.span + std::hypot(1.3f * shape.half_width, shape.depth); }
    void serialize(auto& archive) {
        archive.record(shape);
        archive(start, distance, first_time, last_time, joined);
    }
};

/// A quadratic B-spline through places on the ground, kept as Bezier curves. A new place changes none that are laid.
class Trail {
public:
    struct Settings {
        double width, seconds;
        uint64_t max_marks;
    };

    explicit Trail(const Settings& settings) : settings_(settings) {}

    /// Its maker stands here, within `leeway` of the ground.
    void extend(const Footing& maker, double leeway, const Probe& probe, double now);
    /// Its maker has left the ground, or is gone.
    void lift();
    /// Forgets the marks that have dried.
    void dry(double now);

    /// Oldest first. The last, under its maker, is still growing.
    template <class Visit>
    void for_each_mark(const Visit& visit) const {
        for (const LaidMark& mark : marks_) visit(mark);
        if (const std::optional<LaidMark> growing = head()) visit(*growing);
    }
    void append_rungs(double now, Vector<OozeTrailRung>& rungs) const;
    /// Its freshest mark at a point, with no id.
    std::optional<OozeTrailHit> find(dvec3 point, double now) const;

    /// Holds every point that find() can hit. It is empty if there is none.
    Box<double> bounds() const;
    const Settings& settings() const { return settings_; }
    size_t memory() const { return marks_.size() * sizeof(LaidMark); }
    void serialize(auto& archive) {
        archive.record(settings_);
        archive(marks_, tip_, length_);
        measure();
    }

private:
    struct Knot {
        dvec3 point;
        vec3 up;
        double time;

        void serialize(auto& archive) { archive(point, up, time); }
    };
    /// The part that is not laid yet: from the end of the last mark, by the last knot, to the maker.
    struct Tip {
        Knot end, knot, maker;
        vec3 makers_up;
        double rise = 0; ///< of the ground, between the last two knots
        bool joined = false;

        void serialize(auto& archive) { archive(end, knot, maker, makers_up, rise, joined); }
    };

    LaidMark mark_to(const Tip& tip, const Knot& end, double rise) const;
    std::optional<LaidMark> head() const;
    void lay(const LaidMark& mark);
    void drop_oldest();
    void measure();

    Settings settings_;
    Deque<LaidMark> marks_;
    std::optional<Tip> tip_;
    double length_ = 0;
    Box<double> laid_bounds_; ///< of the marks, and of those dropped since measure()
    size_t dropped_ = 0;
};

} // namespace ooze::crawl
