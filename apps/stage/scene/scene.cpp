#include "stage/scene/scene.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "stage/files.h"
#include "stage/import/vertex_colors.h"
#include "stage/scene/table_reader.h"
#include "stage/text.h"

namespace stage {
namespace {

constexpr size_t kMaxNameLength = 100, kMaxSceneMegabytes = 32;
constexpr uint32_t kLowDetailRings = 10;

template <class Body>
std::vector<std::string> names_of(const std::vector<Body>& bodies) {
    std::vector<std::string> names(bodies.size());
    std::ranges::transform(bodies, names.begin(), &Body::name);
    return names;
}

/// Sets the default centre of mass and inertia, for uniform density in the collider's sphere or bounding box.
void set_default_mass_properties(SceneCollider& collider, bool has_center, bool has_inertia) {
    OozeColliderDef& def = collider.def;
    vec3 low = collider.mesh.positions[0], high = low;
    for (const vec3& position : collider.mesh.positions) {
        low = min(low, position);
        high = max(high, position);
    }
    const vec3 square = max((high - low) * (high - low), 1e-6f);
    if (!has_center && def.shape == OOZE_COLLIDER_MESH) put3((low + high) / 2.0f, def.center_of_mass);
    if (has_inertia) return;
    put3(def.mass * (def.shape == OOZE_COLLIDER_SPHERE ? vec3(0.4f * def.sphere * def.sphere)
                                                       : (square.x + square.y + square.z - square) / 12.0f),
         def.inertia);
}

class SceneReader {
public:
    explicit SceneReader(SceneFiles& files) : files_(files) {}

    Scene read(const TableReader& root) {
        scene_.source = root.source();
        read_world(root.table("world"));
        ooze_quality_def_init(&scene_.quality.emplace(), sizeof(OozeQualityDef));
        root.table("quality").settings(OOZE_DEF_QUALITY, &*scene_.quality);
        scene_.lighting = read_lighting(root, folder_, files_.skies);
        scene_.render = read_render(root.table("render"));
        for (const TableReader& table : root.tables("collider")) read_collider(table);
        for (const TableReader& table : root.tables("goo")) read_goo(table);
        for (const TableReader& table : root.tables("tap")) read_tap(table);
        for (const TableReader& table : root.tables("drain")) read_drain(table);
        for (const TableReader& table : root.tables("soft")) read_soft(table);
        for (const TableReader& table : root.tables("crawler")) read_crawler(table);
        for (const TableReader& table : root.tables("link")) scene_.links.push_back(read_link(table));
        for (const TableReader& table : root.tables("sprite"))
            scene_.sprites.push_back(read_sprite(table, claim_name(table, "name", ""), files_.sheets));
        for (const TableReader& table : root.tables("particles"))
            scene_.emitters.push_back(read_emitter(table, claim_name(table, "name", ""), files_.models));
        scene_.events = read_events(
            root.tables("event"),
            {scene_.goo_names, names_of(scene_.softs), names_of(scene_.crawlers), names_of(scene_.colliders),
             names_of(scene_.sprites), names_of(scene_.emitters), names_of(scene_.taps), scene_.sprites, scene_.goos,
             [&](const TableReader& table, const std::string& key) { return read_shape(table, key); },
             [&](const std::string& name) { return names_.contains(name); },
             [&](const TableReader& table, const std::string& key, const std::string& otherwise) {
                 return claim_name(table, key, otherwise);
             }});
        for (size_t i = 0; i < scene_.crawlers.size(); ++i)
            check_target(scene_.crawlers[i].source, i, scene_.crawlers[i].goal);
        for (const Event& event : scene_.events) {
            if (event.action == Action::kTarget) check_target(event.source, event.body, event.goal);
            check_gaze(event.source, event.key, event.gaze);
        }
        for (const SceneGoo& goo : scene_.goos) check_gaze(goo.source, "eyes", goo.gaze);
        for (const SceneCollider& collider : scene_.colliders) {
            if (collider.source.key_lines.contains("goo")) find_goo(collider.source, collider.goo);
        }
        scene_.warnings = files_.models.warnings;
        warn_of_morphs_with_no_hold();
        read_camera(root.table("camera"));
        return std::move(scene_);
    }

private:
    void read_world(const TableReader& table) {
        ooze_world_def_init(&scene_.world, sizeof scene_.world);
        table.settings(OOZE_DEF_WORLD, &scene_.world);
        if (!table.has("max_substeps"))
            scene_.world.max_substeps = std::max(scene_.world.max_substeps, scene_.world.substeps);
        scene_.world_source = table.source();
    }

