#include "stage/run/scene_soft_bodies.h"

#include <fmt/format.h>

#include "stage/scene/edits.h"

#include "stage/run/event_commands.h"

namespace stage {

void SceneSoftBodies::apply_scene(const Scene& before, const Scene& after, AssetCache& asset_cache) {
    scene_ = &after;
    ids_.resize(std::max(ids_.size(), after.softs.size()));
    std::map<size_t, OozeSoftState> old_states;
    const auto is_same = [](const SceneSoft& a, const SceneSoft& b) {
        return a.name == b.name && a.model == b.model && a.source->values == b.source->values;
    };
    const auto destroy = [&](size_t i) {
        if (i < after.softs.size() && before.softs[i].name == after.softs[i].name && after.softs[i].pins.empty() &&
            keeps_pose(*before.softs[i].source, *after.softs[i].source))
            old_states[i] = state(i);
        check(ooze_soft_destroy(world_, ids_[i]));
    };
    replace_changed(before.softs, after.softs, is_same, destroy, [&](size_t i) {
        const SceneSoft& soft = after.softs[i];
        OozeSoftDef def = soft.def;
        if (soft.model) def.model = asset_cache.add_model(soft.model, *soft.source);
        if (old_states.contains(i)) inherit_pose(old_states[i], def, *soft.source);
        check(ooze_soft_create(world_, &def, &ids_[i]), *soft.source);
        for (const dvec3& pin : soft.pins)
            check(ooze_soft_pin(world_, ids_[i], &pin.x, float(soft.pin_radius)), *soft.source, "pins");
    });
    ids_.resize(after.softs.size());
}

// Moves `def` to the old body's pose. Only a trial body reveals a mesh's centre of mass. The new body starts no lower
// than the old body, which may have sagged.
void SceneSoftBodies::inherit_pose(const OozeSoftState& old, OozeSoftDef& def, const TableSource& source) const {
    std::ranges::copy(old.orientation, def.orientation);
    std::ranges::copy(old.velocity, def.velocity);
    OozeSoftId trial;
    OozeSoftState fresh;
    check(ooze_soft_create(world_, &def, &trial), source);
    check(ooze_soft_get_state(world_, trial, &fresh, sizeof fresh));
    check(ooze_soft_destroy(world_, trial));
    const dvec3 shift(old.center[0] - fresh.center[0], old.min[1] - fresh.min[1], old.center[2] - fresh.center[2]);
    put3(make_vec3(def.position) + shift, def.position);
}

OozeResult SceneSoftBodies::apply_event(const Event& event) const {
    if (event.action != Action::kJump) return send_command(world_, id(event.body), event);
    const vec3 impulse(0, event.value.x * state(event.body).mass, 0);
    return ooze_soft_apply_impulse(world_, id(event.body), &impulse.x);
}

OozeSoftState SceneSoftBodies::state(size_t soft) const {
    return fetch<OozeSoftState>(ooze_soft_get_state, world_, id(soft));
}

OozeSoftNetwork SceneSoftBodies::network(size_t soft) const {
    return fetch<OozeSoftNetwork>(ooze_soft_get_network, world_, id(soft));
}

OozeSkin SceneSoftBodies::skin(size_t soft) const { return fetch<OozeSkin>(ooze_soft_read_skin, world_, id(soft)); }

std::vector<std::string> SceneSoftBodies::describe() const {
    std::vector<std::string> lines;
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (i > 0 && scene_->softs[i].source == scene_->softs[i - 1].source) continue;
        const OozeSoftNetwork made = network(i);
        lines.push_back(fmt::format(
            "{}: {} points{} and {} edge springs of {:.4g} N/m; added {} springs across faces and {} against folding{}",
            scene_->softs[i].name, made.points, made.is_coarser != 0 ? ", which carry its finer mesh," : "",
            made.edge_springs, made.spring_constant, made.face_springs, made.braces,
            made.caps > 0 ? fmt::format(", and {} triangles over holes", made.caps) : ""));
    }
    return lines;
}

} // namespace stage
