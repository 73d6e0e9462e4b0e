// Crawlers, links and trails in a scene file.
#pragma once

#include <optional>

#include "stage/scene/models.h"

namespace stage {

/// Where a crawler is sent: to a point, after a named body, or along a path.
struct CrawlerGoal {
    std::optional<dvec3> point;
    std::string body;
    std::optional<double> within;
    std::vector<dvec3> path;
    std::vector<vec3> normals;
};

struct SceneTrail {
    TableSource source;
    OozeTrailDef def;
    Image texture;
};

struct SceneCrawler {
    TableSource source;
    std::string name;
    OozeCrawlerDef def;
    std::string goo;                         ///< the name of the goo that the crawler steers, or empty
    std::shared_ptr<const SceneModel> model; ///< null for the built-in mesh
    std::vector<vec2> stretch_curve, release_curve;
    CrawlerGoal goal;
    std::optional<SceneTrail> trail;
};

inline OozeCurve view_of(const std::vector<vec2>& keys) { return {keys.empty() ? nullptr : &keys[0].x, keys.size()}; }

struct SceneLink {
    TableSource source;
    OozeLinkDef def;
};

/// The readers below throw BadInput, and do not look up the names of bodies.

std::vector<vec2> read_curve(const TableReader& table, const std::string& key);
/// Reads `target` and `within`, or `path` and `normals`.
CrawlerGoal read_crawler_goal(const TableReader& table);
/// Reads `trail`, which is a flag or a table.
std::optional<SceneTrail> read_trail(const TableReader& table, bool by_default, const std::filesystem::path& folder);
/// Reads every key of a crawler except its name.
SceneCrawler read_crawler(const TableReader& table, ModelFiles& models);
SceneLink read_link(const TableReader& table);

} // namespace stage
