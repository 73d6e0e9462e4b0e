#include "stage/run/simulation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "stage/scene/edits.h"

#include "stage/run/event_commands.h"

namespace stage {
namespace {

WorldHandle create_world(const Scene& scene, const BackendOptions& backend_options) {
    OozeWorldDef def = scene.world;
    def.backend = backend_options.backend;
    def.threads = backend_options.threads;
    def.gpu = backend_options.gpu;
    OozeWorld* world = nullptr;
    check(ooze_world_create(&def, &world), scene.world_source);
    return WorldHandle(world);
}

} // namespace

Simulation::Simulation(const Scene& scene, const BackendOptions& backend_options)
    : scene_(&scene),
      world_(create_world(scene, backend_options)),
      goos_(std::max(scene.goos.size(), scene.goo_names.size())),
      containing_goos_(goos_.size()) {
    const Scene nothing{};
    colliders_.apply_scene(nothing, scene);
    add_goos();
    colliders_.add_sockets(goos_);
    reset_characters();
    add_taps();
    apply_other_bodies(nothing);
    for (const Event& event : scene.events) {
        if (event.action == Action::kSplit) containing_goos_[event.other] = event.body;
    }
    add_shapes();
}

OozeGooDef Simulation::definition_of(const SceneGoo& goo, AssetCache& asset_cache) {
    OozeGooDef def = goo.def;
    def.stretch_curve = view_of(goo.stretch_curve);
    def.release_curve = view_of(goo.release_curve);
    def.face = asset_cache.add_texture(goo.face, goo.source);
    def.pattern = asset_cache.add_texture(goo.pattern, goo.source);
    return def;
}

void Simulation::reset_characters() {
    characters_.reset(*scene_);
    for (const Event& event : std::span(scene_->events).first(next_event_)) {
        if (event.kind == BodyKind::kGoo) characters_.note(event);
    }
}

void Simulation::add_goos() {
    // Later goo of like size shares the automatic cells of earlier goo, so the largest goo is created first.
    const std::vector<SceneGoo>& goos = scene_->goos;
    std::vector<size_t> order(goos.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return goos[i].def.volume; });
    AssetCache asset_cache(world());
    for (const size_t i : order) {
        OozeGooDef def = definition_of(goos[i], asset_cache);
        const ShapeRig rig(*scene_, goos[i].mesh);
        def.mesh = goos[i].mesh.view();
        def.rig = rig.view();
        if (goos[i].model) def.model = asset_cache.add_model(goos[i].model, goos[i].source);
        check(ooze_goo_create(world(), &def, &goos_[i]), goos[i].source);
    }
}

void Simulation::add_taps() {
    for (const SceneTap& tap : scene_->taps) {
        OozeTapDef def = tap.def;
        def.goo = goos_[tap.goo];
        check(ooze_tap_create(world(), &def, &taps_.emplace_back()), tap.source);
    }
    OozeDrainId id;
    for (const SceneDrain& drain : scene_->drains) check(ooze_drain_create(world(), &drain.def, &id), drain.source);
}

void Simulation::apply_other_bodies(const Scene& before) {
    AssetCache asset_cache(world());
    soft_bodies_.apply_scene(before, *scene_, asset_cache);
    crawlers_.apply_scene(before, *scene_, asset_cache, goos_);
    sprites_.apply_scene(before, *scene_, asset_cache);
    emitters_.apply_scene(before, *scene_, asset_cache, goos_, crawlers_);
}

bool Simulation::can_apply_scene(const Scene& edited) const {
    const auto is_tuned = [](const SceneGoo& a, const SceneGoo& b) {
        return !changes_any(
                   a.source, b.source,
                   {"name", "shape", "volume", "position", "velocity", "eyes", "trail", "animation", "painted"}) &&
               a.def.cell_size == b.def.cell_size && a.mesh.has_triangles_of(b.mesh);
    };
    // A socket cannot be moved or taken off.
    const auto sockets_of = [](const Scene& scene) {
        std::vector<std::tuple<size_t, std::string, vec3>> sockets;
        for (size_t i = 0; i < scene.colliders.size(); ++i) {
            if (!scene.colliders[i].goo.empty())
                sockets.emplace_back(i, scene.colliders[i].goo, scene.colliders[i].socket);
        }
        return sockets;
    };
    return sockets_of(*scene_) == sockets_of(edited) &&
           !changes_any(scene_->source, edited.source, {"world", "link", "event", "tap", "drain"}) &&
           scene_->world.cell_size == edited.world.cell_size && std::ranges::equal(scene_->goos, edited.goos, is_tuned);
}

