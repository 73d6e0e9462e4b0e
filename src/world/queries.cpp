#include "world/queries.h"

#include <algorithm>

#include "crawl/cpu_deform.h"
#include "goo/surface/filters.h"
#include "goo/surface/query_surface.h"

namespace ooze {
namespace {

using OptionalSurfacePoint = std::optional<SurfaceHit>;

/// Each ...QueryShape adapts one kind of body to the cast() and nearest() that queries call.
struct GooQueryShape {
    const GooBodies& goos;
    int goo;
    dvec3 drift = goos.drift_of(goo);

    QuerySurface surface() const {
        const GooBody& body = goos[goo].body;
        return {goos.solver().readback(goo).density_grid, fill_scale_for(float(body.radius / body.cell_size), 0)};
    }
    OptionalSurfacePoint moved(OptionalSurfacePoint surface_point) const {
        if (surface_point) surface_point->point += drift;
        return surface_point;
    }
    OptionalSurfacePoint cast(dvec3 origin, dvec3 direction, double reach) const {
        return moved(surface().cast(origin - drift, direction, reach));
    }
    OptionalSurfacePoint nearest(dvec3 point) const { return moved(surface().nearest(point - drift)); }
};

struct SpriteQueryShape {
    const sprite::SpriteBody& actor;

    OptionalSurfacePoint cast(dvec3 origin, dvec3 direction, double reach) const {
        const sprite::SpritePose pose = actor.pose();
        const double slope = dot(direction, pose.normal()), distance = dot(pose.foot - origin, pose.normal()) / slope;
        if (!(distance >= 0 && distance * (1 - 1e-9) <= reach) || !actor.shows_at(origin + direction * distance))
            return {};
        return SurfaceHit{origin + direction * distance, slope < 0 ? pose.normal() : -pose.normal(), distance};
    }

    OptionalSurfacePoint nearest(dvec3 point) const {
        constexpr int kSide = 32;
        const sprite::SpritePose pose = actor.pose();
        const sprite::SpriteFrame& frame = actor.frame();
        OptionalSurfacePoint best;
        for (int i = -1; i < kSide * kSide; ++i) {
            const vec2 fraction = (vec2(ivec2(i % kSide, i / kSide)) + 0.5f) / float(kSide);
            const dvec3 near = pose.to_world(i < 0 ? pose.to_frame(point) : frame.corner + vec2(frame.size) * fraction);
            if ((!best || distance(near, point) < best->distance) && actor.shows_at(near))
                best = {near, normalize_or(point - near, pose.normal()), distance(near, point)};
        }
        return best;
    }
};

struct ColliderQueryShape {
    const LevelProbe& probe;
    int number; ///< the collider's index in Level::all()
    double reach;

    // The ray is cast in short segments, which keeps floats precise and the search of a mesh narrow.
    OptionalSurfacePoint cast(dvec3 origin, dvec3 direction, double longest) const {
        const Collider& collider = probe.level().all()[number];
        if (collider.shape == kShapePlane) {
            const dvec3 normal = probe.gather(number)[0].axis_y;
            const double distance = dot(collider.position - origin, normal) / dot(direction, normal);
            if (dot(direction, normal) >= 0 || !(distance >= 0 && distance <= longest)) return {};
            return SurfaceHit{origin + direction * distance, normal, distance};
        }
        const auto [enters, leaves] = collider.loose_bounds().grown(LevelProbe::kCell).cut(origin, direction, longest);
        const int legs = enters > leaves ? 0 : int(clamp((leaves - enters) / 2, 1.0, 1000.0));
        const auto point_at = [&, from = enters, to = leaves](double leg) {
            return origin + direction * mix(from, to, min(leg / legs, 1.0));
        };
        probe.gather(number);
        for (int leg = 0; leg < legs; ++leg) {
            if (const auto hit = probe.cast_at_gathered(point_at(leg), point_at(leg + 1.01)))
                return SurfaceHit{hit->point, hit->normal, distance(hit->point, origin)};
        }
        return {};
    }

