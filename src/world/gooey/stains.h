#pragma once

#include "crawl/crawl_types.h"
#include "world/gooey/wet_spots.h"

namespace ooze {

/// One round blot of a stain, which may run down from its middle. Metres and seconds.
struct Blot {
    OozeGooId goo{};
    ColliderPoint place; ///< in the collider's frame, as is `run`
    vec3 run{0};         ///< where the run ends in time, from the middle
    float radius = 0;
    vec3 tint{1};
    float seconds = 0;        ///< to dry; 0 for never
    double born = 0, wet = 0; ///< when the goo first and last touched the blot

    void serialize(auto& archive) {
        archive("goo", goo);
        place.serialize(archive);
        archive("run", run);
        archive("radius", radius);
        archive("tint", tint);
        archive("seconds", seconds);
        archive("born", born);
        archive("wet", wet);
    }
};

/// The marks that goo leaves on colliders.
class Stains {
public:
    Stains(const WetSpots& wet_spots, const GooBodies& goos, uint32_t seed)
        : wet_spots_(wet_spots), goos_(goos), random_(seed) {}

    /// Call after the bodies' step, which ended at `now` seconds.
    void step(double now);
    /// Marks a point, in the world's frame, if the goo stains. `size` is 1 for a whole blot.
    void add(int goo, const ColliderPoint& spot, float size);
    OozeStainHit find(dvec3 point) const;
    void list(Vector<OozeStain>& stains) const;

    /// Calls visit(blot, start, mark) for each blot and each run, as the mark of a trail that starts at `start`.
    void for_each_mark(const std::function<void(const Blot&, dvec3, const crawl::TrailMark&)>& visit) const;
    dvec3 origin_of(const Blot& blot) const { return wet_spots_.find(blot.place.collider)->position; }
    void serialize(Archive& archive);
    /// One goo's blots in the world's frame. Loading puts them on whatever colliders are there, in place of its own.
    void save_blots(OozeGooId goo, Archive& archive) const;
    void load_blots(OozeGooId goo, Archive& archive, const Probes& probes);

private:
    const WetSpots& wet_spots_;
    const GooBodies& goos_;
    Vector<Blot> blots_;
    Random random_;
    double now_ = 0;
};

} // namespace ooze
