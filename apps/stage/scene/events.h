#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stage/scene/crawlers.h"
#include "stage/sprites/sprites.h"

namespace stage {

/// A built-in shape, or a mesh.
struct ShapeChoice {
    int32_t shape = OOZE_SHAPE_BLOB;
    Mesh mesh;
};

enum class Action {
    kMorph,
    kMove,
    kJump,
    kPoke,
    kSplit,
    kMerge,
    kTurn,
    kImpulse,
    kTeleport,
    kGravity,
    kHold,
    kGrab,
    kDrag,
    kRelease,
    kGrow,
    kSwallow,
    kSpit,
    kTarget,
    kPath,
    kStop,
    kFace,
    kSpeed,
    kPlay,
    kFlip,
    kTint,
    kFlash,
    kMelt
};

enum class BodyKind { kGoo, kSoft, kCrawler, kSprite, kEmitter, kCollider };

/// One command to a body. Goos are numbered as in Scene::goo_names, and the others as in their own lists.
struct Event {
    Source source;
    int step; ///< that it comes before, from 0
    Action action;
    std::string key; ///< of the action
    size_t body;
    size_t other;      ///< the new half of a split, the goo that joins, or a collider
    dvec3 vector{0};   ///< the action's value, if that has three numbers
    double number = 0; ///< its value, if that is one number; or else its `strength` or `seconds`
    std::optional<dvec3> through;
    ShapeChoice shape;
    Errand errand;
    Animation animation;
    vec4 color{1};
    BodyKind kind = BodyKind::kGoo;
};

/// What reading events needs from the rest of the scene.
struct EventContext {
    std::vector<std::string>& goo_names; ///< gets the halves of splits
    std::vector<std::string> soft_names, crawler_names, collider_names, sprite_names, emitter_names;
    const std::vector<SceneSprite>& sprites;
    std::function<ShapeChoice(const TableReader&, const std::string& key)> read_shape;
    std::function<bool(const std::string& name)> is_taken;
    std::function<std::string(const TableReader&, const std::string& key, const std::string& otherwise)> claim_name;
};

/// In the order in which they happen. Throws BadInput.
std::vector<Event> read_events(const std::vector<TableReader>& tables, const EventContext& context);

} // namespace stage
