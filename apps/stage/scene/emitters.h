// Particles in a scene file.
#pragma once

#include "stage/scene/models.h"

namespace stage {

struct SceneEmitter {
    TableSource source;
    std::string name;
    OozeEmitterDef def;
    std::string source_body; ///< the goo that emits, or the body whose trail emits
    std::vector<OozeColorKey> gradient;
    std::shared_ptr<const SceneModel> model;
    Image texture;
};

/// Throws BadInput.
SceneEmitter read_emitter(const TableReader& table, const std::string& name, ModelFiles& models);

} // namespace stage
