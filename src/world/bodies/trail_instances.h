#pragma once

#include "crawl/trail.h"
#include "world/bodies/crawler_bodies.h"

namespace ooze {

/// A trail with its maker and appearance.
struct TrailInstance {
    OozeTrailId id;
    OozeCrawlerId crawler; ///< the maker is either `crawler` or `goo`
    OozeGooId goo;
    crawl::Trail trail;
    vec3 tint;
    vec3 glow; ///< radiance while the trail is fresh
    Texture texture;
    float texture_length;
};

/// A world's trails, in the order added.
class TrailInstances {
public:
    TrailInstances(const Probes& probes, const Models& models, GooBodies& goos, CrawlerBodies& crawlers);

    OozeTrailId add(const OozeTrailDef& def);
    void remove(OozeTrailId id);
    void close_gaps();
    /// Call after the bodies' step, which ended at `now` seconds.
    void step(double now);

    const TrailInstance& operator[](OozeTrailId id) const { return instances_[ids_.dense_index_of(id)]; }
    bool has(OozeTrailId id) const { return ids_.has(id); }
    /// The position of a trail's maker, or nothing once the maker is destroyed.
    std::optional<dvec3> maker_position(OozeTrailId id) const;
    const Vector<TrailInstance>& all() const { return instances_; }
    OozeTrailHit find(dvec3 point) const;
    double now() const { return now_; }
    /// Appends a pointer to each trail's copy of its texture.
    void list_textures(Vector<Texture*>& textures);
    int live_count() const { return ids_.count(); }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    void follow_maker(TrailInstance& instance);
    void update_tree(int index);

    const Probes& probes_;
    const Models& models_;
    GooBodies& goos_;
    CrawlerBodies& crawlers_;
    Vector<TrailInstance> instances_;
    BoxTree tree_;
    IdPool<OozeTrailId> ids_{"trail"};
    double now_ = 0;
};

} // namespace ooze
