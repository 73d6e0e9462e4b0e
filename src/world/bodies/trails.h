#pragma once

#include "crawl/trail.h"
#include "world/bodies/crawlers.h"

namespace ooze {

/// A trail, its maker, and how it looks.
struct Spoor {
    OozeTrailId id;
    OozeCrawlerId crawler; ///< one of these two
    OozeGooId goo;
    crawl::Trail trail;
    vec3 tint;
    vec3 glow; ///< radiance, while it is fresh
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
    /// After the bodies' step, which ended at `now`.
    void step(double now);

    const Spoor& operator[](OozeTrailId id) const { return spoors_[ids_.place_of(id)]; }
    bool has(OozeTrailId id) const { return ids_.has(id); }
    /// None once that is gone.
    std::optional<dvec3> place_of_maker(OozeTrailId id) const;
    const Vector<Spoor>& all() const { return spoors_; }
    OozeTrailHit find(dvec3 point) const;
    double now() const { return now_; }
    /// Appends each trail's copy of its texture.
    void list_textures(Vector<Texture*>& textures);
    int live_count() const { return ids_.count(); }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    void follow_maker(Spoor& spoor);
    void update_tree(int index);

    const Probes& probes_;
    const Models& models_;
    Goos& goos_;
    Crawlers& crawlers_;
    Vector<Spoor> spoors_;
    BoxTree tree_;
    IdPool<OozeTrailId> ids_{"trail"};
    double now_ = 0;
};

} // namespace ooze
