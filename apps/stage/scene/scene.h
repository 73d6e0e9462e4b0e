#pragma once

#include <ooze/ooze.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "stage/errors.h"
#include "stage/scene/emitters.h"
#include "stage/scene/events.h"
#include "stage/scene/lighting.h"
#include "stage/scene/soft_bodies.h"

namespace stage {

struct SceneCollider {
    TableSource source;
    std::string name; ///< may be empty
    OozeColliderDef def;
    Mesh mesh; ///< for drawing, and for collisions if def.shape is a mesh
    vec3 color;
    float checker;                ///< metres; 0 for a plain colour
    std::optional<dvec3> hinge{}; ///< a unit axis through the collider's position
    bool is_edible = false;
    Mesh low_detail_mesh{};                     ///< a sphere's mesh with fewer triangles; empty for other shapes
    std::string goo{};                          ///< the name of the goo that wears the collider, or empty
    vec3 socket{0};                             ///< the direction of that goo's socket
    std::shared_ptr<const Mesh> painted_mesh{}; ///< the mesh file with its materials, and without `scale`; may be null
    vec3 scale{1};
    std::shared_ptr<const Image> texture{}; ///< may be null
    float texture_size = 1;                 ///< metres
};

struct SceneTap {
    TableSource source;
    std::string name; ///< may be empty
    OozeTapDef def;
    size_t goo; ///< an index into Scene::goos
};

struct SceneDrain {
    TableSource source;
    OozeDrainDef def;
};

struct SceneCamera {
    std::optional<dvec3> position, target;
    double fov = 40;
    std::optional<double> orthographic;
    double aperture = 0;         ///< the lens's diameter in metres
    std::optional<double> focus; ///< metres along the view axis
    std::string follow;
};

struct Scene {
    TableSource source, world_source;
    OozeWorldDef world;
    std::optional<OozeQualityDef> quality;
    SceneCamera camera;
    Lighting lighting;
    RenderSettings render;
    std::vector<SceneCollider> colliders;
    std::vector<SceneGoo> goos;
    std::vector<std::string> goo_names; ///< the names of `goos`, then of the halves that events split off
    std::vector<SceneTap> taps;
    std::vector<SceneDrain> drains;
    std::vector<SceneSoft> softs;
    std::vector<SceneCrawler> crawlers;
    std::vector<SceneLink> links;
    std::vector<SceneSprite> sprites;
    std::vector<SceneEmitter> emitters;
    std::vector<Event> events;
    std::set<std::string> names; ///< the names of all bodies
    std::vector<std::string> warnings;

    /// Whether any goo is ever to follow a clip of this rig.
    bool plays_clips_of(const std::shared_ptr<const Rig>& rig) const;
};

/// Caches the files that a scene names, so that an edited scene need not read them again.
struct SceneFiles {
    explicit SceneFiles(const std::filesystem::path& folder) : models(folder), sheets(folder) {}

    ModelFiles models;
    SheetFiles sheets;
    SkyFiles skies;
    std::map<std::string, Mesh> meshes;
    std::map<std::string, std::shared_ptr<const Mesh>> painted_meshes;
    std::map<std::string, std::shared_ptr<const Image>> textures;
};

/// The three readers throw BadInput. The library checks the definitions' ranges later, when the bodies are created.
std::string read_scene_text(const std::filesystem::path& path);
/// `file` is the name that error messages show.
Scene parse_scene(std::string_view text, const std::string& file, SceneFiles& files);
Scene read_scene(const std::filesystem::path& path);

} // namespace stage