    OptionalSurfacePoint nearest(dvec3 point) const {
        const dvec3 cell = floor(point / LevelProbe::kCell);
        probe.gather(number);
        const auto contact =
            probe.query().closest_contact({ivec3(cell), 0, 1, 0, OOZE_ALL_LAYERS}, point / LevelProbe::kCell - cell, 0,
                                          float(reach / LevelProbe::kCell + 1), vec3(0));
        if (contact.collider < 0) return {};
        const double distance = contact.distance * LevelProbe::kCell;
        return SurfaceHit{point - dvec3(contact.normal) * distance, contact.normal, distance};
    }
};

ClosedMesh shell_of(const soft::SoftBody& body) {
    ClosedMesh shell = {body.origin(), {}, body.rest_shape().hull.faces};
    for (const soft::MassPoint& point : body.points()) shell.points.push_back(point.position);
    return shell;
}

ClosedMesh shell_of(World& world, const CrawlerBody& crawler_body) {
    const Model& model = world.models().get(crawler_body.model());
    ClosedMesh shell = {crawler_body.crawler.footing().point};
    for (const Vertex& vertex : crawl::deform(crawler_body.crawler.pose(model), world.models().vertices_of(model),
                                              world.probes()[crawler_body.def.mask], false))
        shell.points.push_back(vertex.position);
    for (const uvec4& triangle : world.models().triangles_of(model)) shell.faces.emplace_back(triangle);
    return shell;
}

/// Of two bodies at the same distance, a ray hits the one of greater rank. Among sprites, the one drawn on top ranks
/// highest.
using Rank = std::pair<int, int>;

/// Calls test(name, rank, shape) for each body that the query accepts and search(tree, visit) visits. is_near(box)
/// skips a body that only its looser box in the tree brought near. A collider is searched up to `reach` metres from a
/// point.
template <class Search, class IsNear, class Test>
void for_each_query_shape(World& world, const OozeQueryDef& query, double reach, const Search& search,
                          const IsNear& is_near, const Test& test) {
    const auto accepts = [&](const OozeBody& name, uint32_t layers) {
        return (query.mask & layers) != 0 && !is_same(name, query.ignored);
    };
    const auto search_kind = [&](OozeBodyKind kind, const BoxTree& tree, const auto& visit) {
        if ((query.kinds & uint32_t(kind)) != 0) search(tree, visit);
    };
    // The kinds that are quickest to hit come first, since a hit shortens a ray.
    const auto test_collider = [&](int i) {
        const std::span<const Collider> solids = world.level().all();
        if (size_t(i) < solids.size() && accepts(solids[i].name, solids[i].layers.own))
            test(solids[i].name, Rank(4, i), ColliderQueryShape{world.probes()[OOZE_ALL_LAYERS], i, reach});
    };
    for (int i = 0; (query.kinds & OOZE_BODY_COLLIDER) != 0 && i < std::ssize(world.level().planes()); ++i)
        test_collider(i);
    search_kind(OOZE_BODY_COLLIDER, world.level().tree(), test_collider);
    search_kind(OOZE_BODY_SPRITE, world.sprites().tree(), [&](int i) {
        const sprite::SpriteBody& actor = world.sprites().all()[i];
        const OozeBody name = name_of(world.sprites().id_of(i));
        if (accepts(name, actor.def.layers)) test(name, Rank(3, i), SpriteQueryShape{actor});
    });
    search_kind(OOZE_BODY_SOFT, world.softs().solver().tree(), [&](int i) {
        const soft::SoftBody& body = world.softs().solver()[i];
        const OozeBody name = name_of(world.softs().skin(i).id);
        if (accepts(name, body.layers.own) && is_near(body.bounds().grown(body.clearance())))
            test(name, Rank(1, i), shell_of(body));
    });
    search_kind(OOZE_BODY_GOO, world.goos().tree(), [&](int i) {
        const GooBodies& goos = world.goos();
        if (accepts(name_of(goos[i].id), goos[i].body.layers.own))
            test(name_of(goos[i].id), Rank(0, i), GooQueryShape{goos, i});
    });
    search_kind(OOZE_BODY_CRAWLER, world.crawlers().tree(), [&](int i) {
        const CrawlerBody& crawler_body = world.crawlers().all()[i];
        if (accepts(name_of(crawler_body.id), crawler_body.def.layers))
            test(name_of(crawler_body.id), Rank(2, i), shell_of(world, crawler_body));
    });
}

OozeHit hit_on(const OozeBody& name, const SurfaceHit& surface_point) {
    OozeHit hit = {.distance = surface_point.distance, .body = name};
    store3(surface_point.point, hit.point);
    store3(surface_point.normal, hit.normal);
    return hit;
}

} // namespace

OozeHit cast_ray(World& world, dvec3 origin, dvec3 direction, double reach, const OozeQueryDef& query) {
    constexpr double kTie = 1e-9; // relative difference in distance that counts as a tie
    OozeHit first{};
    Rank first_rank;
    double furthest = reach;
    const auto search = [&](const BoxTree& tree, const auto& visit) {
        tree.for_each_on_ray(origin, direction, furthest, visit);
    };
    const auto is_near = [&](const Box<double>& box) {
        const auto [enters, leaves] = box.cut(origin, direction, furthest);
        return enters <= leaves;
    };
    // Each shape gets the whole ray, so that the hit does not depend on the order of the tests.
    for_each_query_shape(world, query, 0, search, is_near, [&](const OozeBody& name, Rank rank, const auto& shape) {
        const OptionalSurfacePoint surface_point = shape.cast(origin, direction, reach);
        if (!surface_point) return;
        const bool is_first = first.body.kind == OOZE_BODY_NONE ||
                              surface_point->distance < first.distance * (rank > first_rank ? 1 + kTie : 1 - kTie) ||
                              (surface_point->distance == first.distance && rank > first_rank);
        if (!is_first) return;
        first = hit_on(name, *surface_point);
        first_rank = rank;
        furthest = surface_point->distance * (1 + kTie);
    });
    return first;
}

Vector<OozeHit> overlap_sphere(World& world, dvec3 center, double radius, const OozeQueryDef& query) {
    const Box<double> around = Box<double>{center, center}.grown(radius);
    Vector<std::pair<OozeHit, Rank>> found;
    const auto search = [&](const BoxTree& tree, const auto& visit) { tree.for_each_overlap(around, visit); };
    const auto is_near = [&](const Box<double>& box) { return box.overlaps(around); };
    for_each_query_shape(world, query, radius, search, is_near,
                         [&](const OozeBody& name, Rank rank, const auto& shape) {
                             if (const OptionalSurfacePoint surface_point = shape.nearest(center);
                                 surface_point && surface_point->distance <= radius)
                                 found.emplace_back(hit_on(name, *surface_point), rank);
                         });
    std::ranges::sort(found, {}, [](const auto& each) { return std::pair(each.first.distance, each.second); });
    Vector<OozeHit> hits(found.size());
    std::ranges::transform(found, hits.begin(), [](const auto& each) { return each.first; });
    return hits;
}

double depth_in(const GooBodies& goos, int goo, dvec3 point) {
    const OptionalSurfacePoint surface_point = GooQueryShape{goos, goo}.nearest(point);
    return surface_point ? -surface_point->distance : -distance(point, goos.solver().settled_motion(goo).center);
}

} // namespace ooze