bool Simulation::apply_scene(const Scene& edited) {
    if (!can_apply_scene(edited)) return false;
    const Checkpoint untouched = checkpoint();
    const Scene& before = *std::exchange(scene_, &edited);
    try {
        colliders_.apply_scene(before, edited);
        for (const GooPiece& piece : pieces()) {
            const SceneGoo& goo = edited.goos[piece.origin];
            if (goo.source.values == before.goos[piece.origin].source.values) continue;
            AssetCache asset_cache(world());
            const OozeGooDef def = definition_of(goo, asset_cache);
            check(ooze_goo_tune(world(), piece.id, &def), goo.source);
        }
        reset_characters();
        colliders_.follow_sockets();
        apply_other_bodies(before);
        crawlers_.end_chases([&](const std::string& name) { return edited.names.contains(name); });
    } catch (...) {
        restore_checkpoint(untouched);
        throw;
    }
    return true;
}

Simulation::Checkpoint Simulation::checkpoint() const {
    OozeBytes bytes;
    check(ooze_world_save(world(), nullptr, &bytes));
    return {std::shared_ptr<const Simulation>(new Simulation(*this)),
            {static_cast<const char*>(bytes.data), bytes.size}};
}

void Simulation::restore_checkpoint(const Checkpoint& checkpoint) {
    const OozeBytes bytes = {checkpoint.world.data(), checkpoint.world.size()};
    check(ooze_world_load(world(), &bytes));
    *this = *checkpoint.stage_state;
}

void Simulation::split(GooPiece whole, vec3 normal) {
    OozeGooId half;
    const OozeResult result = ooze_goo_split(world(), whole.id, &normal.x, nullptr, &half);
    if (result == OOZE_BAD_ARGUMENT) throw BadInput(ooze_last_error());
    check(result);
    pieces_.push_back({half, whole.origin});
}

std::vector<Simulation::GooPiece> Simulation::pieces() const {
    std::vector<GooPiece> all;
    for (size_t i = 0; i < goos_.size(); ++i) all.push_back({goos_[i], i});
    for (const Event& event : scene_->events) {
        if (event.action == Action::kSplit) all[event.other].origin = all[event.body].origin;
    }
    all.insert(all.end(), pieces_.begin(), pieces_.end());
    std::erase_if(all, [&](const GooPiece& piece) { return ooze_goo_exists(world(), piece.id) == 0; });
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
        if (event.shape.shape != OOZE_SHAPE_MESH) continue;
        const ShapeRig bones(*scene_, event.shape.mesh);
        const OozeRig rig = bones.view();
        check(rig.bone_count > 0 ? ooze_world_add_skinned_shape(world(), &mesh, &rig, &shapes_.back())
                                 : ooze_world_add_shape(world(), &mesh, &shapes_.back()),
              event.source, event.key);
    }
}

void Simulation::resume(Memory memory) {
    steps_ = memory.steps;
    goos_ = std::move(memory.goos);
    containing_goos_ = std::move(memory.containing_goos);
    colliders_.memory = std::move(memory.colliders);
    add_shapes();
    crawlers_.reset_goals(*scene_);
    for (next_event_ = 0; next_event_ < scene_->events.size() && scene_->events[next_event_].step < steps_;
         ++next_event_) {
        const Event& event = scene_->events[next_event_];
        if (event.kind == BodyKind::kCrawler && event.action != Action::kSpeed)
            crawlers_.record_goal(event.body, event.goal);
    }
    reset_characters();
}

OozeResult Simulation::apply_event(const Event& event, int32_t shape) {
    if (event.kind == BodyKind::kSoft) return soft_bodies_.apply_event(event);
    if (event.kind == BodyKind::kSprite) return sprites_.apply_event(event, warnings_);
    if (event.kind == BodyKind::kEmitter) return emitters_.apply_event(event);
    if (event.kind == BodyKind::kCollider) return colliders_.apply_event(event);
    if (event.kind == BodyKind::kCrawler) return crawlers_.apply_event(event);
    if (event.kind == BodyKind::kTap) return send_command(world(), taps_[event.body], event);
    const OozeGooId id = goos_[event.body];
    characters_.note(event);
    switch (event.action) {
        case Action::kPlay:
        case Action::kLookAt: return OOZE_OK;
        case Action::kMorph: return ooze_goo_morph(world(), id, shape, float(event.details.at("seconds").x));
        case Action::kSplit:
            return ooze_goo_split(world(), id, value_ptr(vec3(event.value)),
                                  event.through ? &event.through->x : nullptr, &goos_[event.other]);
        case Action::kMerge:
            containing_goos_[event.other] = event.body;
            return ooze_goo_merge(world(), id, goos_[event.other]);
        case Action::kGrab: return ooze_goo_grab_with(world(), id, event.hand, value_ptr(event.value));
        case Action::kDrag: return ooze_goo_drag_with(world(), id, event.hand, value_ptr(event.value));
        case Action::kRelease: return ooze_goo_release_with(world(), id, event.hand);
        case Action::kSwallow: return ooze_goo_swallow(world(), id, colliders_.id(event.other));
        case Action::kSpit: return colliders_.spit(id, event.other, vec3(event.details.at("velocity")));
        default: return send_command(world(), id, event);
    }
}

