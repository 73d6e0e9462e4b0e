#include "playground/player.h"

#include <algorithm>
#include <utility>

namespace playground {
namespace {

using namespace stage;

constexpr double kRunning = 1.05, kJumping = 2.3; // paces

template <class Body>
std::optional<size_t> number_in(const std::vector<Body>& bodies, const std::string& name) {
    const auto found = std::ranges::find(bodies, name, &Body::name);
    return found != bodies.end() ? std::optional(size_t(found - bodies.begin())) : std::nullopt;
}

/// Likeliest first. Of a soft body's copies, only one.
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

dvec3 level(dvec3 vector) {
    const dvec3 flat(vector.x, 0, vector.z);
    return length(flat) > 1e-9 ? normalize(flat) : dvec3(0);
}

} // namespace

void Player::find_body(const Simulation& simulation) {
    const std::vector<std::string> names = drivable(simulation.scene());
    if (std::ranges::count(names, name_) > 0) return;
    const std::string& followed = simulation.scene().camera.follow;
    take_body(std::ranges::count(names, followed) > 0 ? followed : names.empty() ? "" : names[0]);
}

void Player::take_next_body(Simulation& simulation) {
    const std::vector<std::string> names = drivable(simulation.scene());
    if (names.empty()) return;
    if (is_moving_) move(simulation, vec3(0), 0);
    take_body(names[size_t(std::ranges::find(names, name_) - names.begin() + 1) % names.size()]);
}

dvec3 Player::center(const Simulation& simulation) const {
    const Scene& scene = simulation.scene();
    const double lead = simulation.stats().lead;
    if (number_in(scene.goos, name_)) {
        const OozeGooState state = state_of(simulation.world(), goo(simulation).id);
        return make_vec3(state.center) - dvec3(make_vec3(state.velocity)) * lead;
    }
    if (const auto crawler = number_in(scene.crawlers, name_))
        return make_vec3(simulation.crawlers().state(*crawler).root);
    return simulation.extent_of(name_).center;
}

double Player::radius(const Simulation& simulation) const {
    if (number_in(simulation.scene().goos, name_)) {
        const OozeGooState state = state_of(simulation.world(), goo(simulation).id);
        return state.cell_size * std::cbrt(state.particle_count * 3 / (32 * glm::pi<double>()));
    }
    const Extent extent = simulation.extent_of(name_);
    return length(extent.high - extent.low) / (2 * std::sqrt(3));
}

Simulation::Piece Player::goo(const Simulation& simulation) const {
    const std::optional<size_t> own = number_in(simulation.scene().goos, name_);
    if (!own) throw BadInput("only goo can do that; Tab changes what you drive");
    const size_t heir = simulation.heir_of(*own);
    const std::vector<Simulation::Piece> pieces = simulation.pieces();
    const auto found =
        std::ranges::find_if(pieces, [&](const auto& piece) { return is_same_id(piece.id, simulation.goo_id(heir)); });
    return found != pieces.end() ? *found : pieces.at(0);
}

void Player::drive(Simulation& simulation, const Camera& camera, vec2 stick, double seconds) {
    if (name_.empty()) return;
    gather(simulation);
    const dvec3 right = level(camera.axes()[0]);
    const bool is_side_on = camera.is_parallel() && std::abs(camera.forward().y) < 0.1;
    const dvec3 way = right * double(stick.x) + cross(dvec3(0, 1, 0), right) * double(is_side_on ? 0 : stick.y);
    if (!std::exchange(is_moving_, way != dvec3(0)) && !is_moving_) return;
    has_driven_ = true;
    move(simulation, way / std::max(length(way), 1.0) * (kRunning * pace(simulation)), seconds);
}

void Player::move(Simulation& simulation, vec3 velocity, double seconds) const {
    const Scene& scene = simulation.scene();
    OozeWorld* world = simulation.world();
    if (const auto sprite = number_in(scene.sprites, name_)) {
        check(ooze_sprite_move(world, simulation.sprites().id(*sprite), &velocity.x));
    } else if (const auto crawler = number_in(scene.crawlers, name_)) {
        const Errand ahead = {.point = center(simulation) + dvec3(velocity)};
        check(velocity == vec3(0) ? simulation.crawlers().stop(*crawler, nullptr)
                                  : simulation.crawlers().send(*crawler, ahead));
    } else if (const auto soft = number_in(scene.softs, name_)) {
        constexpr double kGrip = 12; // a second
        const OozeSoftState state = simulation.soft_bodies().state(*soft);
        const vec3 impulse =
            (velocity - make_vec3(state.velocity)) * vec3(1, 0, 1) * float(state.mass * std::min(kGrip * seconds, 1.0));
        check(ooze_soft_apply_impulse(world, simulation.soft_bodies().id(*soft), &impulse.x));
    } else {
        for (size_t i = 0; i < scene.crawlers.size(); ++i) {
            if (scene.crawlers[i].goo == name_) check(simulation.crawlers().stop(i, nullptr));
        }
        check(ooze_goo_move(world, goo(simulation).id, &velocity.x));
    }
}

void Player::jump(Simulation& simulation) const {
    if (name_.empty() || number_in(simulation.scene().crawlers, name_)) return;
    const auto speed = float(kJumping * pace(simulation));
    if (const auto sprite = number_in(simulation.scene().sprites, name_)) {
        check(ooze_sprite_jump(simulation.world(), simulation.sprites().id(*sprite), speed));
    } else if (const auto soft = number_in(simulation.scene().softs, name_)) {
        if (simulation.soft_bodies().state(*soft).grounded != 0)
            check(simulation.soft_bodies().carry_out({.action = Action::kJump, .body = *soft, .number = speed}));
    } else {
        check(ooze_goo_jump(simulation.world(), goo(simulation).id, speed));
    }
}

void Player::morph(Simulation& simulation, OozeShape shape) const {
    const Simulation::Piece piece = goo(simulation);
    OozeGooDef def = simulation.scene().goos[piece.origin].def;
    check(ooze_def_resolve(OOZE_DEF_GOO, &def));
    if (def.hold == 0) check(ooze_goo_set_hold(simulation.world(), piece.id, 1));
    check(ooze_goo_morph(simulation.world(), piece.id, shape, 0));
}

void Player::split(Simulation& simulation, const Camera& camera) const {
    simulation.split(goo(simulation), camera.axes()[0]);
}

void Player::merge(Simulation& simulation) {
    const Simulation::Piece own = goo(simulation);
    std::vector<Simulation::Piece> others = simulation.pieces();
    std::erase_if(others, [&](const auto& piece) { return is_same_id(piece.id, own.id); });
    if (others.empty()) throw BadInput("there is no other goo to merge with; split first");
    joining_.clear();
    for (const Simulation::Piece& piece : others) {
        if (piece.origin == own.origin) joining_.push_back(piece.id);
    }
    const dvec3 here = center(simulation);
    const auto gap = [&](const auto& piece) {
        return distance(make_vec3(state_of(simulation.world(), piece.id).center), here);
    };
    if (joining_.empty()) joining_.push_back(std::ranges::min(others, {}, gap).id);
    for (const OozeGooId other : joining_) check(ooze_goo_merge(simulation.world(), own.id, other));
}

void Player::gather(Simulation& simulation) {
    std::erase_if(joining_, [&](OozeGooId id) { return ooze_goo_exists(simulation.world(), id) == 0; });
    for (const OozeGooId other : joining_) {
        const OozeGooState state = state_of(simulation.world(), other);
        const dvec3 way = center(simulation) - make_vec3(state.center);
        const vec3 velocity = level(way) * (1.3 * kRunning * pace(simulation));
        check(ooze_goo_move(simulation.world(), other, &velocity.x));
        if (state.grounded != 0 && way.y > radius(simulation))
            check(ooze_goo_jump(simulation.world(), other, float(kJumping * pace(simulation))));
    }
}

void Player::spit(Simulation& simulation) const {
    const OozeGooId own = goo(simulation).id;
    const OozeGooState state = state_of(simulation.world(), own);
    const float* turn = state.orientation;
    const vec3 velocity = glm::quat(turn[3], turn[0], turn[1], turn[2]) * vec3(0, 1.8, 1.8) * float(pace(simulation));
    for (size_t i = 0; i < simulation.scene().colliders.size(); ++i) {
        if (is_same_id(simulation.collider(i).swallowed_by, own))
            return check(simulation.props().spit(own, i, velocity));
    }
    throw BadInput("it has swallowed nothing");
}

} // namespace playground
