#include "nodes/particles.h"

#include <algorithm>

#include "bind/settings.h"
#include "nodes/crawler.h"

namespace godot {
namespace {

std::vector<OozeColorKey> keys_of_gradient(const Variant& gradient) {
    constexpr size_t kMaxKeys = 8;
    if (gradient.is_null()) return {};
    const Variant offsets = gradient.get("offsets");
    std::vector<float> times(offsets.span<float>().begin(), offsets.span<float>().end());
    std::ranges::sort(times);
    std::vector<OozeColorKey> keys(std::min(times.size(), kMaxKeys));
    for (size_t i = 0; i < keys.size(); ++i) {
        keys[i].time = times.size() > kMaxKeys ? float(i) / (kMaxKeys - 1) : times[i];
        store(gradient.call("sample", keys[i].time).as<Color>().linear(), keys[i].color);
    }
    return keys;
}

vec3 scale_of(const Transform3D& transform) {
    return {length(transform.axes()[0]), length(transform.axes()[1]), length(transform.axes()[2])};
}

} // namespace

ClassInfo ParticlesNode::declare() {
    ClassInfo type = {"OozeParticles",
                      "OozeNode3D",
                      "Node3D",
                      "Glowing particles that noise moves.",
                      "Particles come from a box or a grid, which moves with the node. For the other sources, make the "
                      "node a child of an [OozeGoo]. The trail source also works under an [OozeCrawler].",
                      make_instance<ParticlesNode>};
    type.add({"emitting", kBool, true,
              "Whether new particles are emitted. When turned off, existing particles finish their lifetime."});
    add_settings(type, OOZE_DEF_EMITTER, "Body");
    add_group(type, OOZE_DEF_EMITTER, "Motion");
    add_group(type, OOZE_DEF_EMITTER, "Noise");
    add_group(type, OOZE_DEF_EMITTER, "Drawing");
    type.add({"energy", kFloat, 1.0, "Multiplies both colours.", PropertyHint::kRange, "0,16,0.01,or_greater"});
    type.add_object("gradient", "Gradient",
                    "Multiplies a particle's colour over its lifetime. With no gradient, particles fade in and out.");
    type.add_object("texture", "Texture2D", "The particles' texture. With no texture, a billboard is a soft disc.");
    type.add_object("mesh", "Mesh", "The mesh for [constant FORM_MODEL], with up to 256 triangles.");
    type.method<ParticlesNode>("get_count", {}, kInt, "The number of live particles.", [](ParticlesNode& particles) {
        particles.prepared_world();
        return particles.count_;
    });
    return type;
}

void ParticlesNode::changed(const PropertyInfo& property) {
    if (property.name == "emitting" && !(*this)["emitting"].is_true() && !is_editor())
        must_stop_ = true;
    else
        rebuild();
}

void ParticlesNode::find_source(OozeEmitterDef& def) const {
    const int source = (*this)["source"].integer();
    if (source == OOZE_FROM_BOX || source == OOZE_FROM_GRID) return;
    const Variant parent = self().call("get_parent");
    if (auto* body_node = find_as<BodyNode>(parent)) body_node->prepare();
    const GooNode* goo = find_as<GooNode>(parent);
    const CrawlerNode* crawler = find_as<CrawlerNode>(parent);
    if (source != OOZE_FROM_TRAIL && goo != nullptr) def.goo = goo->goo();
    if (source == OOZE_FROM_TRAIL && (goo != nullptr || crawler != nullptr))
        def.trail = (goo != nullptr ? goo->trail() : crawler->trail()).id();
}

uint64_t ParticlesNode::dependency_fingerprint() {
    OozeEmitterDef def{};
    find_source(def);
    return packed_id(def.goo) ^ packed_id(def.trail);
}

void ParticlesNode::build() {
    must_stop_ = false;
    if (!(*this)["emitting"].is_true()) return;
    OozeEmitterDef def = default_def(ooze_emitter_def_init);
    write_settings(*this, OOZE_DEF_EMITTER, OOZE_DEF_EMITTER, &def);
    find_source(def);
    if (def.source == OOZE_FROM_TRAIL && def.trail.generation == 0)
        throw GodotError("the source is a trail, so the parent must be a crawler or a goo whose trail is enabled");
    if (def.source >= OOZE_FROM_INSIDE && def.source <= OOZE_FROM_SPLASH && def.goo.generation == 0)
        throw GodotError("the source is goo, so the parent must be an OozeGoo");
    const Transform3D transform = global_transform();
    store(transform.origin, def.position);
    store(Quaternion::of(transform.rotation()).xyzw, def.orientation);
    store(scale_ = scale_of(transform), def.scale);
    for (float* color : {def.color_a, def.color_b}) store(load3(color) * (*this)["energy"].number(), color);
    const std::vector<OozeColorKey> keys = keys_of_gradient((*this)["gradient"]);
    def.gradient = keys.data();
    def.key_count = keys.size();
    def.texture = world_instance().assets().texture((*this)["texture"]);
    def.model = world_instance().assets().model((*this)["mesh"]);
    if (world_instance().is_preview()) def.prewarm = 1;
    world().call(ooze_emitter_create, &def, &id_);
}

void ParticlesNode::tear_down() {
    if (exists()) world().call(ooze_emitter_destroy, std::exchange(id_, {}));
}

void ParticlesNode::update() {
    if (std::exchange(must_stop_, false) && exists()) world().call(ooze_emitter_stop, id_);
}

void ParticlesNode::on_node_moved(const Transform3D& /*before*/) {
    if (!exists() || (*this)["source"].integer() > OOZE_FROM_GRID) return;
    const Transform3D transform = global_transform();
    if (distance(scale_of(transform), scale_) > 1e-3f * length(scale_)) return rebuild();
    const Quaternion orientation = Quaternion::of(transform.rotation());
    world().call(ooze_emitter_place, id_, Doubles(transform.origin), value_ptr(orientation.xyzw));
}

void ParticlesNode::before_step(float /*seconds*/) {
    if (exists()) world().call(ooze_emitter_set_paused, id_, int(!is_running()));
}

void ParticlesNode::follow_state() {
    const auto state = exists() ? world().get<OozeEmitterState>(ooze_emitter_get_state, id_) : OozeEmitterState{};
    count_ = int(state.count);
    bounds_ =
        count_ > 0 ? GodotAabb::between(load3(state.min), load3(state.max)) : GodotAabb{global_transform().origin};
}

void ParticlesNode::update_fallback_meshes() {
    if (exists()) fallback_mesh(FallbackMesh::Finish::kGlow).show(world().list<OozeMote>(ooze_emitter_read, id_));
}

} // namespace godot
