#include "stage/jellies.h"

#include <fmt/core.h>

namespace stage {

Jellies::Jellies(const Scene& scene, OozeWorld* world, Wardrobe& wardrobe) : scene_(scene), world_(world) {
    for (const SceneSoft& soft : scene.softs) {
        OozeSoftDef def = soft.def;
        if (soft.model) def.model = wardrobe.number_of(*soft.model, *soft.source);
        check(ooze_soft_create(world, &def, &ids_.emplace_back()), *soft.source);
        for (const dvec3& pin : soft.pins)
            check(ooze_soft_pin(world, ids_.back(), &pin.x, float(soft.pin_radius)), *soft.source, "pins");
    }
}

OozeResult Jellies::carry_out(const Event& event) const {
    const OozeSoftId soft = id(event.body);
    const vec3 vector =
        event.action == Action::kJump ? dvec3(0, event.number * state(event.body).mass, 0) : event.vector;
    switch (event.action) {
        case Action::kPoke: return ooze_soft_poke(world_, soft, &event.vector.x, float(event.number));
        case Action::kGrab: return ooze_soft_grab(world_, soft, &event.vector.x);
        case Action::kDrag: return ooze_soft_drag(world_, soft, &event.vector.x);
        case Action::kRelease: return ooze_soft_release(world_, soft);
        default: return ooze_soft_apply_impulse(world_, soft, &vector.x);
    }
}

OozeSoftState Jellies::state(size_t soft) const {
    OozeSoftState state;
    check(ooze_soft_get_state(world_, id(soft), &state, sizeof state));
    return state;
}

OozeSoftNetwork Jellies::network(size_t soft) const {
    OozeSoftNetwork network;
    check(ooze_soft_get_network(world_, id(soft), &network, sizeof network));
    return network;
}

OozeSkin Jellies::skin(size_t soft) const {
    OozeSkin skin;
    check(ooze_soft_read_skin(world_, id(soft), &skin, sizeof skin));
    return skin;
}

std::vector<std::string> Jellies::describe() const {
    std::vector<std::string> lines;
    for (size_t i = 0; i < ids_.size(); ++i) {
        if (i > 0 && scene_.softs[i].source == scene_.softs[i - 1].source) continue;
        const OozeSoftNetwork made = network(i);
        lines.push_back(fmt::format(
            "{}: {} points{} and {} edge springs of {:.4g} N/m; added {} springs across faces and {} against folding{}",
            scene_.softs[i].name, made.points, made.is_coarser != 0 ? ", which carry its finer mesh," : "",
            made.edge_springs, made.spring_constant, made.face_springs, made.braces,
            made.caps > 0 ? fmt::format(", and {} triangles over holes", made.caps) : ""));
    }
    return lines;
}

} // namespace stage
