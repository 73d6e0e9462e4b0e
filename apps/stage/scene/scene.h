#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "stage/errors.h"
#include "stage/scene/emitters.h"
#include "stage/scene/events.h"
#include "stage/scene/look.h"
#include "stage/scene/softs.h"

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
    Mesh rough_mesh{}; ///< of a ball, with fewer triangles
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
    Source source, world_source;
    OozeWorldDef world;
    std::optional<OozeQualityDef> quality;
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
    std::set<std::string> names; ///< of all bodies
    std::vector<std::string> warnings;
};

/// The files that a scene names, so that one that is edited need not read them again.
struct SceneFiles {
    explicit SceneFiles(const std::filesystem::path& folder) : models(folder), sheets(folder) {}

    ModelFiles models;
    SheetFiles sheets;
    SkyFiles skies;
    std::map<std::string, Mesh> meshes;
};

/// These throw BadInput. The library checks the definitions' ranges when it is given them.
std::string read_scene_text(const std::filesystem::path& path);
/// `file` is for messages.
Scene parse_scene(std::string_view text, const std::string& file, SceneFiles& files);
Scene read_scene(const std::filesystem::path& path);

} // namespace stage
