#pragma once

#include "crawl/trail.h"
#include "world/bodies/crawlers.h"

namespace ooze {

/// A trail with its maker and appearance.
struct Spoor {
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
class Trails {
public:
    Trails(const Probes& probes, const Models& models, Goos& goos, Crawlers& crawlers);

    OozeTrailId add(const OozeTrailDef& def);
    void remove(OozeTrailId id);
    void close_gaps();
    /// Call after the bodies' step, which ended at `now` seconds.
    void step(double now);

    const Spoor& operator[](OozeTrailId id) const { return instances_[ids_.place_of(id)]; }
    bool has(OozeTrailId id) const { return ids_.has(id); }
    /// The position of a trail's maker, or nothing once the maker is destroyed.
    std::optional<dvec3> maker_position(OozeTrailId id) const;
    const Vector<Spoor>& all() const { return instances_; }
    OozeTrailHit find(dvec3 point) const;
    double now() const { return now_; }
    /// Appends a pointer to each trail's copy of its texture.
    void list_textures(Vector<Texture*>& textures);
    int live_count() const { return ids_.count(); }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    void follow_maker(Spoor& instance);
    void update_tree(int index);

    const Probes& probes_;
    const Models& models_;
    Goos& goos_;
    Crawlers& crawlers_;
    Vector<Spoor> instances_;
    BoxTree tree_;
    IdPool<OozeTrailId> ids_{"trail"};
    double now_ = 0;
};

} // namespace ooze
