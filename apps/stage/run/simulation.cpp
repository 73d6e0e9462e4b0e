#include "stage/run/simulation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "stage/scene/edits.h"

namespace stage {
namespace {

WorldHandle create_world(const Scene& scene, const Machine& machine) {
    OozeWorldDef def = scene.world;
    def.backend = machine.backend;
    def.threads = machine.threads;
    def.gpu = machine.gpu;
    OozeWorld* world = nullptr;
    check(ooze_world_create(&def, &world), scene.world_source);
    return WorldHandle(world);
}

} // namespace

Simulation::Simulation(const Scene& scene, const Machine& machine)
    : scene_(&scene),
      world_(create_world(scene, machine)),
      goos_(std::max(scene.goos.size(), scene.goo_names.size())),
      containing_goos_(goos_.size()) {
    const Scene nothing{};
    colliders_.adopt(nothing, scene);
    add_goos();
    apply_other_bodies(nothing);
    for (const Event& event : scene.events) {
        if (event.action == Action::kSplit) containing_goos_[event.other] = event.body;
    }
    add_shapes();
}

void Simulation::add_goos() {
    // The first goo sets the default cell size, so the largest goo is created first.
    const std::vector<SceneGoo>& goos = scene_->goos;
    std::vector<size_t> order(goos.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return goos[i].def.volume; });
    for (const size_t i : order) {
        OozeGooDef def = goos[i].def;
        def.mesh = goos[i].mesh.view();
        check(ooze_goo_create(world(), &def, &goos_[i]), goos[i].source);
    }
}

void Simulation::apply_other_bodies(const Scene& before) {
    AssetCache asset_cache(world());
    soft_bodies_.adopt(before, *scene_, asset_cache);
    crawlers_.adopt(before, *scene_, asset_cache, goos_);
    sprites_.adopt(before, *scene_, asset_cache);
    emitters_.adopt(before, *scene_, asset_cache, goos_, crawlers_);
}

bool Simulation::can_apply_scene(const Scene& edited) const {
    const auto is_tuned = [](const SceneGoo& a, const SceneGoo& b) {
        return !changes_any(a.source, b.source, {"name", "shape", "volume", "position", "velocity", "eyes", "trail"}) &&
               a.def.cell_size == b.def.cell_size && a.mesh.has_triangles_of(b.mesh);
    };
    return !changes_any(scene_->source, edited.source, {"world", "link", "event"}) &&
           scene_->world.cell_size == edited.world.cell_size && std::ranges::equal(scene_->goos, edited.goos, is_tuned);
}

bool Simulation::adopt(const Scene& edited) {
    if (!can_apply_scene(edited)) return false;
    const Moment untouched = moment();
    const Scene& before = *std::exchange(scene_, &edited);
    try {
        colliders_.adopt(before, edited);
        for (const Piece& piece : pieces()) {
            const SceneGoo& goo = edited.goos[piece.origin];
            if (goo.source.values != before.goos[piece.origin].source.values)
                check(ooze_goo_tune(world(), piece.id, &goo.def), goo.source);
        }
        apply_other_bodies(before);
        crawlers_.end_chases([&](const std::string& name) { return edited.names.contains(name); });
    } catch (...) {
        return_to(untouched);
        throw;
    }
    return true;
}

Simulation::Moment Simulation::moment() const {
    OozeBytes bytes;
    check(ooze_world_save(world(), nullptr, &bytes));
    return {std::shared_ptr<const Simulation>(new Simulation(*this)),
            {static_cast<const char*>(bytes.data), bytes.size}};
}

void Simulation::return_to(const Moment& moment) {
    const OozeBytes bytes = {moment.world.data(), moment.world.size()};
    check(ooze_world_load(world(), &bytes));
    *this = *moment.stage_state;
}

void Simulation::split(Piece whole, vec3 normal) {
    OozeGooId half;
    const OozeResult result = ooze_goo_split(world(), whole.id, &normal.x, nullptr, &half);
    if (result == OOZE_BAD_ARGUMENT) throw BadInput(ooze_last_error());
    check(result);
    pieces_.push_back({half, whole.origin});
}

std::vector<Simulation::Piece> Simulation::pieces() const {
    std::vector<Piece> all;
    for (size_t i = 0; i < goos_.size(); ++i) all.push_back({goos_[i], i});
    for (const Event& event : scene_->events) {
        if (event.action == Action::kSplit) all[event.other].origin = all[event.body].origin;
    }
    all.insert(all.end(), pieces_.begin(), pieces_.end());
    std::erase_if(all, [&](const Piece& piece) { return ooze_goo_exists(world(), piece.id) == 0; });
    return all;
}

