// Crawlers, links and trails in a scene file.
#pragma once

#include <optional>

#include "stage/scene/models.h"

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
    std::string goo;                    ///< the name of that which it steers, if any
    std::shared_ptr<const Model> model; ///< null for the built-in one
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
Errand read_errand(const TableReader& table);
/// From `trail`, which is a flag or a table.
std::optional<SceneTrail> read_trail(const TableReader& table, bool by_default, const std::filesystem::path& folder);
/// All but its name.
SceneCrawler read_crawler(const TableReader& table, ModelFiles& models);
SceneLink read_link(const TableReader& table);

} // namespace stage
