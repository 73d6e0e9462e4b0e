// Particles in a scene file.
#pragma once

#include "stage/scene/models.h"

namespace stage {

struct SceneEmitter {
    Source source;
    std::string name;
    OozeEmitterDef def;
    std::string maker; ///< the name of its goo, or of whoever leaves its trail
    std::vector<OozeColorKey> gradient;
    std::shared_ptr<const Model> model;
    Image texture;
};

/// Throws BadInput.
SceneEmitter read_emitter(const TableReader& table, const std::string& name, ModelFiles& models);

} // namespace stage
