#include "stage/run/snapshot.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace stage {
namespace {

using Json = nlohmann::json;
using RigidNumbers = std::array<double, 13>;

constexpr int kVersion = 1;

/// The kind and name of every body. Scenes with equal lists give their bodies the same ids.
Json body_list_of(const Scene& scene) {
    Json body_list = Json::array();
    const auto add = [&](const char* kind, const auto& bodies) {
        for (const auto& body : bodies) body_list.push_back(fmt::format(R"([[{}]] "{}")", kind, body.name));
    };
    add("collider", scene.colliders);
    add("goo", scene.goos);
    add("soft", scene.softs);
    add("crawler", scene.crawlers);
    add("sprite", scene.sprites);
    add("particles", scene.emitters);
    add("tap", scene.taps);
    return body_list;
}

void check_body_list(const Json& saved, const Json& own) {
    for (size_t i = 0; i < std::max(saved.size(), own.size()); ++i) {
        const auto body_in = [&](const Json& body_list) {
            return i < body_list.size() ? body_list[i].get<std::string>() : "nothing";
        };
        if (body_in(saved) != body_in(own))
            throw BadInput(
                fmt::format("it is of another scene: it has {} where this one has {}", body_in(saved), body_in(own)));
    }
}

RigidNumbers numbers_of(const RigidState& s) {
    return {s.position.x,    s.position.y,    s.position.z, s.orientation.w, s.orientation.x,
            s.orientation.y, s.orientation.z, s.velocity.x, s.velocity.y,    s.velocity.z,
            s.spin.x,        s.spin.y,        s.spin.z};
}

/// Goos are matched by name, because split events may have been added to the scene since the snapshot.
Simulation::Memory memory_from(const Json& saved, const Simulation& simulation) {
    if (!saved.is_object() || !saved.contains("stage"))
        throw BadInput("it was saved by a game through the library, and so has no scene");
    if (saved["stage"] > kVersion)
        throw BadInput(
            fmt::format("it is from a newer Ooze: its scene's state is version {}, and this one reads up to {}",
                        saved["stage"].dump(), kVersion));
    check_body_list(saved.at("cast"), body_list_of(simulation.scene()));
    Simulation::Memory memory = simulation.memory();
    memory.steps = saved.at("steps");
    const std::vector<std::string>& names = simulation.scene().goo_names;
    for (size_t i = 0; i < names.size(); ++i) {
        const Json goo = saved.at("goos").value(names[i], Json({{"id", {0, 0}}, {"heir", ""}}));
        memory.goos[i] = {goo.at("id").at(0), goo.at("id").at(1)};
        if (const auto container = std::ranges::find(names, goo.at("heir").get<std::string>());
            container != names.end())
            memory.containing_goos[i] = size_t(container - names.begin());
    }
    for (size_t i = 0; i < memory.colliders.states.size(); ++i) {
        const Json& collider = saved.at("colliders").at(i);
        const RigidNumbers n = collider.at("state");
        memory.colliders.states[i] = {
            make_vec3(n.data()), {n[3], n[4], n[5], n[6]}, make_vec3(&n[7]), make_vec3(&n[10])};
        const std::array<double, 3> position = collider.at("rest_place");
        memory.colliders.rest_timers[i] = {collider.at("rest_steps"), make_vec3(position.data())};
        memory.colliders.is_edible[i] = collider.at("edible").get<bool>();
    }
    return memory;
}

} // namespace

std::string_view take_snapshot(const Simulation& simulation, const Camera& camera) {
    const Simulation::Memory memory = simulation.memory();
    const std::vector<std::string>& names = simulation.scene().goo_names;
    const dvec3 target = camera.target();
    Json own = {{"stage", kVersion},      {"cast", body_list_of(simulation.scene())},
                {"steps", memory.steps},  {"target", {target.x, target.y, target.z}},
                {"goos", Json::object()}, {"colliders", Json::array()}};
    for (size_t i = 0; i < names.size(); ++i)
        own["goos"][names[i]] = {{"id", {memory.goos[i].index, memory.goos[i].generation}},
                                 {"heir", names[memory.containing_goos[i]]}};
    for (size_t i = 0; i < memory.colliders.states.size(); ++i) {
        const auto& [steps, position] = memory.colliders.rest_timers[i];
        own["colliders"].push_back({{"state", numbers_of(memory.colliders.states[i])},
                                    {"rest_steps", steps},
                                    {"rest_place", {position.x, position.y, position.z}},
                                    {"edible", bool(memory.colliders.is_edible[i])}});
    }
    const std::string text = own.dump();
    const OozeBytes extra = {text.data(), text.size()};
    OozeBytes snapshot;
    check(ooze_world_save(simulation.world(), &extra, &snapshot));
    return {static_cast<const char*>(snapshot.data), snapshot.size};
}

void restore_snapshot(std::string_view bytes, Simulation& simulation, Camera& camera) {
    const OozeBytes snapshot = {bytes.data(), bytes.size()};
    OozeBytes extra;
    if (ooze_snapshot_check(&snapshot, &extra) != OOZE_OK) throw BadInput(ooze_last_error());
    const Json saved = Json::parse(std::string_view(static_cast<const char*>(extra.data), extra.size), nullptr, false);
    Simulation::Memory memory = memory_from(saved, simulation);
    const std::array<double, 3> target = saved.at("target");
    const OozeResult result = ooze_world_load(simulation.world(), &snapshot);
    if (result == OOZE_BAD_SNAPSHOT) throw BadInput(ooze_last_error());
    check(result);
    simulation.resume(std::move(memory));
    if (!simulation.scene().camera.follow.empty()) camera.look_at(make_vec3(target.data()));
}

} // namespace stage
