#pragma once

#include <optional>

#include "core/containers.h"
#include "crawl/crawl_types.h"
#include "crawl/host_path.h"
#include "level/probe.h"

namespace ooze::crawl {

/// A mark (one Bezier curve of a trail), with its position and times in double precision. The start and ages in `shape`
/// are left at zero.
struct StoredTrailMark {
    TrailMark shape;
    dvec3 start;
    double distance; ///< metres along the trail at the mark's start
    double first_time, last_time;
    bool joined; ///< whether the mark continues the previous one

    /// The mark with its start relative to `origin`, and its ages at time `now`.
    TrailMark seen_from(dvec3 origin, double now) const;
    /// Radius of a bounding sphere centred on the mark's start.
    float radius() const { return shape.span + std::hypot(1.3f * shape.half_width, shape.depth); }
    void serialize(auto& archive) {
        archive("half_width", shape.half_width);
        archive("control", shape.control);
        archive("depth", shape.depth);
        archive("end", shape.end);
        archive("span", shape.span);
        archive("first_up", shape.first_up);
        archive("last_up", shape.last_up);
        archive("start", start);
        archive("distance", distance);
        archive("first_time", first_time);
        archive("last_time", last_time);
        archive("is_joined", joined);
    }
};

/// A quadratic B-spline through points on the ground, stored as Bezier curves (marks). A new point changes no mark that
/// is already laid. The maker is the crawler or goo that leaves the trail.
class Trail {
public:
    struct Settings {
        double width, seconds;
        uint64_t max_marks;
    };

    explicit Trail(const Settings& settings) : settings_(settings) {}

    /// Extends the trail to its maker, which stands within `margin` metres of the ground.
    void extend(const GroundPoint& maker, double margin, const LevelProbe& probe, double now);
    /// Call when the maker has left the ground or has been destroyed.
    void lift();
    /// Removes the marks that have dried.
    void dry(double now);

    /// Visits the marks, oldest first. The last mark, under the maker, is still growing.
    template <class Visit>
    void for_each_mark(const Visit& visit) const {
        for (const StoredTrailMark& mark : marks_) visit(mark);
        if (const std::optional<StoredTrailMark> growing = head()) visit(*growing);
    }
    void append_rungs(double now, Vector<OozeTrailRung>& rungs) const;
    /// The freshest mark at a point. The hit's trail id is not set.
    std::optional<OozeTrailHit> find(dvec3 point, double now) const;

    /// Bounds of every point that find() can hit. Empty if the trail has no marks.
    Box<double> bounds() const;
    const Settings& settings() const { return settings_; }
    size_t memory() const { return marks_.size() * sizeof(StoredTrailMark); }
    void serialize(auto& archive) {
        archive("width", settings_.width);
        archive("seconds", settings_.seconds);
        archive("max_marks", settings_.max_marks);
        archive.streams("marks", marks_);
        archive("tip", tip_);
        archive("length", length_);
        recompute_bounds();
    }

private:
    struct Knot {
        dvec3 point;
        vec3 up;
        double time;

        void serialize(auto& archive) {
            archive("point", point);
            archive("up", up);
            archive("time", time);
        }
    };
    /// The part of the trail not yet laid: from the end of the last mark, past the last knot, to the maker.
    struct Tip {
        Knot end, knot, maker;
        vec3 makers_up;
        double rise = 0; ///< height change of the ground between the last two knots, in metres
        bool joined = false;

        void serialize(auto& archive) {
            archive("end", end);
            archive("knot", knot);
            archive("maker", maker);
            archive("maker_up", makers_up);
            archive("rise", rise);
            archive("is_joined", joined);
        }
    };

    StoredTrailMark mark_to(const Tip& tip, const Knot& end, double rise) const;
    std::optional<StoredTrailMark> head() const;
    void lay(const StoredTrailMark& mark);
    void drop_oldest();
    void recompute_bounds();

    Settings settings_;
    Deque<StoredTrailMark> marks_;
    std::optional<Tip> tip_;
    double length_ = 0;
    Box<double> laid_bounds_; ///< bounds of the marks, including those dropped since recompute_bounds()
    size_t dropped_count_ = 0;
};

} // namespace ooze::crawl