    void read_camera(const TableReader& table) {
        SceneCamera& camera = scene_.camera;
        camera.position = table.vector("position");
        camera.target = table.vector("target");
        camera.fov = *table.number("fov");
        camera.orthographic = table.number("orthographic");
        camera.aperture = *table.number("aperture");
        camera.focus = table.number("focus");
        camera.follow = table.text("follow").value_or("");
        if (camera.position && camera.position == camera.target)
            table.source().refuse("target", "target must differ from position");
        if (table.has("follow") && !names_.contains(camera.follow)) {
            table.source().refuse("follow", fmt::format(R"(follow is "{}" but must be a body's name: {})",
                                                        camera.follow, fmt::join(names_, ", ")));
        }
    }

    std::string claim_name(const TableReader& table, const std::string& key, const std::string& otherwise) {
        std::string name = table.text(key).value_or(otherwise);
        const auto is_allowed = [](unsigned char letter) {
            return letter < 128 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
        };
        if (table.has(key) &&
            (name.empty() || name.size() > kMaxNameLength || !std::ranges::all_of(name, is_allowed))) {
            table.source().refuse(key, fmt::format("{} must be 1 to {} letters, digits, _ and -", key, kMaxNameLength));
        }
        if (!name.empty() && !names_.insert(name).second)
            table.source().refuse(key, fmt::format(R"(the name "{}" is taken; each body needs its own)", name));
        return name;
    }

    Mesh read_mesh(const TableReader& table, const std::string& key, const std::string& file) const {
        try {
            if (!files_.meshes.contains(file)) files_.meshes[file] = import_mesh(locate(folder_, file));
            return files_.meshes[file];
        } catch (const BadInput& error) {
            table.source().refuse(
                key, fmt::format(R"(cannot read the mesh "{}": {})", (folder_ / file).string(), error.what()));
        }
    }

    void read_collider_paint(const TableReader& table, SceneCollider& collider) {
        collider.color = table.has("texture") && !table.has("color") ? vec3(1) : vec3(*table.color("color"));
        collider.checker = float(*table.number("checker"));
        collider.texture_size = float(*table.number("texture_size"));
        if (const auto file = table.text("texture")) {
            std::shared_ptr<const Image>& known = files_.textures[*file];
            collider.texture = known ? known : known = std::make_shared<Image>(read_texture(table, "texture", folder_));
        }
        const auto file = table.text("mesh");
        if (!file || table.has("color") || table.has("texture")) return;
        std::shared_ptr<const Mesh>& known = files_.painted_meshes[*file];
        if (!known) {
            Mesh mesh = import_mesh(locate(folder_, *file), MaterialImport::kKeep);
            for (const MeshMaterial& material : mesh.materials) {
                if (!material.warning.empty())
                    files_.models.warnings.push_back(table.source().describe("mesh", "warning: " + material.warning));
            }
            bake_vertex_colors(mesh);
            known = std::make_shared<Mesh>(std::move(mesh));
        }
        collider.painted_mesh = known;
    }

    void read_socket(const TableReader& table, SceneCollider& collider) {
        collider.goo = table.text("goo").value_or("");
        collider.socket = *table.vector("socket");
        if (table.has("socket") && !table.has("goo"))
            files_.models.warnings.push_back(table.source().describe(
                "socket", R"(warning: socket needs the goo that it is on, as in goo = "hero")"));
        if (!table.has("goo")) return;
        if (collider.def.mass > 0) table.source().refuse("mass", "a collider in a socket is carried, and has no mass");
        collider.def.layers = 0;
    }

