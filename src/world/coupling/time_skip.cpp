#include "world/coupling/time_skip.h"

#include <algorithm>

#include "world/world.h"

namespace ooze {
namespace {

using Jump = HostColliders::Jump;

/// Goo or a soft body near a collider that jumps.
struct CarriedBody {
    Box<double> bounds;
    Vector<dvec3> points; ///< samples of the body's surface
    double tolerance;     ///< metres by which `points` may penetrate a collider
    Layers layers;
    OozeBody support; ///< the collider that supports the body, or of kind OOZE_BODY_NONE
    dvec3 shift{0};
};

/// The collider that bears most of a body's weight.
OozeBody support_among(std::span<const ContactLoad> loads, dvec3 gravity) {
    OozeBody support{};
    double greatest = 0;
    for (const ContactLoad& load : loads) {
        // Ground that is falling away bears no load, but still counts as the body's support.
        const bool is_ground = dot(load.normal, gravity) < -0.5 * length(gravity);
        const double borne = max(dot(load.impulse, gravity), is_ground ? 1e-30 : 0);
        if (borne <= greatest) continue;
        greatest = borne;
        support = load.on.kind == OOZE_BODY_COLLIDER ? load.on : OozeBody{};
    }
    return support;
}

class TimeSkip {
public:
    explicit TimeSkip(World& world) : world_(world), level_(world.level()) {}

    void take(const Jump& jump) {
        const Collider& collider = level_.collider(jump.index);
        const Box<double> bounds = collider.loose_bounds();
        const double turning = distance(jump.rotation * dvec3(1, 0, 0), dvec3(1, 0, 0)) +
                               distance(jump.rotation * dvec3(0, 1, 0), dvec3(0, 1, 0));
        Box<double> swept = bounds;
        swept.include(bounds.shifted(jump.shift));
        swept = swept.grown(turning * (length(collider.offset) + length(collider.half_size)));
        for_each_near(swept, [&](CarriedBody& carried_body) {
            if (!carried_body.layers.sees(collider.layers.own)) return;
            const dvec3 center = carried_body.bounds.center();
            const dvec3 shift = is_same(carried_body.support, collider.name) ? jump.moved(center) - center
                                                                             : push_on(carried_body, jump, swept);
            if (length(shift) > length(carried_body.shift)) carried_body.shift = shift;
        });
        constexpr double kRiderGap = 0.05; // m
        carry_crawlers(jump, bounds.grown(kRiderGap));
        carry_sprites(jump, bounds.grown(kRiderGap));
    }

    /// Call after the colliders have jumped.
    void move_passengers() {
        Vector<CarriedBody*> moved;
        for (auto& [key, carried_body] : carried_) {
            if (carried_body.shift != dvec3(0)) moved.push_back(&carried_body);
        }
        // Slime that lies on other slime moves with the slime below.
        for (size_t i = 0; i < moved.size(); ++i) {
            for_each_near(moved[i]->bounds.grown(moved[i]->tolerance), [&](CarriedBody& other) {
                if (other.shift != dvec3(0) || other.support.kind != OOZE_BODY_NONE ||
                    !other.layers.meets(moved[i]->layers))
                    return;
                other.shift = moved[i]->shift;
                moved.push_back(&other);
            });
        }
        for (auto& [key, carried_body] : carried_) {
            const auto [kind, index] = key;
            const dvec3 shift = kept_out_of_walls(carried_body);
            if (length(shift) < 0.02 * carried_body.tolerance) continue;
            if (kind == OOZE_BODY_GOO) {
                world_.goos().translate(index, shift, level_);
                world_.carried_colliders().translate_held(index, shift);
            } else if (!world_.softs().solver()[index].is_pinned()) {
                world_.softs().translate(index, shift);
            }
        }
    }

private:
    CarriedBody carried_goo(int goo) const {
        const GooBodies& goos = world_.goos();
        const GooReadback& readback = goos.solver().readback(goo);
        const dvec3 drift = goos.drift_of(goo);
        CarriedBody carried_body = {goos.solver().settled_motion(goo).bounds.shifted(drift),
                                    {},
                                    goos[goo].body.cell_size,
                                    goos[goo].body.layers,
                                    support_among(readback.loads, goos.goo_commands(goo).gravity)};
        readback.density_grid.for_each_surface_point(
            [&](dvec3 point) { carried_body.points.push_back(point + drift); });
        return carried_body;
    }

