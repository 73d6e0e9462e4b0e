#include "world/queries.h"

#include <algorithm>

#include "crawl/skin.h"

namespace ooze {
namespace {

using Place = std::optional<SurfacePlace>;

/// Each of these has cast() and nearest(), as a Shell does.
struct GooFigure {
    const Sketch& sketch;
    dvec3 drift;

    Place moved(Place place) const {
        if (place) place->point += drift;
        return place;
    }
    Place cast(dvec3 origin, dvec3 direction, double reach) const {
        return moved(sketch.cast(origin - drift, direction, reach));
    }
    Place nearest(dvec3 point) const { return moved(sketch.nearest(point - drift)); }
};

struct SpriteFigure {
    const sprite::Actor& actor;

    Place cast(dvec3 origin, dvec3 direction, double reach) const {
        const sprite::Pose pose = actor.pose();
        const double slope = dot(direction, pose.normal()), distance = dot(pose.foot - origin, pose.normal()) / slope;
        if (!(distance >= 0 && distance * (1 - 1e-9) <= reach) || !actor.shows_at(origin + direction * distance))
            return {};
        return SurfacePlace{origin + direction * distance, slope < 0 ? pose.normal() : -pose.normal(), distance};
    }

    Place nearest(dvec3 point) const {
        constexpr int kSide = 32;
        const sprite::Pose pose = actor.pose();
        const sprite::Frame& frame = actor.frame();
        Place best;
        for (int i = -1; i < kSide * kSide; ++i) {
            const vec2 share = (vec2(ivec2(i % kSide, i / kSide)) + 0.5f) / float(kSide);
            const dvec3 near = pose.to_world(i < 0 ? pose.to_frame(point) : frame.corner + vec2(frame.size) * share);
            if ((!best || distance(near, point) < best->distance) && actor.shows_at(near))
                best = {near, direction_or(point - near, pose.normal()), distance(near, point)};
        }
        return best;
    }
};

struct ColliderFigure {
    const Probe& probe;
    int number; ///< among all of the level's
    double reach;

    // In short legs, which keeps floats fine and the search of a mesh narrow.
    Place cast(dvec3 origin, dvec3 direction, double longest) const {
        const Collider& solid = probe.level().all()[number];
        if (solid.shape == kShapePlane) {
            const dvec3 normal = probe.placed()[number].axis_y;
            const double distance = dot(solid.position - origin, normal) / dot(direction, normal);
            if (dot(direction, normal) >= 0 || !(distance >= 0 && distance <= longest)) return {};
            return SurfacePlace{origin + direction * distance, normal, distance};
        }
        const auto [enters, leaves] = solid.rough_bounds().grown(Probe::kCell).cut(origin, direction, longest);
        const int legs = enters > leaves ? 0 : int(clamp((leaves - enters) / 2, 1.0, 1000.0));
        const auto point_at = [&, from = enters, to = leaves](double leg) {
            return origin + direction * mix(from, to, min(leg / legs, 1.0));
        };
        for (int leg = 0; leg < legs; ++leg) {
            if (const auto hit = probe.cast(point_at(leg), point_at(leg + 1.01), number, number + 1))
                return SurfacePlace{hit->point, hit->normal, distance(hit->point, origin)};
        }
        return {};
    }

