// Goo in a scene file.
#pragma once

#include "stage/scene/crawlers.h"

namespace stage {

/// A built-in shape, or a mesh.
struct ShapeChoice {
    int32_t shape = OOZE_SHAPE_BLOB;
    Mesh mesh;
};

/// One of the clips of a shape's file.
struct ClipChoice {
    std::shared_ptr<const Rig> rig; ///< null for none
    size_t clip = 0;
    bool loops = true;
};

/// What eyes look at: a point, a named body, or neither.
struct GazeTarget {
    std::optional<dvec3> point;
    std::string body;
};

struct SceneGoo {
    TableSource source;
    std::string name;
    OozeGooDef def;
    Mesh mesh;
    std::optional<SceneTrail> trail;
    std::vector<vec2> stretch_curve, release_curve;
    Image face, pattern;
    std::shared_ptr<const SceneModel> model; ///< null unless the goo keeps its mesh's paint
    ClipChoice animation;
    GazeTarget gaze;
};

/// The readers below throw BadInput, and do not look up the names of bodies.

/// Reads every key of a goo except its name. `shape` is what the key of that name gives.
SceneGoo read_goo(const TableReader& table, ShapeChoice shape, ModelFiles& models);
/// Reads the name of one of the rig's clips.
ClipChoice read_clip(const TableReader& table, const std::string& key, const std::shared_ptr<const Rig>& rig);
GazeTarget read_gaze(const TableReader& table, const std::string& key);

} // namespace stage
