#include "playground/mouse_picker.h"

#include <array>
#include <utility>

namespace playground {
namespace {

using namespace stage;

constexpr double kFar = 1e6; // m

std::optional<size_t> first_of(size_t count, const auto& matches) {
    for (size_t i = 0; i < count; ++i) {
        if (matches(i)) return i;
    }
    return {};
}

} // namespace

void MousePicker::press(const Simulation& simulation, const Ray& ray, bool is_local) {
    hand_ = int(is_local);
    OozeQueryDef query;
    ooze_query_def_init(&query, sizeof query);
    query.kinds |= OOZE_BODY_COLLIDER;
    const vec3 direction = ray.direction;
    check(ooze_world_cast_ray(simulation.world(), &ray.origin.x, &direction.x, kFar, &query, &hit_, sizeof hit_));
    is_down_ = true;
    has_dragged_ = false;
}

std::optional<size_t> MousePicker::pressed_index(const Simulation& simulation) const {
    const Scene& scene = simulation.scene();
    const auto& as = hit_.body.as;
    switch (hit_.body.kind) {
        case OOZE_BODY_COLLIDER:
            return first_of(scene.colliders.size(),
                            [&](size_t i) { return is_same_id(simulation.collider_id(i), as.collider); });
        case OOZE_BODY_SOFT:
            return first_of(scene.softs.size(),
                            [&](size_t i) { return is_same_id(simulation.soft_bodies().id(i), as.soft); });
        case OOZE_BODY_CRAWLER:
            return first_of(scene.crawlers.size(),
                            [&](size_t i) { return is_same_id(simulation.crawlers().id(i), as.crawler); });
        case OOZE_BODY_SPRITE:
            return first_of(scene.sprites.size(),
                            [&](size_t i) { return is_same_id(simulation.sprites().id(i), as.sprite); });
        case OOZE_BODY_GOO:
            for (const Simulation::GooPiece& piece : simulation.pieces()) {
                if (is_same_id(piece.id, as.goo)) return piece.origin;
            }
            [[fallthrough]];
        default: return {};
    }
}

std::optional<TableRef> MousePicker::pressed_table(const Simulation& simulation) const {
    const std::optional<size_t> index = pressed_index(simulation);
    if (!index) return {};
    switch (hit_.body.kind) {
        case OOZE_BODY_COLLIDER: return TableRef{"collider", *index};
        case OOZE_BODY_GOO: return TableRef{"goo", *index};
        case OOZE_BODY_CRAWLER: return TableRef{"crawler", *index};
        case OOZE_BODY_SPRITE: return TableRef{"sprite", *index};
        default: break;
    }
    const std::vector<SceneSoft>& softs = simulation.scene().softs;
    TableRef place = {"soft"};
    for (size_t i = 1; i <= *index; ++i) place.index += size_t(softs[i].source != softs[i - 1].source);
    return place;
}

bool MousePicker::drag(Simulation& simulation, const Camera& camera, const Ray& ray) {
    const std::optional<size_t> index = is_down_ ? pressed_index(simulation) : std::nullopt;
    const int kind = hit_.body.kind;
    has_dragged_ = true;
    if (!index || kind == OOZE_BODY_CRAWLER ||
        (kind == OOZE_BODY_COLLIDER && simulation.scene().colliders[*index].def.mass == 0))
        return false;
    OozeWorld* world = simulation.world();
    const dvec3 point = make_vec3(hit_.point);
    if (!std::exchange(is_carrying_, true)) {
        if (kind == OOZE_BODY_GOO) check(ooze_goo_grab_with(world, hit_.body.as.goo, hand_, hit_.point));
        if (kind == OOZE_BODY_SOFT) check(ooze_soft_grab(world, hit_.body.as.soft, hit_.point));
        if (kind == OOZE_BODY_COLLIDER) grab_offset_ = point - simulation.colliders().memory.states[*index].position;
        if (kind == OOZE_BODY_SPRITE) {
            const dvec3 center = make_vec3(simulation.sprites().state(*index).center);
            std::erase_if(thrown_sprites_,
                          [&](const ThrownSprite& thrown) { return is_same_id(thrown.sprite, hit_.body.as.sprite); });
            held_sprite_ = {hit_.body.as.sprite, center, dvec3(0),
                            std::min(center.y, simulation.scene().sprites[*index].def.position[1])};
            grab_offset_ = point - center;
        }
    }
    // Drag in a vertical plane that faces the camera, unless the camera looks steeply down.
    const dvec3 facing = std::abs(camera.forward().y) < 0.7 ? camera.forward() * dvec3(1, 0, 1) : camera.forward();
    const double along = dot(point - ray.origin, facing) / std::max(dot(ray.direction, facing), 0.1);
    grab_target_ = ray.origin + ray.direction * std::clamp(along, 0.0, kFar);
    if (simulation.scene().world.floor != 0)
        grab_target_.y = std::max(grab_target_.y, std::min(point.y, 0.1 * camera.view_radius()));
    if (kind == OOZE_BODY_GOO) check(ooze_goo_drag_with(world, hit_.body.as.goo, hand_, &grab_target_.x));
    if (kind == OOZE_BODY_SOFT) check(ooze_soft_drag(world, hit_.body.as.soft, &grab_target_.x));
    return true;
}

void MousePicker::release(Simulation& simulation, const std::string& target_body) {
    if (!std::exchange(is_down_, false)) return;
    if (!has_dragged_) return click(simulation, target_body);
    if (!std::exchange(is_carrying_, false) || !pressed_index(simulation)) return;
    if (hit_.body.kind == OOZE_BODY_GOO) check(ooze_goo_release_with(simulation.world(), hit_.body.as.goo, hand_));
    if (hit_.body.kind == OOZE_BODY_SOFT) check(ooze_soft_release(simulation.world(), hit_.body.as.soft));
    if (held_sprite_) thrown_sprites_.push_back(*std::exchange(held_sprite_, {}));
}

void MousePicker::click(Simulation& simulation, const std::string& target_body) {
    constexpr float kStrength = 1.5;
    OozeWorld* world = simulation.world();
    const std::vector<SceneCrawler>& crawlers = simulation.scene().crawlers;
    if (hit_.body.kind != OOZE_BODY_COLLIDER && !pressed_index(simulation)) return;
    switch (hit_.body.kind) {
        case OOZE_BODY_GOO:
            return hand_ != 0 ? paint(simulation)
                              : check(ooze_goo_poke(world, hit_.body.as.goo, hit_.point, kStrength));
        case OOZE_BODY_SOFT: return check(ooze_soft_poke(world, hit_.body.as.soft, hit_.point, kStrength));
        case OOZE_BODY_SPRITE:
            return check(ooze_sprite_poke(world, hit_.body.as.sprite, hit_.point, kStrength, nullptr));
        case OOZE_BODY_CRAWLER: crawler_index_ = *pressed_index(simulation); break;
        default: break;
    }
    if (crawler_index_ >= crawlers.size() || crawlers[crawler_index_].def.navigates == 0) {
        crawler_index_ = first_of(crawlers.size(), [&](size_t i) {
                             return crawlers[i].def.navigates != 0;
                         }).value_or(crawlers.size());
        if (crawler_index_ == crawlers.size()) return;
    }
    if (hit_.body.kind == OOZE_BODY_COLLIDER)
        check(simulation.crawlers().send(crawler_index_, {.point = make_vec3(hit_.point)}));
    else if (target_body != crawlers[crawler_index_].name && target_body != crawlers[crawler_index_].goo &&
             !target_body.empty())
        check(simulation.crawlers().send(crawler_index_, {.body = target_body}));
}

void MousePicker::paint(Simulation& simulation) {
    constexpr std::array kDyes = {vec3(0.1, 6, 4), vec3(0.1, 0.8, 8), vec3(3, 6, 0.1), vec3(5, 0.3, 6)}; // per width
    const OozeGooState state = state_of(simulation.world(), hit_.body.as.goo);
    const float width = state.cell_size * std::cbrt(float(state.particle_count) / 8);
    const vec3 absorption = kDyes[paint_count_++ % kDyes.size()] * (2 / width);
    check(ooze_goo_paint(simulation.world(), hit_.body.as.goo, hit_.point, 0.35f * width, &absorption.x));
}

void MousePicker::pull_prop(Simulation& simulation, double seconds) const {
    constexpr double kStiffness = 14, kMaxSpeed = 12; // 1/s, and m/s
    const std::optional<size_t> index = pressed_index(simulation);
    if (!index) return;
    RigidState& body = simulation.colliders().memory.states[*index];
    const dvec3 velocity = (grab_target_ - grab_offset_ - body.position) * std::min(kStiffness, 0.8 / seconds);
    body.velocity = velocity * (kMaxSpeed / std::max(length(velocity), kMaxSpeed));
    body.spin *= std::exp(-kStiffness * seconds);
}

void MousePicker::update(Simulation& simulation, double seconds) {
    constexpr double kGravity = 9.81, kSlideDamping = 8; // m/s^2, and 1/s
    if (seconds == 0) return;
    if (is_carrying_ && hit_.body.kind == OOZE_BODY_COLLIDER) pull_prop(simulation, seconds);
    const auto place = [&](const ThrownSprite& thrown) {
        check(ooze_sprite_place(simulation.world(), thrown.sprite, &thrown.center.x, nullptr));
    };
    if (held_sprite_) {
        const dvec3 center = max(grab_target_ - grab_offset_, dvec3(-kFar, held_sprite_->ground, -kFar));
        const dvec3 velocity = (center - std::exchange(held_sprite_->center, center)) / seconds;
        held_sprite_->velocity = mix(velocity, held_sprite_->velocity, std::exp(-20 * seconds));
        place(*held_sprite_);
    }
    for (ThrownSprite& thrown : thrown_sprites_) {
        thrown.velocity.y -= kGravity * seconds;
        thrown.center += thrown.velocity * seconds;
        if (thrown.center.y <= thrown.ground) {
            thrown.center.y = thrown.ground;
            thrown.velocity *= dvec3(1, 0, 1) * std::exp(-kSlideDamping * seconds);
        }
        place(thrown);
    }
    std::erase_if(thrown_sprites_, [](const ThrownSprite& thrown) {
        return thrown.center.y == thrown.ground && length(thrown.velocity) < 0.05;
    });
}

void MousePicker::forget(Simulation& simulation) {
    has_dragged_ = true;
    release(simulation, "");
    held_sprite_.reset();
    thrown_sprites_.clear();
}

void MousePicker::release_all(Simulation& simulation) {
    forget(simulation);
    // A scripted grab takes priority, so nothing is released in a scene that has one.
    if (std::ranges::count(simulation.scene().events, Action::kGrab, &Event::action) > 0) return;
    for (const Simulation::GooPiece& piece : simulation.pieces()) {
        for (const int hand : {0, 1}) check(ooze_goo_release_with(simulation.world(), piece.id, hand));
    }
    for (size_t i = 0; i < simulation.scene().softs.size(); ++i)
        check(ooze_soft_release(simulation.world(), simulation.soft_bodies().id(i)));
}

} // namespace playground