    CarriedBody carried_soft(int soft) const {
        const soft::SolverBody& member = world_.softs().solver().member(soft);
        const soft::SoftBody& body = member.body;
        CarriedBody carried_body = {body.bounds(),
                                    {},
                                    10 * body.clearance(),
                                    body.layers,
                                    support_among(member.loads, world_.goos().gravity())};
        for (const soft::MassPoint& point : body.points())
            carried_body.points.push_back(body.origin() + dvec3(point.position));
        return carried_body;
    }

    template <class Visit>
    void for_each_near(const Box<double>& box, const Visit& visit) {
        for (const int kind : {OOZE_BODY_GOO, OOZE_BODY_SOFT}) {
            Vector<int> near;
            (kind == OOZE_BODY_GOO ? world_.goos().tree() : world_.softs().solver().tree()).find(box, near);
            for (const int index : near) {
                auto known = carried_.find({kind, index});
                if (known == carried_.end()) {
                    known = carried_
                                .emplace(std::pair(kind, index),
                                         kind == OOZE_BODY_GOO ? carried_goo(index) : carried_soft(index))
                                .first;
                }
                if (known->second.bounds.grown(2 * known->second.tolerance).overlaps(box)) visit(known->second);
            }
        }
    }

    /// The smallest shift that keeps a body ahead of a collider that jumps into the body.
    dvec3 push_on(const CarriedBody& carried_body, const Jump& jump, const Box<double>& swept) const {
        const LevelProbe& probe = world_.probes()[OOZE_ALL_LAYERS];
        probe.gather(int(level_.planes().size()) + jump.index);
        dvec3 push(0);
        for (const dvec3& point : carried_body.points) {
            const dvec3 way = point - jump.moved_back(point);
            if (!swept.overlaps({point, point}) || way == dvec3(0)) continue;
            const auto hit = probe.cast_at_gathered(point + normalize(way) * carried_body.tolerance, point - way);
            if (!hit) continue;
            const dvec3 normal = hit->normal;
            const double depth = min(dot(jump.moved(hit->point) - point, normal), dot(way, normal));
            if (depth > length(push)) push = normal * depth;
        }
        return push;
    }
    /// The body's shift, less any part that would take the body through a wall.
    /// The carried_body's shift, less any part that would take the carried_body through a wall.
    dvec3 kept_out_of_walls(const CarriedBody& carried_body) const {
        constexpr size_t kMaxRays = 128;
        constexpr int kMaxWalls = 2;
        const LevelProbe& probe = world_.probes()[carried_body.layers.mask];
        dvec3 shift = carried_body.shift;
        for (int wall = 0; wall < kMaxWalls && shift != dvec3(0); ++wall) {
            dvec3 correction(0);
            for (size_t i = 0; i < carried_body.points.size(); i += carried_body.points.size() / kMaxRays + 1) {
                const dvec3 end = carried_body.points[i] + shift;
                const auto hit = probe.cast(carried_body.points[i], end);
                if (!hit || world_.colliders().has_timed_move(hit->collider - int(level_.planes().size()))) continue;
                const double depth = dot(hit->point - end, dvec3(hit->normal));
                if (depth > length(correction)) correction = dvec3(hit->normal) * depth;
            }
            shift += correction;
        }
        return shift;
    }

    bool is_jumping(int number, const Jump& jump) const { return number == int(level_.planes().size()) + jump.index; }

    void carry_crawlers(const Jump& jump, const Box<double>& bounds) {
        Vector<int> near;
        world_.crawlers().tree().find(bounds, near);
        for (const int index : near) {
            const CrawlerBody& crawler_body = world_.crawlers().all()[index];
            if (is_jumping(crawler_body.crawler.find_ground(world_.probes()[crawler_body.def.mask]), jump))
                world_.crawlers().carry(index, [&](dvec3 point) { return jump.moved(point); });
        }
    }

    void carry_sprites(const Jump& jump, const Box<double>& bounds) {
        SpriteBodies& sprites = world_.sprites();
        Vector<int> near;
        sprites.tree().find(bounds, near);
        for (const int index : near) {
            sprite::SpriteBody& actor = sprites[sprites.id_of(index)];
            if (is_jumping(actor.mover.find_ground(world_.probes()[actor.def.mask]), jump))
                actor.mover.place(jump.moved(actor.mover.foot()), false);
        }
    }

    World& world_;
    Level& level_;
    OrderedMap<std::pair<int, int>, CarriedBody> carried_; ///< keyed by body kind and index
};

} // namespace

void skip_time(World& world, double now, double dropped) {
    const Vector<Jump> jumps = world.colliders().drop_time(now, dropped);
    TimeSkip skip(world);
    for (const Jump& jump : jumps) skip.take(jump);
    for (const Jump& jump : jumps) world.colliders().take_jump(jump);
    skip.move_passengers();
}

} // namespace ooze