void Simulation::add_shapes() {
    // A snapshot of this scene holds the same shape ids. A snapshot of another scene may not, but releasing them is
    // harmless.
    for (const int32_t shape : std::exchange(shapes_, {})) {
        if (shape > OOZE_SHAPE_MESH) ooze_world_release_shape(world(), shape);
    }
    for (const Event& event : scene_->events) {
        shapes_.push_back(event.shape.shape);
        const OozeMesh mesh = event.shape.mesh.view();
        if (event.shape.shape == OOZE_SHAPE_MESH)
            check(ooze_world_add_shape(world(), &mesh, &shapes_.back()), event.source, event.key);
    }
}

void Simulation::resume(Memory memory) {
    steps_ = memory.steps;
    goos_ = std::move(memory.goos);
    containing_goos_ = std::move(memory.containing_goos);
    colliders_.memory = std::move(memory.props);
    add_shapes();
    crawlers_.reset_goals(*scene_);
    for (next_event_ = 0; next_event_ < scene_->events.size() && scene_->events[next_event_].step < steps_;
         ++next_event_) {
        const Event& event = scene_->events[next_event_];
        if (event.kind == BodyKind::kCrawler && event.action != Action::kSpeed)
            crawlers_.record_goal(event.body, event.errand);
    }
}

OozeResult Simulation::carry_out(const Event& event, int32_t shape) {
    if (event.kind == BodyKind::kSoft) return soft_bodies_.carry_out(event);
    if (event.kind == BodyKind::kSprite) return sprites_.carry_out(event, warnings_);
    if (event.kind == BodyKind::kEmitter) return emitters_.carry_out(event);
    if (event.kind == BodyKind::kCollider) return colliders_.carry_out(event);
    const OozeGooId id = event.kind == BodyKind::kGoo ? goos_[event.body] : OozeGooId{};
    const vec3 rounded = event.vector, still(0);
    const float* vector = &rounded.x;
    const double* point = &event.vector.x;
    const auto number = float(event.number);
    switch (event.action) {
        case Action::kMorph: return ooze_goo_morph(world(), id, shape, number);
        case Action::kMove: return ooze_goo_move(world(), id, vector);
        case Action::kJump: return ooze_goo_jump(world(), id, number);
        case Action::kPoke: return ooze_goo_poke(world(), id, point, number);
        case Action::kSplit:
            return ooze_goo_split(world(), id, vector, event.through ? &event.through->x : nullptr,
                                  &goos_[event.other]);
        case Action::kMerge:
            containing_goos_[event.other] = event.body;
            return ooze_goo_merge(world(), id, goos_[event.other]);
        case Action::kTurn: return ooze_goo_turn(world(), id, vector);
        case Action::kImpulse: return ooze_goo_apply_impulse(world(), id, vector);
        case Action::kTeleport: return ooze_goo_teleport(world(), id, point, &still.x);
        case Action::kGravity: return ooze_goo_set_gravity(world(), id, vector);
        case Action::kHold: return ooze_goo_set_hold(world(), id, number);
        case Action::kGrab: return ooze_goo_grab(world(), id, point);
        case Action::kDrag: return ooze_goo_drag(world(), id, point);
        case Action::kRelease: return ooze_goo_release(world(), id);
        case Action::kGrow: return ooze_goo_grow(world(), id, number);
        case Action::kSwallow: return ooze_goo_swallow(world(), id, colliders_.id(event.other));
        case Action::kSpit: return colliders_.spit(id, event.other, rounded);
        case Action::kTarget:
        case Action::kPath: return crawlers_.send(event.body, event.errand);
        case Action::kStop: return crawlers_.stop(event.body, nullptr);
        case Action::kFace: return crawlers_.stop(event.body, &event.vector);
        case Action::kSpeed: return ooze_crawler_set_speed(world(), crawlers_.id(event.body), number);
        default: return OOZE_INTERNAL_ERROR;
    }
}

size_t Simulation::heir_of(size_t goo) const {
    for (size_t hops = 0; !has_goo(goo) && hops < containing_goos_.size(); ++hops) goo = containing_goos_[goo];
    return goo;
}