    void read_collider(const TableReader& table) {
        SceneCollider& collider = scene_.colliders.emplace_back();
        OozeColliderDef& def = collider.def;
        ooze_collider_def_init(&def, sizeof def);
        table.settings(OOZE_DEF_COLLIDER, &def);
        collider.source = table.source();
        collider.name = claim_name(table, "name", "");
        put4(table.rotation(), def.orientation);
        const vec3 scale = *table.vector_or_number("scale");
        const std::optional<std::string> file = table.text("mesh");
        collider.hinge = table.vector("hinge");
        collider.is_edible = *table.flag("edible");
        if (collider.hinge && (def.mass == 0 || length(*collider.hinge) < 1e-9))
            table.source().refuse("hinge", "hinge must be an axis, as in [0, 0, 1], on a collider with a mass");
        if (collider.hinge) collider.hinge = normalize(*collider.hinge);
        if (int(file.has_value()) + int(table.has("box")) + int(table.has("sphere")) > 1) {
            table.source().refuse(table.has("sphere") ? "sphere" : "box",
                                  "a collider takes only one of mesh, box and sphere");
        }

        if (def.capsule > 0 && (file || table.has("box")))
            table.source().refuse("capsule", "a capsule takes its radius from sphere, and has no mesh or box");
        read_socket(table, collider);

        collider.mesh = file                  ? read_mesh(table, "mesh", *file)
                        : def.capsule > 0     ? capsule_mesh(def.sphere, def.capsule)
                        : table.has("sphere") ? sphere_mesh(def.sphere)
                                              : box_mesh(make_vec3(def.box));
        if (table.has("sphere") && def.capsule == 0)
            collider.low_detail_mesh = sphere_mesh(def.sphere, kLowDetailRings);
        read_collider_paint(table, collider);
        collider.scale = scale;
        collider.mesh.scale(scale);
        collider.low_detail_mesh.scale(scale);
        def.shape = file || ((table.has("sphere") || def.capsule > 0) && scale != vec3(scale.x)) ? OOZE_COLLIDER_MESH
                    : def.capsule > 0                                                            ? OOZE_COLLIDER_CAPSULE
                    : table.has("sphere")                                                        ? OOZE_COLLIDER_SPHERE
                                                                                                 : OOZE_COLLIDER_BOX;
        put3(make_vec3(def.box) * scale, def.box);
        def.sphere *= scale.x;
        def.capsule *= scale.x;
        if (def.mass > 0) set_default_mass_properties(collider, table.has("center_of_mass"), table.has("inertia"));
    }

    void read_goo(const TableReader& table) {
        const std::string name = claim_name(table, "name", "");
        if (name.empty()) table.source().refuse("name", R"(each [[goo]] needs a name, as in name = "hero")");
        SceneGoo& goo = scene_.goos.emplace_back(stage::read_goo(table, read_shape(table, "shape"), files_.models));
        goo.name = name;
        scene_.goo_names.push_back(goo.name);
    }

    void read_tap(const TableReader& table) {
        SceneTap tap = {table.source(), claim_name(table, "name", "")};
        ooze_tap_def_init(&tap.def, sizeof tap.def);
        table.settings(OOZE_DEF_TAP, &tap.def);
        tap.goo =
            find_goo(table.source(), table.text("goo").value_or(scene_.goos.size() == 1 ? scene_.goos[0].name : ""));
        scene_.taps.push_back(std::move(tap));
    }

    void read_drain(const TableReader& table) {
        SceneDrain& drain = scene_.drains.emplace_back(SceneDrain{table.source()});
        ooze_drain_def_init(&drain.def, sizeof drain.def);
        table.settings(OOZE_DEF_DRAIN, &drain.def);
    }

    void read_soft(const TableReader& table) {
        const std::string name = claim_name(table, "name", "");
        for (SceneSoft& soft : read_softs(table, name, files_.models, scene_.world.seed ^ int(scene_.softs.size()))) {
            if (soft.name != name) names_.erase(name);
            if (soft.name != name && !names_.insert(soft.name).second)
                table.source().refuse("name", fmt::format(R"(a copy would be named "{}", which is taken)", soft.name));
            scene_.softs.push_back(std::move(soft));
        }
    }

