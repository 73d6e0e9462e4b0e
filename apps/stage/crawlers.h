// Crawlers, links and trails in a scene file.
#pragma once

#include <optional>

#include "stage/mesh.h"
#include "stage/table_reader.h"

namespace stage {

/// Where a crawler is sent: to a point, after a body, or along a path.
struct Errand {
    std::optional<dvec3> point;
    std::string body;
    std::optional<double> within;
    std::vector<dvec3> path;
    std::vector<vec3> normals;
};

struct SceneTrail {
    Source source;
    OozeTrailDef def;
    Image texture;
};

struct SceneCrawler {
    Source source;
    std::string name;
    OozeCrawlerDef def;
    std::string goo; ///< the name of that which it steers, if any
    std::string mesh_file;
    dvec3 rotation; ///< of its mesh, in degrees
    Mesh mesh;
    std::vector<vec2> stretch_curve, release_curve;
    Errand errand;
    std::optional<SceneTrail> trail;
};

struct SceneLink {
    Source source;
    OozeLinkDef def;
};

/// All of these throw BadInput. Names of bodies are not looked up.

/// From `target` and `within`, or from `path` and `normals`.
Errand read_errand(TableReader& table);
/// From `trail`, which is a flag or a table.
std::optional<SceneTrail> read_trail(TableReader& table, bool by_default, const std::filesystem::path& folder);
/// All but its name, which must be asked for first.
SceneCrawler read_crawler(TableReader& table, const std::filesystem::path& folder);
SceneLink read_link(TableReader& table);

} // namespace stage
