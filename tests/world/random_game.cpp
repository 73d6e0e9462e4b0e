#include "world/random_game.h"

#include <fmt/format.h>

#include <numbers>

#include "support/machine.h"
#include "support/play.h"

namespace test {
namespace {

using glm::vec3;
using stage::check;
using stage::put3;

double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

/// An upright square bar, whose upper half is on a second bone.
struct Bar {
    static constexpr uint32_t kRings = 3;

    explicit Bar(vec3 half_size) {
        for (uint32_t ring = 0; ring < kRings; ++ring) {
            for (uint32_t k = 0; k < 4; ++k) {
                positions.push_back(half_size * vec3(k % 3 == 0 ? -1 : 1, float(ring) - 1, k < 2 ? 1 : -1));
                bones.emplace_back(0, 1, 0, 0);
                weights.emplace_back(1 - 0.5f * float(ring), 0.5f * float(ring), 0, 0);
                const uint32_t a = 4 * ring + k, b = 4 * ring + (k + 1) % 4;
                if (ring + 1 < kRings) indices.insert(indices.end(), {a, b, b + 4, a, b + 4, a + 4});
            }
        }
        indices.insert(indices.end(), {0, 2, 1, 0, 3, 2, 8, 9, 10, 8, 10, 11});
    }
    OozeMesh mesh() const { return {&positions[0].x, indices.data(), positions.size(), indices.size() / 3}; }

