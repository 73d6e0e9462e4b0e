#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "stage/emitters.h"
#include "stage/errors.h"
#include "stage/events.h"
#include "stage/look.h"
#include "stage/softs.h"

namespace stage {

struct SceneCollider {
    Source source;
    std::string name; ///< may be empty
    OozeColliderDef def;
    Mesh mesh; ///< as drawn; also as collided with, if the definition says so
    vec3 color;
    float checker;                ///< metres; 0 for a plain colour
    std::optional<dvec3> hinge{}; ///< a unit axis through its position
    bool is_edible = false;
};

struct SceneGoo {
    Source source;
    std::string name;
    OozeGooDef def;
    Mesh mesh;
    std::optional<SceneTrail> trail;
};

struct SceneCamera {
    std::optional<dvec3> position, target;
    double fov = 40;
    std::optional<double> orthographic;
    double aperture = 0;         ///< metres across the lens
    std::optional<double> focus; ///< metres along the view axis
    std::string follow;
};

struct Scene {
    Source world_source;
    OozeWorldDef world;
    SceneCamera camera;
    Lighting lighting;
    RenderSettings render;
    std::vector<SceneCollider> colliders;
    std::vector<SceneGoo> goos;
    std::vector<std::string> goo_names; ///< of `goos`, and then of the halves that events split off
    std::vector<SceneSoft> softs;
    std::vector<SceneCrawler> crawlers;
    std::vector<SceneLink> links;
    std::vector<SceneSprite> sprites;
    std::vector<SceneEmitter> emitters;
    std::vector<Event> events;
    std::vector<std::string> warnings;
};

/// Throws BadInput. The library checks the definitions' ranges when it is given them.
Scene read_scene(const std::filesystem::path& path);

} // namespace stage
