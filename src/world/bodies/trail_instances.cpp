#include "world/bodies/trail_instances.h"

namespace ooze {

TrailInstances::TrailInstances(const Probes& probes, const Models& models, GooBodies& goos, CrawlerBodies& crawlers)
    : probes_(probes), models_(models), goos_(goos), crawlers_(crawlers) {}

OozeTrailId TrailInstances::add(const OozeTrailDef& def) {
    if ((def.crawler.generation != 0) == (def.goo.generation != 0))
        throw Error(OOZE_BAD_ARGUMENT, "a trail needs one maker: either a crawler or a goo");
    const CrawlerBody* crawler_body = def.crawler.generation != 0 ? &crawlers_[def.crawler] : nullptr;
    const bool is_mesh = crawler_body != nullptr && !crawler_body->steers_goo();
    const OozeGooId goo_id = crawler_body != nullptr ? crawler_body->def.goo : def.goo;
    const ooze::Look& look = is_mesh ? crawler_body->look : goos_[goos_.index_of(goo_id)].look;
    const double radius =
        is_mesh ? crawler_body->crawler.dimensions().agent.radius : goos_[goos_.index_of(goo_id)].body.radius;

    const Texture texture = models_.textures.get_held(def.texture);
    const double width = given_or(def.width, 1.5 * radius);
    vec3 tint = def.texture != 0 ? vec3(1) : tint_of(look, radius);
    for (int i = 0; i < 3; ++i) tint[i] = float(given_or(def.tint[i], tint[i]));
    const double length =
        given_or(def.texture_length, def.texture != 0 ? width * texture.size.y / texture.size.x : width);
    TrailInstance& instance =
        instances_.emplace_back(TrailInstance{ids_.append(), is_mesh ? def.crawler : OozeCrawlerId{}, goo_id,
                                              crawl::Trail({width, def.seconds, size_t(def.max_marks)}), tint,
                                              look.emission * float(0.3 * radius), texture, float(length)});
    follow_maker(instance);
    update_tree(int(instances_.size()) - 1);
    return instance.id;
}

void TrailInstances::remove(OozeTrailId id) {
    tree_.remove(ids_.erase(id));
    if (ids_.is_mostly_gaps()) close_gaps();
}

void TrailInstances::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(instances_);
    tree_.close(gaps);
}

void TrailInstances::update_tree(int index) {
    const Box<double> bounds = instances_[index].trail.bounds();
    if (bounds.is_empty())
        tree_.remove(index);
    else
        tree_.set(index, bounds);
}

// Extends the trail to the crawler or goo that makes it, or breaks the trail if that maker is airborne or destroyed.
void TrailInstances::follow_maker(TrailInstance& instance) {
    if (crawlers_.has(instance.crawler)) {
        const crawl::Crawler& crawler = crawlers_[instance.crawler].crawler;
        const crawl::NavAgent& agent = crawler.dimensions().agent;
        if (crawler.is_on_ground())
            return instance.trail.extend(crawler.footing(), max(1.05 * agent.climb(), 0.6 * agent.radius),
                                         probes_[agent.mask], now_);
    } else if (goos_.has(instance.goo)) {
        const int goo = goos_.index_of(instance.goo);
        const GooMotion motion = goos_.solver().settled_motion(goo);
        const vec3 up = normalize_or(-vec3(goos_[goo].controls.gravity_or(goos_.gravity())), {0, 1, 0});
        // The ground is searched for downward from the goo's centre.
        const double margin = goos_[goo].body.radius;
        if (motion.grounded)
            return instance.trail.extend({motion.center - dvec3(up) * margin, up}, margin, probes_[goos_[goo].def.mask],
                                         now_);
    }
    instance.trail.lift();
}

void TrailInstances::step(double now) {
    now_ = now;
    for (TrailInstance& instance : instances_) {
        follow_maker(instance);
        instance.trail.dry(now);
        update_tree(int(&instance - instances_.data()));
    }
}

std::optional<dvec3> TrailInstances::maker_position(OozeTrailId id) const {
    const TrailInstance& instance = (*this)[id];
    if (goos_.has(instance.goo)) return goos_.solver().settled_motion(goos_.index_of(instance.goo)).center;
    return crawlers_.has(instance.crawler) ? std::optional(crawlers_[instance.crawler].crawler.footing().point)
                                           : std::nullopt;
}

OozeTrailHit TrailInstances::find(dvec3 point) const {
    OozeTrailHit best{};
    Vector<int> near;
    tree_.find({point, point}, near);
    for (const int index : near) {
        const TrailInstance& instance = instances_[index];
        const std::optional<OozeTrailHit> hit = instance.trail.find(point, now_);
        if (!hit || std::pair(hit->freshness, -hit->age) <= std::pair(best.freshness, -best.age)) continue;
        best = *hit;
        best.trail = instance.id;
    }
    return best;
}

void TrailInstances::serialize(Archive& archive) {
    archive("ids", ids_);
    archive("time", now_);
    archive.list("bodies", instances_, [&](TrailInstance* saved) {
        TrailInstance& body =
            saved != nullptr ? *saved : instances_.emplace_back(TrailInstance{.trail = crawl::Trail({})});
        archive("id", body.id);
        archive("crawler", body.crawler);
        archive("goo", body.goo);
        body.trail.serialize(archive);
        archive("tint", body.tint);
        archive("glow", body.glow);
        archive("texture_length", body.texture_length);
        archive("texture", body.texture);
        if (saved != nullptr) return;
        archive.expect(ids_.is_at(body.id, instances_.size() - 1) && models_.textures.holds(body.texture));
        update_tree(int(instances_.size()) - 1);
    });
    archive.expect(instances_.size() == size_t(ids_.count()));
}

void TrailInstances::list_textures(Vector<Texture*>& textures) {
    for (TrailInstance& instance : instances_) textures.push_back(&instance.texture);
}

size_t TrailInstances::memory() const {
    size_t bytes = 0;
    for (const TrailInstance& instance : instances_) bytes += instance.trail.memory();
    return bytes;
}

} // namespace ooze
