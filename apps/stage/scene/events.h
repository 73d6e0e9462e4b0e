#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "stage/scene/actions.h"
#include "stage/scene/goos.h"
#include "stage/sprites/sprites.h"

namespace stage {

/// One command to a body. Goos are indexed as in Scene::goo_names, and other bodies as in the scene's list of their
/// kind.
struct Event {
    TableSource source;
    int step; ///< the step that the event precedes, from 0
    Action action;
    std::string key; ///< the action's key
    size_t body;
    size_t other;                              ///< the new half of a split, the goo that joins, or a collider
    glm::dvec4 value{0};                       ///< the action's number, vector or colour
    std::map<std::string, glm::dvec4> details; ///< the same for each numeric key that goes with the action
    std::optional<dvec3> through;
    int hand = 0;
    ShapeChoice shape;
    CrawlerGoal goal;
    SceneAnimation animation;
    ClipChoice clip;
    GazeTarget gaze;
    BodyKind kind = BodyKind::kGoo;
};

/// What reading events needs from the rest of the scene.
struct EventContext {
    std::vector<std::string>& goo_names; ///< the names of the halves of splits are appended
    std::vector<std::string> soft_names, crawler_names, collider_names, sprite_names, emitter_names, tap_names;
    const std::vector<SceneSprite>& sprites;
    const std::vector<SceneGoo>& goos;
    std::function<ShapeChoice(const TableReader&, const std::string& key)> read_shape;
    std::function<bool(const std::string& name)> is_taken;
    std::function<std::string(const TableReader&, const std::string& key, const std::string& otherwise)> claim_name;
};

/// Returns the events in the order in which they happen. Throws BadInput.
std::vector<Event> read_events(const std::vector<TableReader>& tables, const EventContext& context);

} // namespace stage
