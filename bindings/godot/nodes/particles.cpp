#include "nodes/particles.h"

#include <algorithm>

#include "bind/settings.h"
#include "nodes/crawler.h"

namespace godot {
namespace {

std::vector<OozeColorKey> keys_of_gradient(const Value& gradient) {
    constexpr size_t kMostKeys = 8;
    if (gradient.is_null()) return {};
    const Value offsets = gradient.get("offsets");
    std::vector<float> times(offsets.span<float>().begin(), offsets.span<float>().end());
    std::ranges::sort(times);
    std::vector<OozeColorKey> keys(std::min(times.size(), kMostKeys));
    for (size_t i = 0; i < keys.size(); ++i) {
        keys[i].time = times.size() > kMostKeys ? float(i) / (kMostKeys - 1) : times[i];
        store(gradient.call("sample", keys[i].time).as<Color>().linear(), keys[i].color);
    }
    return keys;
}

vec3 scale_of(const Transform3D& place) {
    return {length(place.axes()[0]), length(place.axes()[1]), length(place.axes()[2])};
}

} // namespace

Class Particles::declare() {
    Class type = {
        "OozeParticles",
        "OozeNode3D",
        "Node3D",
        "Glowing particles that noise moves.",
        "They come from a box or a grid, which moves with the node. For the other sources, make it the child of "
        "an [OozeGoo], or for a trail of an [OozeCrawler] too.",
        make_instance<Particles>};
    type.add({"emitting", kBool, true, "When it is turned off, those that there are live out their time."});
    add_settings(type, OOZE_DEF_EMITTER,
                 {"source", "box", "grid", "spacing", "rate", "lifetime", "max as max_count", "prewarm"});
    type.group = "Motion";
    add_settings(type, OOZE_DEF_EMITTER, {"speed", "spread", "gravity", "impact"});
    type.group = "Noise";
    add_settings(type, OOZE_DEF_EMITTER,
                 {"noise_speed", "noise_frequency", "noise_amplitude", "noise_abs", "noise_curl"});
    type.group = "Drawing";
    add_settings(type, OOZE_DEF_EMITTER, {"draw as form", "sizes", "color_a", "color_b"});
    type.add({"energy", kFloat, 1.0, "Multiplies both colours.", Hint::kRange, "0,16,0.01,or_greater"});
    type.add_object("gradient", "Gradient",
                    "Multiplies their colour through their life. With none they fade in and out.");
    type.add_object("texture", "Texture2D", "With none, a billboard is a soft disc.");
    type.add_object("mesh", "Mesh", "For [constant FORM_MODEL], with up to 256 triangles.");
    type.method<Particles>("get_count", {}, kInt, "How many there are now.", [](Particles& particles) {
        particles.ready_world();
        return particles.count_;
    });
    return type;
}

void Particles::changed(const Property& property) {
    if (property.name == "emitting" && !(*this)["emitting"].is_true() && !is_editor())
        must_stop_ = true;
    else
        rebuild();
}

void Particles::find_source(OozeEmitterDef& def) const {
    const int source = (*this)["source"].integer();
    if (source == OOZE_FROM_BOX || source == OOZE_FROM_GRID) return;
    const Value parent = self().call("get_parent");
    if (auto* member = find_as<Member>(parent)) member->prepare();
    const Goo* goo = find_as<Goo>(parent);
    const Crawler* crawler = find_as<Crawler>(parent);
    if (source != OOZE_FROM_TRAIL && goo != nullptr) def.goo = goo->goo();
    if (source == OOZE_FROM_TRAIL && (goo != nullptr || crawler != nullptr))
        def.trail = (goo != nullptr ? goo->trail() : crawler->trail()).id();
}

uint64_t Particles::footing() {
    OozeEmitterDef def{};
    find_source(def);
    return number_of(def.goo) ^ number_of(def.trail);
}

void Particles::build() {
    must_stop_ = false;
    if (!(*this)["emitting"].is_true()) return;
    OozeEmitterDef def = default_def(ooze_emitter_def_init);
    write_settings(*this, OOZE_DEF_EMITTER, OOZE_DEF_EMITTER, &def);
    find_source(def);
    if (def.source == OOZE_FROM_TRAIL && def.trail.generation == 0)
        throw Failure("its source is a trail, so its parent must be a crawler or a goo whose trail is enabled");
    if (def.source >= OOZE_FROM_INSIDE && def.source <= OOZE_FROM_SPLASH && def.goo.generation == 0)
        throw Failure("its source is goo, so its parent must be an OozeGoo");
    const Transform3D place = placement();
    store(place.origin, def.position);
    store(Quaternion::of(place.rotation()).xyzw, def.orientation);
    store(scale_ = scale_of(place), def.scale);
    for (float* color : {def.color_a, def.color_b}) store(load3(color) * (*this)["energy"].number(), color);
    const std::vector<OozeColorKey> keys = keys_of_gradient((*this)["gradient"]);
    def.gradient = keys.data();
    def.key_count = keys.size();
    def.texture = world_instance().assets().texture((*this)["texture"]);
    def.model = world_instance().assets().model((*this)["mesh"]);
    if (world_instance().is_preview()) def.prewarm = 1;
    world().call(ooze_emitter_create, &def, &id_);
}

void Particles::tear_down() {
    if (exists()) world().call(ooze_emitter_destroy, std::exchange(id_, {}));
}

void Particles::update() {
    if (std::exchange(must_stop_, false) && exists()) world().call(ooze_emitter_stop, id_);
}

void Particles::relocate() {
    if (!exists() || (*this)["source"].integer() > OOZE_FROM_GRID) return;
    const Transform3D place = placement();
    if (distance(scale_of(place), scale_) > 1e-3f * length(scale_)) return rebuild();
    const Quaternion turn = Quaternion::of(place.rotation());
    world().call(ooze_emitter_place, id_, Doubles(place.origin), value_ptr(turn.xyzw));
}

void Particles::follow_state() {
    const auto state = exists() ? world().get<OozeEmitterState>(ooze_emitter_get_state, id_) : OozeEmitterState{};
    count_ = int(state.count);
    bounds_ = count_ > 0 ? Aabb::between(load3(state.min), load3(state.max)) : Aabb{placement().origin};
}

void Particles::draw_stand_in() {
    if (exists()) stand_in(StandIn::Finish::kGlow).show(world().list<OozeMote>(ooze_emitter_read, id_));
}

} // namespace godot