    std::vector<vec3> positions;
    std::vector<glm::uvec4> bones;
    std::vector<glm::vec4> weights;
    std::vector<uint32_t> indices;
};

} // namespace

RandomGame::RandomGame(uint32_t seed, OozeBackend backend) : random_(seed), radius_(random_.log_between(0.05, 2)) {
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.backend = backend;
    def.gpu = backend == OOZE_BACKEND_GPU ? &runner() : nullptr;
    def.threads = 1;
    def.seed = int32_t(seed);
    def.floor = 0;
    OozeWorld* world = nullptr;
    check(ooze_world_create(&def, &world));
    world_.reset(world);
    log_ = fmt::format("seed {}, radius {:.3g}\n", seed, radius_);
    add_room();
    for (int i = 0, count = 1 + random_.below(3); i < count; ++i)
        add_goo(radius_ * (i == 0 ? 1 : random_.log_between(0.25, 1)),
                radius_ * dvec3((i + 1) % 3 * 3.3 - 3.3, 3.6, 0));
    if (random_.chance(0.4)) add_tap();
    add_other_bodies();
}

// The room is a mesh, whose walls have no thickness, so they are the easiest to pass through.
void RandomGame::add_room() {
    OozeColliderDef def;
    ooze_collider_def_init(&def, sizeof def);
    def.friction = float(random_.between(0, 1.5));
    def.adhesion = random_.chance(0.3) ? float(random_.log_between(0.01, 1) * kDensity * kGravity * radius_) : 0;
    OozeColliderId id;
    for (int i = random_.below(3); i > 0; --i) {
        def.shape = random_.chance(0.3) ? OOZE_COLLIDER_SPHERE : OOZE_COLLIDER_BOX;
        def.sphere = float(radius_ * random_.between(0.2, 1));
        put3(radius_ * (0.51 + 0.5 * random_.in_cube()), def.box);
        put3(radius_ * (dvec3(0, 0.3, 0) + dvec3(4, 0.3, 2) * random_.in_cube()), def.position);
        check(ooze_collider_create(world(), &def, &id));
    }
    const Bar room(half_width() * dvec3(1, 0.5, 1));
    def.shape = OOZE_COLLIDER_MESH;
    def.mesh = room.mesh();
    put3(dvec3(0, half_width() / 2, 0), def.position);
    check(ooze_collider_create(world(), &def, &id));
}

void RandomGame::add_goo(double radius, dvec3 position) {
    OozeGooDef def;
    ooze_goo_def_init(&def, sizeof def);
    put3(position, def.position);
    put3(random_.direction() * speed() * random_.between(0, 2), def.velocity);
    def.volume = float(ball_volume(radius));
    def.density = float(kDensity);
    def.cell_size = float(cell_for(def.volume, int(random_.log_between(300, 1200))));
    def.material = random_.below(5);
    def.shape = random_.below(7);
    def.gait = random_.below(3);
    def.eyes = random_.below(2);
    def.stain = random_.below(2);
    def.climbs = random_.below(2);
    if (random_.chance(0.4)) def.hold = random_.chance(0.5) ? 0 : float(random_.between(0, 2));
    if (random_.chance(0.5)) def.stickiness = float(random_.log_between(0.01, 3) * kDensity * kGravity * radius);
    if (random_.chance(0.5)) def.stringiness = float(random_.log_between(0.1, 10));
    const Bar bar({1, 1.8f, 1});
    if (def.shape == OOZE_SHAPE_MESH) {
        def.mesh = bar.mesh();
        def.rig = {&bar.bones[0].x, &bar.weights[0].x, 2};
    }
    check(ooze_goo_create(world(), &def, &goos_.emplace_back()));
    if (def.shape == OOZE_SHAPE_MESH) skinned_.push_back(goos_.back());
    volume_given_ += stage::state_of(world(), goos_.back()).mass / kDensity;
    log_ += fmt::format(
        "goo {}: radius {:.3g}, cell {:.3g}, material {}, shape {}, gait {}, climbs {}, hold {:.2g}, "
        "stickiness {:.3g}, stringiness {:.2g}\n",
        goos_.back().index, radius, def.cell_size, def.material, def.shape, def.gait, def.climbs, def.hold,
        def.stickiness, def.stringiness);
}

void RandomGame::add_tap() {
    OozeTapDef def;
    ooze_tap_def_init(&def, sizeof def);
    def.goo = goos_[0];
    def.radius = float(radius_ * random_.between(0.1, 0.3));
    const dvec3 velocity = random_.direction() * random_.between(0.5, 4) * radius_;
    put3(clear_point(), def.position);
    put3(velocity, def.velocity);
    check(ooze_tap_create(world(), &def, &tap_));
    pour_rate_ = std::numbers::pi * def.radius * def.radius * length(velocity);
    is_pouring_ = true;
    has_drain_ = random_.chance(0.25);
    log_ += has_drain_ ? "tap, drain\n" : "tap\n";
    OozeDrainDef drain;
    ooze_drain_def_init(&drain, sizeof drain);
    put3(dvec3(radius_), drain.box);
    OozeDrainId id;
    if (has_drain_) check(ooze_drain_create(world(), &drain, &id));
}

void RandomGame::add_other_bodies() {
    if (random_.chance(0.3)) {
        OozeSoftDef def;
        ooze_soft_def_init(&def, sizeof def);
        put3(dvec3(radius_ * random_.between(0.7, 1.5)), def.box);
        put3(radius_ * dvec3(random_.between(-3, 3), 2.3, 3), def.position);
        put3(dvec3(0, 0, -speed() * random_.between(0, 2)), def.velocity);
        check(ooze_soft_create(world(), &def, &soft_bodies_.emplace_back()));
        log_ += "soft body\n";
    }
}

dvec3 RandomGame::clear_point() { return radius_ * (dvec3(0, 3.5, 0) + dvec3(3.5, 0.4, 3.5) * random_.in_cube()); }

std::vector<OozeGooId> RandomGame::goos() const {
    std::vector<OozeGooId> living = goos_;
    std::erase_if(living, [&](OozeGooId id) { return ooze_goo_exists(world(), id) == 0; });
    return living;
}

void RandomGame::give_command() {
    const std::vector<OozeGooId> living = goos();
    const OozeGooId goo = living[random_.below(living.size())], other = living[random_.below(living.size())];
    const OozeGooState state = stage::state_of(world(), goo);
    const dvec3 way = random_.direction(), place = clear_point();
    const double amount = random_.between(0, 1), volume = state.mass / kDensity;
    const dvec3 near = glm::make_vec3(state.center) + 0.5 * std::cbrt(volume) * way;
    const vec3 velocity = way * speed() * 2.0 * amount, impulse = velocity * float(state.mass), direction = way;
    const int hand = random_.below(4);
    OozeWorld* const w = world();
    const std::pair<const char*, std::function<OozeResult()>> commands[] = {
        {"move", [&] { return ooze_goo_move(w, goo, &velocity.x); }},
        {"turn", [&] { return ooze_goo_turn(w, goo, &direction.x); }},
        {"jump", [&] { return ooze_goo_jump(w, goo, length(velocity)); }},
        {"impulse", [&] { return ooze_goo_apply_impulse(w, goo, &impulse.x); }},
        {"poke", [&] { return ooze_goo_poke(w, goo, &near.x, float(3 * amount)); }},
        {"pull",
         [&] {
             check(ooze_goo_grab_with(w, goo, hand, &near.x));
             return ooze_goo_drag_with(w, goo, hand, &place.x);
         }},
        {"release", [&] { return ooze_goo_release_with(w, goo, hand); }},
        {"paint", [&] { return ooze_goo_paint(w, goo, &near.x, float(radius_), value_ptr(abs(direction))); }},
        {"morph", [&] { return ooze_goo_morph(w, goo, int(amount * 6), 0); }},
        {"hold", [&] { return ooze_goo_set_hold(w, goo, float(2 * amount)); }},
        {"teleport", [&] { return ooze_goo_teleport(w, goo, &place.x, &velocity.x); }},
        {"merge", [&] { return ooze_goo_merge(w, goo, other); }},
        {"split",
         [&] {
             OozeGooId half;
             const OozeResult result = ooze_goo_split(w, goo, &direction.x, nullptr, &half);
             if (result == OOZE_OK) goos_.push_back(half);
             return result;
         }},
        {"grow",
         [&] {
             const OozeResult result = ooze_goo_grow(w, goo, float(volume * (amount - 0.4)));
             if (result == OOZE_OK) volume_given_ += volume * (amount - 0.4);
             return result;
         }},
        {"quality", [&] {
             OozeQualityDef def;
             ooze_quality_def_init(&def, sizeof def);
             def.quality = float(0.2 + 0.8 * amount);
             return ooze_world_adapt(w, &def);
         }}};
    const auto& [name, command] = commands[random_.below(std::size(commands))];
    // A command may be refused, as a split of a tiny goo is.
    const OozeResult result = command();
    if (result != OOZE_BAD_ARGUMENT) check(result);
    log_ += fmt::format("{}({}, {:.2f}){} ", name, goo.index, amount, result == OOZE_OK ? "" : " refused");
}

void RandomGame::end_commands() {
    for (const OozeGooId goo : goos()) {
        check(ooze_goo_move(world(), goo, value_ptr(vec3(0))));
        for (int hand = 0; hand < 4; ++hand) check(ooze_goo_release_with(world(), goo, hand));
    }
    if (std::exchange(is_pouring_, false)) check(ooze_tap_stop(world(), tap_));
    is_posing_ = false;
    log_ += "end ";
}

void RandomGame::pose_molds() {
    const auto angle = float(std::sin(pose_seconds_ * speed() / radius_));
    const std::array bones = {glm::mat4(1), glm::mat4_cast(glm::angleAxis(angle, vec3(0, 0, 1)))};
    // Goo that has merged or morphed has no skinned mold any more.
    std::erase_if(skinned_, [&](OozeGooId goo) { return ooze_goo_pose(world(), goo, &bones[0][0].x, 2) != OOZE_OK; });
}

double RandomGame::play_frame() {
    const double seconds = random_.log_between(1.0 / 240, 1.0 / 20);
    pose_seconds_ += seconds;
    if (is_posing_) pose_molds();
    const auto steps = [&] { return stage::fetch<OozeWorldStats>(ooze_world_get_stats, world()).steps; };
    const uint64_t before = steps();
    check(ooze_world_step(world(), seconds));
    check(ooze_world_sync(world()));
    if (is_pouring_) volume_given_ += pour_rate_ * OOZE_STEP_SECONDS * double(steps() - before);
    log_ += std::string(steps() - before, '.');
    return seconds;
}

} // namespace test
