#include "world/gooey/stains.h"

namespace ooze {
namespace {

using crawl::TrailMark;
#include "crawl/trail_mark.glsl"

constexpr float kRunWidth = 0.26f, kRunSeconds = 2.5f;

} // namespace

void Stains::step(double now) {
    constexpr int kTriesInStep = 8;
    now_ = now;
    std::erase_if(blots_, [&](const Blot& blot) {
        return freshness_of(float(now - blot.wet), blot.seconds) == 0 ||
               wet_spots_.find(blot.place.collider) == nullptr;
    });
    for (int goo = 0; goo < goos_.count(); ++goo) {
        if (goos_[goo].def.stain == 0) continue;
        for (const ContactLoad& load : goos_.solver().readback(goo).loads) {
            for (int i = 0; i < (goos_.solver().is_asleep(goo) ? 1 : kTriesInStep); ++i) {
                if (const std::optional<ColliderPoint> spot = wet_spots_.pick(goo, load, random_)) add(goo, *spot, 1);
            }
        }
    }
}

void Stains::add(int index, const ColliderPoint& spot, float size) {
    const Goo& goo = goos_[index];
    if (goo.def.stain == 0) return;
    const float radius =
        size * float(given_or(goo.def.stain_width, max(goo.body.radius * 2 / 3, 3 * goo.body.cell_size)) / 2);
    const ColliderPoint place = wet_spots_.in_collider(spot);
    vec3 tint = tint_of(goo.look, goo.body.radius);
    for (int i = 0; i < 3; ++i) tint[i] = float(given_or(goo.def.stain_tint[i], tint[i]));
    Blot* driest = nullptr;
    int count = 0;
    bool is_covered = false;
    for (Blot& blot : blots_) {
        if (!is_same(name_of(blot.goo), name_of(goo.id))) continue;
        ++count;
        if (driest == nullptr || blot.wet < driest->wet) driest = &blot;
        if (distance(blot.place.point, place.point) > 0.6 * blot.radius ||
            dot(blot.place.normal, place.normal) < 0.7f ||
            !is_same(name_of(blot.place.collider), name_of(place.collider)))
            continue;
        is_covered = true;
        blot.wet = now_;
        blot.tint = tint;
    }
    if (is_covered) return;
    const vec3 downhill =
        project_on_plane(normalize_or(goo.controls.gravity_or(goos_.gravity()), vec3(0)), spot.normal);
    const float run = length(downhill) > 0.4f ? max(random_.between(-7, 9), 0.0f) * radius : 0;
    const vec3 local_run = wet_spots_.in_collider({spot.collider, spot.point, downhill}).normal * run;
    (count < goo.def.max_stains ? blots_.emplace_back() : *driest) = {
        goo.id, place, local_run, radius, tint, goo.def.stain_seconds, now_, now_};
}

void Stains::for_each_mark(const std::function<void(const Blot&, dvec3, const TrailMark&)>& visit) const {
    for (const Blot& blot : blots_) {
        if (wet_spots_.find(blot.place.collider) == nullptr) continue;
        const ColliderPoint place = wet_spots_.in_world(blot.place);
        const auto visit_line = [&](vec3 end, float half_width) {
            const auto age = float(now_ - blot.wet);
            visit(blot, place.point,
                  {vec3(0), half_width, end / 2.0f, 0.35f * blot.radius, end, length(end), place.normal, age,
                   place.normal, age});
        };
        visit_line(normalize(cross(place.normal, vec3(0.36f, 0.48f, 0.8f) + 1e-3f)) * (0.05f * blot.radius),
                   blot.radius);
        if (blot.run == vec3(0)) continue;
        const vec3 run = wet_spots_.in_world({blot.place.collider, dvec3(0), blot.run}).normal;
        visit_line(run * (1.01f - std::exp(float(blot.born - now_) / kRunSeconds)), kRunWidth * blot.radius);
    }
}

OozeStainHit Stains::find(dvec3 point) const {
    OozeStainHit hit{};
    for_each_mark([&](const Blot& blot, dvec3 start, const TrailMark& mark) {
        if (distance(point, start) > mark.span + 2 * blot.radius) return;
        const MarkCoordinates coordinates = mark_coordinates(mark, point - start);
        const float freshness = freshness_of(mark.first_age, blot.seconds);
        if (coordinates.away > 1 || abs(coordinates.height) > 1 ||
            std::pair(freshness, -mark.first_age) <= std::pair(hit.freshness, -hit.age))
            return;
        hit = {blot.goo, blot.place.collider, mark.first_age, freshness};
        store3(blot.tint, hit.tint);
    });
    return hit;
}

void Stains::list(Vector<OozeStain>& stains) const {
    stains.clear();
    for_each_mark([&stains](const Blot& blot, dvec3 start, const TrailMark& mark) {
        OozeStain& stain = stains.emplace_back(OozeStain{.radius = mark.half_width,
                                                         .freshness = freshness_of(mark.first_age, blot.seconds),
                                                         .goo = blot.goo,
                                                         .collider = blot.place.collider});
        store3(start, stain.start);
        store3(start + dvec3(mark.end), stain.end);
        store3(mark.first_up, stain.normal);
        store3(blot.tint, stain.tint);
    });
}

void Stains::save_blots(OozeGooId goo, Archive& archive) const {
    Vector<Blot> own;
    for (Blot blot : blots_) {
        if (!is_same(name_of(blot.goo), name_of(goo)) || wet_spots_.find(blot.place.collider) == nullptr) continue;
        blot.run = wet_spots_.in_world({blot.place.collider, dvec3(0), blot.run}).normal;
        blot.place = wet_spots_.in_world(blot.place);
        blot.born -= now_;
        blot.wet -= now_;
        own.push_back(blot);
    }
    archive.streams("blots", own);
}

void Stains::load_blots(OozeGooId goo, Archive& archive, const Probes& probes) {
    Vector<Blot> saved;
    archive.streams("blots", saved);
    std::erase_if(blots_, [&](const Blot& blot) { return is_same(name_of(blot.goo), name_of(goo)); });
    for (Blot blot : saved) {
        if (!(blot.radius > 0 && blot.radius < 1e4f && max_of(abs(blot.place.point)) < 1e7)) continue;
        const dvec3 lift = dvec3(blot.place.normal) * (0.25 * blot.radius);
        const auto hit = probes[OOZE_ALL_LAYERS].cast(blot.place.point + lift, blot.place.point - lift);
        if (!hit) continue;
        const OozeColliderId collider = probes.level().all()[hit->collider].name.as.collider;
        blot.goo = goo;
        blot.run = wet_spots_.in_collider({collider, dvec3(0), blot.run}).normal;
        blot.place = wet_spots_.in_collider({collider, blot.place.point, blot.place.normal});
        blot.born += now_;
        blot.wet += now_;
        // The goo that was saved may have left the same blot in this world.
        const auto twin = std::ranges::find_if(blots_, [&](const Blot& other) {
            return is_same(name_of(other.place.collider), name_of(collider)) &&
                   distance(other.place.point, blot.place.point) < 1e-6;
        });
        if (twin == blots_.end())
            blots_.push_back(blot);
        else if (!goos_.has(twin->goo))
            *twin = blot;
    }
}

void Stains::serialize(Archive& archive) {
    archive("time", now_);
    archive("random", random_);
    archive.streams("blots", blots_);
    for (const Blot& blot : blots_) archive.expect(blot.radius > 0);
}

} // namespace ooze
