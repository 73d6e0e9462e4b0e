#include "playground/player.h"

#include <algorithm>
#include <utility>

namespace playground {
namespace {

using namespace stage;

constexpr double kRunSpeed = 1.05, kJumpSpeed = 2.3; // multiples of speed_scale()

template <class Body>
std::optional<size_t> index_of(const std::vector<Body>& bodies, const std::string& name) {
    const auto found = std::ranges::find(bodies, name, &Body::name);
    return found != bodies.end() ? std::optional(size_t(found - bodies.begin())) : std::nullopt;
}

/// The bodies that can be driven, best candidate first. Only the first of a soft body's copies is listed.
std::vector<std::string> drivable(const Scene& scene) {
    std::vector<std::string> names;
    names.reserve(scene.goos.size());
    for (const SceneGoo& goo : scene.goos) names.push_back(goo.name);
    for (const SceneSprite& sprite : scene.sprites) {
        if (sprite.def.plain == 0)
            names.insert(sprite.def.hop > 0 ? names.begin() + ptrdiff_t(scene.goos.size()) : names.end(), sprite.name);
    }
    for (const SceneCrawler& crawler : scene.crawlers) {
        if (crawler.goo.empty() && crawler.def.navigates != 0) names.push_back(crawler.name);
    }
    for (size_t i = 0; i < scene.softs.size(); ++i) {
        if (i == 0 || scene.softs[i].source != scene.softs[i - 1].source) names.push_back(scene.softs[i].name);
    }
    return names;
}

dvec3 horizontal_direction(dvec3 vector) {
    const dvec3 flat(vector.x, 0, vector.z);
    return length(flat) > 1e-9 ? normalize(flat) : dvec3(0);
}

} // namespace

void PlayerController::find_body(const Simulation& simulation) {
    const std::vector<std::string> names = drivable(simulation.scene());
    if (std::ranges::count(names, name_) > 0) return;
    const std::string& followed = simulation.scene().camera.follow;
    take_body(std::ranges::count(names, followed) > 0 ? followed : names.empty() ? "" : names[0]);
}

void PlayerController::take_next_body(Simulation& simulation) {
    const std::vector<std::string> names = drivable(simulation.scene());
    if (names.empty()) return;
    if (is_moving_) move(simulation, vec3(0), 0);
    take_body(names[size_t(std::ranges::find(names, name_) - names.begin() + 1) % names.size()]);
}

dvec3 PlayerController::center(const Simulation& simulation) const {
    const Scene& scene = simulation.scene();
    const double lead = simulation.stats().lead;
    if (index_of(scene.goos, name_)) {
        const OozeGooState state = state_of(simulation.world(), goo(simulation).id);
        return make_vec3(state.center) - dvec3(make_vec3(state.velocity)) * lead;
    }
    if (const auto crawler = index_of(scene.crawlers, name_))
        return make_vec3(simulation.crawlers().state(*crawler).root);
    return simulation.extent_of(name_).center;
}

double PlayerController::radius(const Simulation& simulation) const {
    if (index_of(simulation.scene().goos, name_)) {
        const OozeGooState state = state_of(simulation.world(), goo(simulation).id);
        return state.cell_size * std::cbrt(state.particle_count * 3 / (32 * glm::pi<double>()));
    }
    const BodyExtent extent = simulation.extent_of(name_);
    return length(extent.high - extent.low) / (2 * std::sqrt(3));
}

Simulation::GooPiece PlayerController::goo(const Simulation& simulation) const {
    const std::optional<size_t> own = index_of(simulation.scene().goos, name_);
    if (!own) throw BadInput("only goo can do that; Tab changes what you drive");
    const size_t survivor = simulation.goo_containing(*own);
    const std::vector<Simulation::GooPiece> pieces = simulation.pieces();
    const auto found = std::ranges::find_if(
        pieces, [&](const auto& piece) { return is_same_id(piece.id, simulation.goo_id(survivor)); });
    return found != pieces.end() ? *found : pieces.at(0);
}

void PlayerController::drive(Simulation& simulation, const Camera& camera, vec2 stick, double seconds) {
    if (name_.empty()) return;
    steer_merging_pieces(simulation);
    const dvec3 right = horizontal_direction(camera.axes()[0]);
    const bool is_side_on = camera.is_parallel() && std::abs(camera.forward().y) < 0.1;
    const dvec3 direction = right * double(stick.x) + cross(dvec3(0, 1, 0), right) * double(is_side_on ? 0 : stick.y);
    if (!std::exchange(is_moving_, direction != dvec3(0)) && !is_moving_) return;
    has_driven_ = true;
    move(simulation, direction / std::max(length(direction), 1.0) * (kRunSpeed * speed_scale(simulation)), seconds);
}

void PlayerController::move(Simulation& simulation, vec3 velocity, double seconds) const {
    const Scene& scene = simulation.scene();
    OozeWorld* world = simulation.world();
    if (const auto sprite = index_of(scene.sprites, name_)) {
        check(ooze_sprite_move(world, simulation.sprites().id(*sprite), &velocity.x));
    } else if (const auto crawler = index_of(scene.crawlers, name_)) {
        const CrawlerGoal ahead = {.point = center(simulation) + dvec3(velocity)};
        check(velocity == vec3(0) ? simulation.crawlers().stop(*crawler, nullptr)
                                  : simulation.crawlers().send(*crawler, ahead));
    } else if (const auto soft = index_of(scene.softs, name_)) {
        constexpr double kResponseRate = 12; // 1/s
        const OozeSoftState state = simulation.soft_bodies().state(*soft);
        const vec3 impulse = (velocity - make_vec3(state.velocity)) * vec3(1, 0, 1) *
                             float(state.mass * std::min(kResponseRate * seconds, 1.0));
        check(ooze_soft_apply_impulse(world, simulation.soft_bodies().id(*soft), &impulse.x));
    } else {
        for (size_t i = 0; i < scene.crawlers.size(); ++i) {
            if (scene.crawlers[i].goo == name_) check(simulation.crawlers().stop(i, nullptr));
        }
        check(ooze_goo_move(world, goo(simulation).id, &velocity.x));
    }
}

void PlayerController::jump(Simulation& simulation) const {
    if (name_.empty() || index_of(simulation.scene().crawlers, name_)) return;
    const auto speed = float(kJumpSpeed * speed_scale(simulation));
    if (const auto sprite = index_of(simulation.scene().sprites, name_)) {
        check(ooze_sprite_jump(simulation.world(), simulation.sprites().id(*sprite), speed));
    } else if (const auto soft = index_of(simulation.scene().softs, name_)) {
        if (simulation.soft_bodies().state(*soft).grounded != 0)
            check(simulation.soft_bodies().apply_event(
                {.action = Action::kJump, .body = *soft, .value = glm::dvec4(speed)}));
    } else {
        check(ooze_goo_jump(simulation.world(), goo(simulation).id, speed));
    }
}

void PlayerController::morph(Simulation& simulation, OozeShape shape) const {
    const Simulation::GooPiece piece = goo(simulation);
    OozeGooDef def = simulation.scene().goos[piece.origin].def;
    check(ooze_def_resolve(OOZE_DEF_GOO, &def));
    if (def.hold == 0) check(ooze_goo_set_hold(simulation.world(), piece.id, 1));
    check(ooze_goo_morph(simulation.world(), piece.id, shape, 0));
}

void PlayerController::split(Simulation& simulation, const Camera& camera) const {
    simulation.split(goo(simulation), camera.axes()[0]);
}

void PlayerController::merge(Simulation& simulation) {
    const Simulation::GooPiece own = goo(simulation);
    std::vector<Simulation::GooPiece> others = simulation.pieces();
    std::erase_if(others, [&](const auto& piece) { return is_same_id(piece.id, own.id); });
    if (others.empty()) throw BadInput("there is no other goo to merge with; split first");
    merging_.clear();
    for (const Simulation::GooPiece& piece : others) {
        if (piece.origin == own.origin) merging_.push_back(piece.id);
    }
    const dvec3 here = center(simulation);
    const auto gap = [&](const auto& piece) {
        return distance(make_vec3(state_of(simulation.world(), piece.id).center), here);
    };
    if (merging_.empty()) merging_.push_back(std::ranges::min(others, {}, gap).id);
    for (const OozeGooId other : merging_) check(ooze_goo_merge(simulation.world(), own.id, other));
}

void PlayerController::steer_merging_pieces(Simulation& simulation) {
    std::erase_if(merging_, [&](OozeGooId id) { return ooze_goo_exists(simulation.world(), id) == 0; });
    for (const OozeGooId other : merging_) {
        const OozeGooState state = state_of(simulation.world(), other);
        const dvec3 direction = center(simulation) - make_vec3(state.center);
        const vec3 velocity = horizontal_direction(direction) * (1.3 * kRunSpeed * speed_scale(simulation));
        check(ooze_goo_move(simulation.world(), other, &velocity.x));
        if (state.grounded != 0 && direction.y > radius(simulation))
            check(ooze_goo_jump(simulation.world(), other, float(kJumpSpeed * speed_scale(simulation))));
    }
}

void PlayerController::spit(Simulation& simulation) const {
    const OozeGooId own = goo(simulation).id;
    const OozeGooState state = state_of(simulation.world(), own);
    const float* rotation = state.orientation;
    const vec3 velocity = glm::quat(rotation[3], rotation[0], rotation[1], rotation[2]) * vec3(0, 1.8, 1.8) *
                          float(speed_scale(simulation));
    for (size_t i = 0; i < simulation.scene().colliders.size(); ++i) {
        if (is_same_id(simulation.collider(i).swallowed_by, own))
            return check(simulation.colliders().spit(own, i, velocity));
    }
    throw BadInput("the goo has swallowed nothing");
}

} // namespace playground