size_t Simulation::goo_containing(size_t goo) const {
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
        colliders_.follow_sockets();
        ticks -= taken;
        ticks_ahead_ -= taken;
    }
}

void Simulation::prepare_step() {
    for (; next_event_ < scene_->events.size() && scene_->events[next_event_].step <= steps_; ++next_event_) {
        const Event& event = scene_->events[next_event_];
        if (event.kind != BodyKind::kGoo ||
            (has_goo(event.body) && (event.action != Action::kMerge || has_goo(event.other)))) {
            check(apply_event(event, shapes_[next_event_]), event.source, event.key);
        } else {
            warnings_.push_back(event.source.describe(
                event.key, "warning: this event was left out, since its goo had merged into another"));
        }
    }
    if (scene_->quality) check(ooze_world_adapt(world(), &*scene_->quality));
    crawlers_.chase([&](const std::string& name) { return resting_extent_of(name); });
    characters_.update(world(), goos_, steps_, [&](const std::string& name) { return resting_extent_of(name); });
    colliders_.step();
    ++steps_;
}

BodyExtent Simulation::extent_of(const std::string& name) const {
    if (const auto found = std::ranges::find(scene_->goo_names, name); found != scene_->goo_names.end()) {
        const OozeGooState state = goo(goo_containing(size_t(found - scene_->goo_names.begin())));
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
    if (const auto found = std::ranges::find(scene_->taps, name, &SceneTap::name); found != scene_->taps.end()) {
        const dvec3 mouth = make_vec3(found->def.position);
        return {mouth, mouth, mouth};
    }
    const OozeColliderState state =
        collider(size_t(std::ranges::find(scene_->colliders, name, &SceneCollider::name) - scene_->colliders.begin()));
    return {make_vec3(state.min), make_vec3(state.max), (make_vec3(state.min) + make_vec3(state.max)) / 2.0};
}

BodyExtent Simulation::extent_of_crawler(size_t index) const {
    if (!scene_->crawlers[index].goo.empty()) return extent_of(scene_->crawlers[index].goo);
    const OozeBounds bounds = crawlers_.bounds(index);
    return {make_vec3(bounds.min), make_vec3(bounds.max), (make_vec3(bounds.min) + make_vec3(bounds.max)) / 2.0};
}

BodyExtent Simulation::extent_of_soft(size_t index) const {
    const OozeSoftState state = soft_bodies_.state(index);
    return {make_vec3(state.min), make_vec3(state.max), make_vec3(state.center)};
}

BodyExtent Simulation::resting_extent_of(const std::string& name) const {
    const auto found = std::ranges::find(scene_->crawlers, name, &SceneCrawler::name);
    if (found == scene_->crawlers.end()) return extent_of(name);
    const OozeCrawlerState state = crawlers_.state(size_t(found - scene_->crawlers.begin()));
    const dvec3 root = make_vec3(state.root), half(state.radius, 0, state.radius);
    return {root - half, root + half, root};
}

std::vector<OozeSceneBody> Simulation::named_bodies() const {
    std::vector<OozeSceneBody> bodies;
    const auto add = [&](const std::string& name, OozeBody body) {
        if (!name.empty()) bodies.push_back({name.c_str(), body});
    };
    for (size_t i = 0; i < scene_->colliders.size(); ++i)
        add(scene_->colliders[i].name, {OOZE_BODY_COLLIDER, {.collider = collider_id(i)}});
    for (size_t i = 0; i < scene_->goo_names.size(); ++i) {
        if (has_goo(i)) add(scene_->goo_names[i], {OOZE_BODY_GOO, {.goo = goo_id(i)}});
    }
    for (size_t i = 0; i < scene_->softs.size(); ++i)
        add(scene_->softs[i].name, {OOZE_BODY_SOFT, {.soft = soft_bodies_.id(i)}});
    for (size_t i = 0; i < scene_->crawlers.size(); ++i)
        add(scene_->crawlers[i].name, {OOZE_BODY_CRAWLER, {.crawler = crawlers_.id(i)}});
    for (size_t i = 0; i < scene_->sprites.size(); ++i)
        add(scene_->sprites[i].name, {OOZE_BODY_SPRITE, {.sprite = sprites_.id(i)}});
    return bodies;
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

std::span<const OozeGooColor> Simulation::colors(size_t goo) const {
    const OozeGooColor* colors = nullptr;
    size_t count = 0;
    check(ooze_goo_read_colors(world(), goos_[goo], &colors, &count));
    return {colors, count};
}

OozeSurface Simulation::surface(size_t goo) const {
    return fetch<OozeSurface>(ooze_goo_read_surface, world(), goos_[goo]);
}

} // namespace stage