    void read_crawler(const TableReader& table) {
        const std::string name = claim_name(table, "name", "");
        SceneCrawler& crawler = scene_.crawlers.emplace_back(stage::read_crawler(table, files_.models));
        if (name.empty()) table.source().refuse("name", R"(each [[crawler]] needs a name, as in name = "hunter")");
        crawler.name = name;
        if (table.has("goo")) find_goo(table.source(), crawler.goo);
    }

    /// The index of the [[goo]] that a table's key `goo` names.
    size_t find_goo(const TableSource& source, const std::string& name) const {
        const std::vector<std::string> names = names_of(scene_.goos);
        const auto found = std::ranges::find(names, name);
        if (found != names.end()) return size_t(found - names.begin());
        source.refuse("goo", fmt::format(R"(goo is "{}" but must name a [[goo]]: {})", name,
                                         names.empty() ? "there is none" : fmt::to_string(fmt::join(names, ", "))));
    }

    void check_gaze(const TableSource& source, const std::string& key, const GazeTarget& gaze) const {
        if (gaze.body.empty() || names_.contains(gaze.body)) return;
        source.refuse(key, fmt::format(R"(the eyes' target is "{}" but must be a point, or the name of a body: {})",
                                       gaze.body, fmt::join(names_, ", ")));
    }

    void check_target(const TableSource& source, size_t crawler, const CrawlerGoal& goal) const {
        if (goal.point || !source.key_lines.contains("target")) return;
        const SceneCrawler& chaser = scene_.crawlers[crawler];
        if (names_.contains(goal.body) && goal.body != chaser.name && goal.body != chaser.goo) return;
        source.refuse("target", fmt::format(R"(target is "{}" but must be a point, or the name of another body: {})",
                                            goal.body, fmt::join(names_, ", ")));
    }

    ShapeChoice read_shape(const TableReader& table, const std::string& key) const {
        const std::string shape = table.text(key).value_or("");
        if (std::filesystem::path(shape).has_extension()) return {OOZE_SHAPE_MESH, read_mesh(table, key, shape)};
        return {table.choice(key), {}};
    }

    void warn_of_morphs_with_no_hold() {
        std::vector<bool> holds(scene_.goo_names.size());
        for (size_t i = 0; const SceneGoo& goo : scene_.goos)
            holds[i++] = goo.def.hold == OOZE_FROM_PRESET
                             ? goo.def.material == OOZE_MATERIAL_SLIME && goo.def.volume > 0
                             : goo.def.hold > 0;
        for (const Event& event : scene_.events) {
            if (event.action == Action::kHold) holds[event.body] = event.value.x > 0;
            if (event.action == Action::kSplit) holds[event.other] = holds[event.body];
            if (event.action != Action::kMorph || holds[event.body]) continue;
            scene_.warnings.push_back(event.source.describe(
                event.key, "warning: this goo's hold is 0, so it takes no shape; give it hold = 1"));
        }
    }

    SceneFiles& files_;
    const std::filesystem::path& folder_ = files_.models.folder();
    Scene scene_{};
    std::set<std::string>& names_ = scene_.names;
};

} // namespace

bool Scene::plays_clips_of(const std::shared_ptr<const Rig>& rig) const {
    return std::ranges::any_of(goos, [&](const SceneGoo& goo) { return goo.animation.rig == rig; }) ||
           std::ranges::any_of(events, [&](const Event& event) { return event.clip.rig == rig; });
}

std::string read_scene_text(const std::filesystem::path& path) {
    try {
        return as_utf8(read_bytes(path, kMaxSceneMegabytes));
    } catch (const BadInput& error) {
        TableSource{path.string(), 1, {}}.refuse("", std::string("cannot read the scene: ") + error.what());
    }
}

Scene parse_scene(std::string_view text, const std::string& file, SceneFiles& files) {
    const toml::table root = parse_toml(text, file);
    return SceneReader(files).read(TableReader(root, file, section("")));
}

Scene read_scene(const std::filesystem::path& path) {
    SceneFiles files(path.parent_path());
    return parse_scene(read_scene_text(path), path.string(), files);
}

} // namespace stage