    Place nearest(dvec3 point) const {
        const dvec3 cell = floor(point / Probe::kCell);
        const auto contact =
            probe.query().closest_contact({ivec3(cell), number, number + 1, 0, OOZE_ALL_LAYERS},
                                          point / Probe::kCell - cell, 0, float(reach / Probe::kCell + 1), vec3(0));
        if (contact.collider < 0) return {};
        const double distance = contact.distance * Probe::kCell;
        return SurfacePlace{point - dvec3(contact.normal) * distance, contact.normal, distance};
    }
};

Shell shell_of(const soft::Body& body) {
    Shell shell = {body.origin(), {}, body.form().hull.faces};
    for (const soft::Point& point : body.points()) shell.points.push_back(point.position);
    return shell;
}

Shell shell_of(World& world, const Hunter& hunter) {
    const Model& model = world.models().get(hunter.model());
    Shell shell = {hunter.crawler.footing().point};
    for (const Vertex& vertex :
         crawl::deform(hunter.crawler.pose(model), world.models().vertices_of(model), world.probes()[hunter.def.mask]))
        shell.points.push_back(vertex.position);
    for (const uvec4& triangle : world.models().triangles_of(model)) shell.faces.emplace_back(triangle);
    return shell;
}

Box<double> bounds_of(const sprite::Actor& actor) {
    const sprite::Pose pose = actor.pose();
    Box<double> bounds;
    for (int corner = 0; corner < 4; ++corner)
        bounds.include(pose.to_world(actor.frame().corner + vec2(actor.frame().size * ivec2(tile_corner(corner)))));
    return bounds.grown(0.5 * length(bounds.size())); // a melting one bulges
}

/// Calls ask(name, figure) for each body that the query takes, and whose bounds pass is_near(). A collider is not
/// searched further than `reach` from a point.
template <class IsNear, class Ask>
void for_each_figure(World& world, const OozeQueryDef& query, double reach, const IsNear& is_near, const Ask& ask) {
    const auto takes = [&](const OozeBody& name, uint32_t layers) {
        return (query.kinds & uint32_t(name.kind)) != 0 && (query.mask & layers) != 0 && !is_same(name, query.ignored);
    };
    const Goos& goos = world.goos();
    for (int i = 0; i < goos.count(); ++i) {
        if (!takes(name_of(goos[i].id), goos[i].body.layers.own)) continue;
        const dvec3 drift = goos.drift_of(i);
        const Box<double> bounds = goos.solver().settled_motion(i).bounds.grown(2 * goos[i].body.cell_size);
        if (is_near({bounds.low + drift, bounds.high + drift}))
            ask(name_of(goos[i].id), GooFigure{goos.solver().glimpse(i).sketch, drift});
    }
    for (int i = 0; i < world.softs().solver().count(); ++i) {
        const soft::Body& body = world.softs().solver()[i];
        const OozeBody name = name_of(world.softs().skin(i).id);
        if (takes(name, body.layers.own) && is_near(body.bounds().grown(body.clearance()))) ask(name, shell_of(body));
    }
    for (const Hunter& hunter : world.crawlers().all()) {
        if (hunter.steers_goo() || !takes(name_of(hunter.id), hunter.def.layers)) continue;
        const Box<float> bounds = crawl::bounds_of(hunter.crawler.pose(world.models().get(hunter.model())));
        const dvec3 root = hunter.crawler.footing().point;
        if (is_near({root + dvec3(bounds.low), root + dvec3(bounds.high)}))
            ask(name_of(hunter.id), shell_of(world, hunter));
    }
    for (size_t i = 0; const sprite::Actor& actor : world.sprites().all()) {
        const OozeBody name = name_of(world.sprites().id_of(i++));
        if (actor.def.plain == 0 && takes(name, actor.def.layers) && is_near(bounds_of(actor)))
            ask(name, SpriteFigure{actor});
    }
    const auto solids = world.level().all();
    for (int i = 0; (query.kinds & OOZE_BODY_COLLIDER) != 0 && i < int(solids.size()); ++i) {
        if (takes(solids[i].name, solids[i].layers.own) &&
            (solids[i].shape == kShapePlane || is_near(solids[i].rough_bounds().grown(1e-6))))
            ask(solids[i].name, ColliderFigure{world.probes()[OOZE_ALL_LAYERS], i, reach});
    }
}

OozeHit hit_on(const OozeBody& name, const SurfacePlace& place) {
    OozeHit hit = {.distance = place.distance, .body = name};
    store3(place.point, hit.point), store3(place.normal, hit.normal);
    return hit;
}

} // namespace

OozeHit cast_ray(World& world, dvec3 origin, dvec3 direction, double reach, const OozeQueryDef& query) {
    OozeHit first{};
    const auto is_near = [&](const Box<double>& box) {
        const auto [enters, leaves] = box.cut(origin, direction, reach);
        return enters <= leaves;
    };
    // Of sprites in one plane, the later is drawn on top, and so is hit.
    for_each_figure(world, query, 0, is_near, [&](const OozeBody& name, const auto& figure) {
        if (const Place place = figure.cast(origin, direction, reach))
            first = hit_on(name, *place), reach = place->distance;
    });
    return first;
}

std::vector<OozeHit> overlap_sphere(World& world, dvec3 center, double radius, const OozeQueryDef& query) {
    std::vector<OozeHit> hits;
    const auto is_near = [&](const Box<double>& box) { return box.grown(radius).overlaps({center, center}); };
    for_each_figure(world, query, radius, is_near, [&](const OozeBody& name, const auto& figure) {
        if (const Place place = figure.nearest(center); place && place->distance <= radius)
            hits.push_back(hit_on(name, *place));
    });
    std::ranges::stable_sort(hits, {}, &OozeHit::distance);
    return hits;
}

double depth_in(const Goos& goos, int goo, dvec3 point) {
    const Place place = GooFigure{goos.solver().glimpse(goo).sketch, goos.drift_of(goo)}.nearest(point);
    return place ? -place->distance : -distance(point, goos.solver().settled_motion(goo).center);
}

} // namespace ooze