void Simulation::advance(int ticks) {
    while (ticks > 0) {
        const bool starts_step = ticks_ahead_ == 0;
        if (starts_step) {
            prepare_step();
            ticks_ahead_ = kTicks;
        } else
            colliders_.accumulate_impulses();
        // Colliders move by whole steps, so every step must start at the same phase of the library's clock.
        const int taken = starts_step && ticks < kTicks ? 1 : std::min(ticks, ticks_ahead_);
        check(ooze_world_step(world(), OOZE_STEP_SECONDS * taken / kTicks));
        check(ooze_world_sync(world()));
        ticks -= taken;
        ticks_ahead_ -= taken;
    }
}

void Simulation::prepare_step() {
    for (; next_event_ < scene_->events.size() && scene_->events[next_event_].step <= steps_; ++next_event_) {
        const Event& event = scene_->events[next_event_];
        if (event.kind != BodyKind::kGoo ||
            (has_goo(event.body) && (event.action != Action::kMerge || has_goo(event.other)))) {
            check(carry_out(event, shapes_[next_event_]), event.source, event.key);
        } else {
            warnings_.push_back(event.source.describe(
                event.key, "warning: this event was left out, since its goo had merged into another"));
        }
    }
    if (scene_->quality) check(ooze_world_adapt(world(), &*scene_->quality));
    crawlers_.chase([&](const std::string& name) { return resting_extent_of(name); });
    colliders_.step();
    ++steps_;
}

Extent Simulation::extent_of(const std::string& name) const {
    if (const auto found = std::ranges::find(scene_->goo_names, name); found != scene_->goo_names.end()) {
        const OozeGooState state = goo(heir_of(size_t(found - scene_->goo_names.begin())));
        return {make_vec3(state.min), make_vec3(state.max), make_vec3(state.center)};
    }
    if (const auto found = std::ranges::find(scene_->crawlers, name, &SceneCrawler::name);
        found != scene_->crawlers.end())
        return extent_of_crawler(size_t(found - scene_->crawlers.begin()));
    if (const auto found = std::ranges::find(scene_->softs, name, &SceneSoft::name); found != scene_->softs.end())
        return extent_of_soft(size_t(found - scene_->softs.begin()));
    if (const auto found = std::ranges::find(scene_->sprites, name, &SceneSprite::name); found != scene_->sprites.end())
        return sprites_.extent_of(size_t(found - scene_->sprites.begin()));
    if (const auto found = std::ranges::find(scene_->emitters, name, &SceneEmitter::name);
        found != scene_->emitters.end())
        return emitters_.extent_of(size_t(found - scene_->emitters.begin()));
    const OozeColliderState state =
        collider(size_t(std::ranges::find(scene_->colliders, name, &SceneCollider::name) - scene_->colliders.begin()));
    return {make_vec3(state.min), make_vec3(state.max), (make_vec3(state.min) + make_vec3(state.max)) / 2.0};
}

Extent Simulation::extent_of_crawler(size_t index) const {
    if (!scene_->crawlers[index].goo.empty()) return extent_of(scene_->crawlers[index].goo);
    return extent_of_skin(crawlers_.skin(index));
}

Extent Simulation::extent_of_soft(size_t index) const {
    const OozeSoftState state = soft_bodies_.state(index);
    return {make_vec3(state.min), make_vec3(state.max), make_vec3(state.center)};
}

Extent Simulation::resting_extent_of(const std::string& name) const {
    const auto found = std::ranges::find(scene_->crawlers, name, &SceneCrawler::name);
    if (found == scene_->crawlers.end()) return extent_of(name);
    const OozeCrawlerState state = crawlers_.state(size_t(found - scene_->crawlers.begin()));
    const dvec3 root = make_vec3(state.root), half(state.radius, 0, state.radius);
    return {root - half, root + half, root};
}

OozeWorldStats Simulation::stats() const { return fetch<OozeWorldStats>(ooze_world_get_stats, world()); }

std::span<const OozeEvent> Simulation::events() const {
    const OozeEvent* events = nullptr;
    size_t count = 0;
    check(ooze_world_get_events(world(), &events, &count));
    return {events, count};
}

OozeSocket Simulation::socket(size_t goo, int number) const {
    return fetch<OozeSocket>(ooze_goo_get_socket, world(), goos_[goo], number);
}

std::span<const OozeParticle> Simulation::particles(size_t goo) const {
    const OozeParticle* particles = nullptr;
    size_t count = 0;
    check(ooze_goo_read_particles(world(), goos_[goo], &particles, &count));
    return {particles, count};
}

OozeSurface Simulation::surface(size_t goo) const {
    return fetch<OozeSurface>(ooze_goo_read_surface, world(), goos_[goo]);
}

} // namespace stage
