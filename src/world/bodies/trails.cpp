#include "world/bodies/trails.h"

namespace ooze {

Trails::Trails(const Probes& probes, const Models& models, Goos& goos, Crawlers& crawlers)
    : probes_(probes), models_(models), goos_(goos), crawlers_(crawlers) {}

OozeTrailId Trails::add(const OozeTrailDef& def) {
    if ((def.crawler.generation != 0) == (def.goo.generation != 0))
        throw Error(OOZE_BAD_ARGUMENT, "a trail needs one maker: either a crawler or a goo");
    const CrawlerBody* hunter = def.crawler.generation != 0 ? &crawlers_[def.crawler] : nullptr;
    const bool is_mesh = hunter != nullptr && !hunter->steers_goo();
    const OozeGooId goo_id = hunter != nullptr ? hunter->def.goo : def.goo;
    const ooze::Look& look = is_mesh ? hunter->look : goos_[goos_.index_of(goo_id)].look;
    const double radius = is_mesh ? hunter->crawler.build().walker.radius : goos_[goos_.index_of(goo_id)].body.radius;

    const Texture texture = models_.textures.get_held(def.texture);
    const double width = given_or(def.width, 1.5 * radius);
    vec3 tint = def.texture != 0 ? vec3(1) : tint_of(look, radius);
    for (int i = 0; i < 3; ++i) tint[i] = float(given_or(def.tint[i], tint[i]));
    const double length =
        given_or(def.texture_length, def.texture != 0 ? width * texture.size.y / texture.size.x : width);
    Spoor& spoor = spoors_.emplace_back(Spoor{ids_.append(), is_mesh ? def.crawler : OozeCrawlerId{}, goo_id,
                                              crawl::Trail({width, def.seconds, size_t(def.max_marks)}), tint,
                                              look.emission * float(0.3 * radius), texture, float(length)});
    follow_maker(spoor);
    update_tree(int(spoors_.size()) - 1);
    return spoor.id;
}

void Trails::remove(OozeTrailId id) {
    tree_.remove(ids_.erase(id));
    if (ids_.is_mostly_gaps()) close_gaps();
}

void Trails::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(spoors_);
    tree_.close(gaps);
}

void Trails::update_tree(int index) {
    const Box<double> bounds = spoors_[index].trail.bounds();
    if (bounds.is_empty())
        tree_.remove(index);
    else
        tree_.set(index, bounds);
}

void Trails::follow_maker(Spoor& spoor) {
    if (crawlers_.has(spoor.crawler)) {
        const crawl::Crawler& crawler = crawlers_[spoor.crawler].crawler;
        const crawl::Walker& walker = crawler.build().walker;
        if (crawler.is_on_ground())
            return spoor.trail.extend(crawler.footing(), max(1.05 * walker.climb(), 0.6 * walker.radius),
                                      probes_[walker.mask], now_);
    } else if (goos_.has(spoor.goo)) {
        const int goo = goos_.index_of(spoor.goo);
        const GooMotion motion = goos_.solver().settled_motion(goo);
        const vec3 up = direction_or(-vec3(goos_[goo].controls.gravity_or(goos_.gravity())), {0, 1, 0});
        // The ground is sought from its centre down.
        const double leeway = goos_[goo].body.radius;
        if (motion.grounded)
            return spoor.trail.extend({motion.center - dvec3(up) * leeway, up}, leeway, probes_[goos_[goo].def.mask],
                                      now_);
    }
    spoor.trail.lift();
}

void Trails::step(double now) {
    now_ = now;
    for (Spoor& spoor : spoors_) {
        follow_maker(spoor);
        spoor.trail.dry(now);
        update_tree(int(&spoor - spoors_.data()));
    }
}

std::optional<dvec3> Trails::place_of_maker(OozeTrailId id) const {
    const Spoor& spoor = (*this)[id];
    if (goos_.has(spoor.goo)) return goos_.solver().settled_motion(goos_.index_of(spoor.goo)).center;
    return crawlers_.has(spoor.crawler) ? std::optional(crawlers_[spoor.crawler].crawler.footing().point)
                                        : std::nullopt;
}

OozeTrailHit Trails::find(dvec3 point) const {
    OozeTrailHit best{};
    Vector<int> near;
    tree_.find({point, point}, near);
    for (const int index : near) {
        const Spoor& spoor = spoors_[index];
        const std::optional<OozeTrailHit> hit = spoor.trail.find(point, now_);
        if (!hit || std::pair(hit->freshness, -hit->age) <= std::pair(best.freshness, -best.age)) continue;
        best = *hit;
        best.trail = spoor.id;
    }
    return best;
}

void Trails::serialize(Archive& archive) {
    archive(ids_, now_);
    archive.list(spoors_, [&](Spoor* saved) {
        Spoor& spoor = saved != nullptr ? *saved : spoors_.emplace_back(Spoor{.trail = crawl::Trail({})});
        archive(spoor.id, spoor.crawler, spoor.goo, spoor.trail, spoor.tint, spoor.glow, spoor.texture_length);
        archive.record(spoor.texture);
        if (saved == nullptr) update_tree(int(spoors_.size()) - 1);
    });
}

void Trails::list_textures(Vector<Texture*>& textures) {
    for (Spoor& spoor : spoors_) textures.push_back(&spoor.texture);
}

size_t Trails::memory() const {
    size_t bytes = 0;
    for (const Spoor& spoor : spoors_) bytes += spoor.trail.memory();
    return bytes;
}

} // namespace ooze
