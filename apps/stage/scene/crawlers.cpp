#include "stage/scene/crawlers.h"

#include <fmt/format.h>

namespace stage {

std::vector<vec2> read_curve(const TableReader& table, const std::string& key) {
    std::vector<vec2> keys;
    for (const std::vector<double>& row : table.rows(key)) keys.emplace_back(row[0], row[1]);
    return keys;
}

CrawlerGoal read_crawler_goal(const TableReader& table) {
    CrawlerGoal goal;
    if (table.is_text("target")) {
        goal.body = table.text("target").value_or("");
    } else {
        goal.point = table.vector("target");
    }
    goal.within = table.number("within");
    for (const std::vector<double>& row : table.rows("path")) goal.path.push_back(make_vec3(row.data()));
    for (const std::vector<double>& row : table.rows("normals")) goal.normals.emplace_back(make_vec3(row.data()));
    if (table.has("target") && table.has("path"))
        table.source().refuse("path", "a crawler takes a target or a path, not both");
    if (table.has("normals") && goal.normals.size() != goal.path.size()) {
        table.source().refuse("normals", fmt::format("there are {} normals, but each of the path's {} points needs one",
                                                     goal.normals.size(), goal.path.size()));
    }
    return goal;
}

std::optional<SceneTrail> read_trail(const TableReader& table, bool by_default, const std::filesystem::path& folder) {
    SceneTrail trail = {table.source()};
    ooze_trail_def_init(&trail.def, sizeof trail.def);
    if (!table.is_table("trail")) return table.flag("trail").value_or(by_default) ? std::optional(trail) : std::nullopt;
    const TableReader keys = table.table("trail");
    keys.settings(OOZE_DEF_TRAIL, &trail.def);
    if (const std::optional<vec3> tint = keys.color("tint")) put3(*tint, trail.def.tint);
    trail.source = keys.source();
    trail.texture = read_texture(keys, "texture", folder);
    return trail;
}

SceneCrawler read_crawler(const TableReader& table, ModelFiles& models) {
    SceneCrawler crawler = {table.source()};
    ooze_crawler_def_init(&crawler.def, sizeof crawler.def);
    table.settings(OOZE_DEF_CRAWLER, &crawler.def);
    crawler.goo = table.text("goo").value_or("");
    const dvec3 rotation = *table.vector("rotation");
    crawler.stretch_curve = read_curve(table, "stretch_curve");
    crawler.release_curve = read_curve(table, "release_curve");
    crawler.goal = read_crawler_goal(table);
    crawler.trail = read_trail(table, true, models.folder());
    if (table.has("goo") && table.has("mesh"))
        crawler.source.refuse("mesh", "a crawler takes a mesh or a goo, not both");
    if (!table.has("mesh")) return crawler;
    crawler.model = models.read(table, {.rotation = rotation, .smooths_goo = true});
    const MeshMaterial& main_material = crawler.model->mesh.materials[crawler.model->main_material];
    if (crawler.trail && crawler.trail->def.tint[0] < 0 && crawler.trail->texture.pixels.empty() &&
        main_material.color.a > 0 && main_material.texture.pixels.empty())
        put3(sqrt(vec3(main_material.color)), crawler.trail->def.tint);
    return crawler;
}

SceneLink read_link(const TableReader& table) {
    SceneLink link = {table.source()};
    ooze_link_def_init(&link.def, sizeof link.def);
    table.settings(OOZE_DEF_LINK, &link.def);
    if (!table.has("from") || !table.has("to"))
        link.source.refuse("", "each [[link]] needs from and to, as in to = [1, 0, 2]");
    return link;
}

} // namespace stage
