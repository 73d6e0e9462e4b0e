#include "stage/import/gltf_reader.h"

#include <numeric>
#include <set>

#include "stage/import/gltf_accessors.h"
#include "stage/import/gltf_primitives.h"
#include "stage/import/refusals.h"

namespace stage {
namespace {

void require_known_extensions(const GltfJson& root, MaterialImport material_import) {
    static const std::set<std::string> kHonoured = {"EXT_mesh_gpu_instancing",
                                                    "EXT_meshopt_compression",
                                                    "EXT_texture_webp",
                                                    "KHR_draco_mesh_compression",
                                                    "KHR_materials_pbrSpecularGlossiness",
                                                    "KHR_materials_transmission",
                                                    "KHR_materials_unlit",
                                                    "KHR_materials_variants",
                                                    "KHR_mesh_quantization",
                                                    "KHR_meshopt_compression",
                                                    "KHR_node_visibility",
                                                    "KHR_texture_transform",
                                                    "MSFT_lod"};
    // These extensions change neither the geometry nor the base colour.
    static const std::set<std::string> kWithoutEffect = {
        "EXT_lights_ies",           "EXT_lights_image_based",
        "KHR_lights_punctual",      "KHR_materials_anisotropy",
        "KHR_materials_clearcoat",  "KHR_materials_diffuse_transmission",
        "KHR_materials_dispersion", "KHR_materials_emissive_strength",
        "KHR_materials_ior",        "KHR_materials_iridescence",
        "KHR_materials_sheen",      "KHR_materials_specular",
        "KHR_materials_volume",     "KHR_xmp_json_ld"};
    static const std::set<std::string> kOnlyPaint = {"EXT_texture_avif", "KHR_techniques_webgl", "KHR_texture_basisu",
                                                     "MSFT_texture_dds"};
    for (const GltfJson& entry : member_of(root, "extensionsRequired")) {
        const std::string name = entry;
        if (kHonoured.contains(name) || kWithoutEffect.contains(name)) continue;
        if (material_import == MaterialImport::kDrop && kOnlyPaint.contains(name)) continue;
        throw BadInput(fmt::format("it requires the extension {}, which is not read; export it without that", name));
    }
}

dquat rotation_from(glm::dvec4 xyzw) { return normalize(dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)); }

/// Builds a rig from a document's node hierarchy.
class GltfSceneReader {
public:
    GltfSceneReader(GltfDocument& document, MaterialImport material_import)
        : document_(document), material_import_(material_import), materials_(document) {}

    MeshFile read() {
        add_scene();
        for (const auto& [json, node] : drawn_) add_instances(*json, node);
        for (const GltfJson& animation : list("animations")) add_clip(animation);
        return {std::move(rig_), std::move(materials_.materials)};
    }

private:
    const GltfJson& list(const char* name) const { return member_of(document_.root(), name); }

    /// The nodes that are neither a child nor a lower level of detail.
    std::vector<size_t> find_roots() const {
        std::set<size_t> inner;
        for (const GltfJson& node : list("nodes")) {
            for (const GltfJson& child : member_of(node, "children")) inner.insert(whole_number(child, "children"));
            for (const GltfJson& level : member_of(extension_in(node, "MSFT_lod"), "ids"))
                inner.insert(whole_number(level, "ids"));
        }
        std::vector<size_t> roots;
        for (size_t i = 0; i < list("nodes").size(); ++i) {
            if (!inner.contains(i)) roots.push_back(i);
        }
        return roots;
    }

    void add_scene() {
        const bool has_scenes = !list("scenes").empty();
        if (has_scenes) {
            const GltfJson& scene = document_.item("scenes", whole_member(document_.root(), "scene", 0));
            for (const GltfJson& root : member_of(scene, "nodes")) add_tree(whole_number(root, "nodes"), true);
        }
        // Joints may lie outside the scene. A file with no scene shows all its nodes, and one with no nodes its meshes.
        for (const size_t root : find_roots()) {
            if (!nodes_.contains(root)) add_tree(root, !has_scenes);
        }
        for (size_t mesh = 0; !has_scenes && list("nodes").empty() && mesh < list("meshes").size(); ++mesh) {
            rig_.nodes.emplace_back();
            add_instances({{"mesh", mesh}}, mesh);
        }
    }

    void add_tree(size_t root, bool is_drawn) {
        struct Visit {
            size_t index;
            int parent;
            bool is_visible;
        };
        for (std::vector<Visit> stack = {{root, -1, is_drawn}}; !stack.empty();) {
            Visit visit = stack.back();
            stack.pop_back();
            const GltfJson& json = document_.item("nodes", visit.index);
            const size_t added = rig_.nodes.size();
            // A node with several parents breaks the specification, but viewers draw it under each.
            nodes_.try_emplace(visit.index, added);
            if (added > kMaxRepeatedNodes + list("nodes").size())
                refuse_broken("nodes[{}] is its own ancestor, or has too many parents", visit.index);
            Rig::Node& node = rig_.nodes.emplace_back();
            node.name = json.value("name", "");
            node.parent = visit.parent;
            node.matrix = numbers_in(json, "matrix", dmat4(1));
            if (node.matrix == dmat4(1)) {
                node.trs = {numbers_in(json, "translation", dvec3(0)),
                            rotation_from(numbers_in(json, "rotation", glm::dvec4(0, 0, 0, 1))),
                            numbers_in(json, "scale", dvec3(1))};
            }
            if (member_of(extension_in(json, "KHR_node_visibility"), "visible") == false) visit.is_visible = false;
            if (visit.is_visible && json.contains("mesh")) drawn_.emplace_back(&json, added);
            const GltfJson& children = member_of(json, "children");
            for (size_t i = children.size(); i > 0; --i)
                stack.push_back({whole_number(children.at(i - 1), "children"), int(added), visit.is_visible});
        }
    }

    /// The rig's primitives for one of the file's meshes.
    const std::vector<size_t>& primitives_of(size_t mesh) {
        const auto [entry, is_new] = meshes_.try_emplace(mesh);
        if (!is_new) return entry->second;
        const GltfJson& json = document_.item("meshes", mesh);
        const GltfJson& extras = member_of(json, "extras"); // may be of any type
        const GltfJson names = extras.is_object() ? member_of(extras, "targetNames") : GltfJson();
        for (const GltfJson& given : member_of(json, "primitives")) {
            const size_t material = material_import_ == MaterialImport::kKeep ? materials_.index_for(given) : 0;
            Rig::Primitive primitive = read_gltf_primitive(
                document_, given, material_import_ == MaterialImport::kKeep ? &materials_.shadings[material] : nullptr);
            if (primitive.indices.empty()) continue;
            primitive.material = material;
            for (size_t i = 0; names.is_array() && i < std::min(names.size(), primitive.targets.size()); ++i) {
                if (names[i].is_string()) primitive.targets[i].name = names[i];
            }
            entry->second.push_back(rig_.primitives.size());
            rig_.primitives.push_back(std::move(primitive));
        }
        return entry->second;
    }

    /// The rig's skin for one of the file's skins.
    int skin_of(size_t index) {
        const auto [entry, is_new] = skins_.try_emplace(index, int(rig_.skins.size()));
        if (!is_new) return entry->second;
        const GltfJson& json = document_.item("skins", index);
        Rig::Skin& skin = rig_.skins.emplace_back();
        for (const GltfJson& joint : json.at("joints")) {
            const size_t node = whole_number(joint, "joints");
            if (!nodes_.contains(node)) refuse_broken("skins[{}] has the joint {}, which is in no tree", index, node);
            skin.push_back({nodes_[node]});
        }
        if (!json.contains("inverseBindMatrices")) return entry->second;
        const std::vector<float> numbers =
            GltfAccessor(document_, whole_member(json, "inverseBindMatrices")).floats(16);
        if (numbers.size() < 16 * skin.size()) refuse_broken("skins[{}] has too few inverse bind matrices", index);
        for (size_t i = 0; i < skin.size(); ++i) skin[i].inverse_bind = glm::make_mat4(&numbers[16 * i]);
        return entry->second;
    }

    /// The transforms of EXT_mesh_gpu_instancing, or one identity. Each copy has this many triangles.
    std::vector<dmat4> copies_of(const GltfJson& node, size_t triangles) {
        const GltfJson& attributes = member_of(extension_in(node, "EXT_mesh_gpu_instancing"), "attributes");
        const size_t count =
            attributes.empty() ? 1 : GltfAccessor(document_, whole_number(attributes.front(), "attributes")).count();
        budget_.spend(triangles, count);
        std::vector<uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        const auto column = [&]<class Vector>(const char* name, Vector fallback) {
            if (!attributes.contains(name)) return std::vector(count, fallback);
            return GltfAccessor(document_, whole_member(attributes, name)).gather<Vector>(all);
        };
        const std::vector translations = column("TRANSLATION", vec3(0));
        const std::vector rotations = column("ROTATION", vec4(0, 0, 0, 1));
        const std::vector scales = column("SCALE", vec3(1));
        std::vector<dmat4> copies(count);
        for (size_t i = 0; i < count; ++i)
            copies[i] = Trs{translations[i], rotation_from(rotations[i]), scales[i]}.matrix();
        return copies;
    }

    void add_instances(const GltfJson& json, size_t node) {
        const size_t mesh = whole_member(json, "mesh");
        const std::vector<size_t>& primitives = primitives_of(mesh);
        if (primitives.empty()) return;
        for (const GltfJson& weight :
             member_of(json.contains("weights") ? json : document_.item("meshes", mesh), "weights"))
            rig_.nodes[node].morph_weights.push_back(weight);
        const int skin = json.contains("skin") ? skin_of(whole_member(json, "skin")) : -1;
        size_t triangles = 0;
        for (const size_t primitive : primitives) {
            triangles += rig_.primitives[primitive].indices.size() / 3;
            if (skin < 0) continue;
            for (const Rig::Influence& influence : rig_.primitives[primitive].influences) {
                if (influence.joint >= rig_.skins[skin].size())
                    refuse_broken("meshes[{}] uses the joint {}, which its skin lacks", mesh, influence.joint);
            }
        }
        for (const dmat4& transform : copies_of(json, triangles)) {
            for (const size_t primitive : primitives) rig_.instances.push_back({node, primitive, skin, transform});
        }
    }

    void add_clip(const GltfJson& animation) {
        using enum Rig::Path;
        using enum Rig::Interpolation;
        static const std::map<GltfJson, Rig::Path> kPaths = {
            {"translation", kTranslation}, {"rotation", kRotation}, {"scale", kScale}, {"weights", kMorphWeights}};
        Rig::Clip& clip = rig_.clips.emplace_back();
        clip.name = animation.value("name", "");
        for (const GltfJson& json : member_of(animation, "channels")) {
            const GltfJson& target = json.at("target");
            const auto path = kPaths.find(member_of(target, "path"));
            const auto node = nodes_.find(whole_member(target, "node", SIZE_MAX));
            if (path == kPaths.end() || node == nodes_.end()) continue; // an extension's target
            const GltfJson& sampler = animation.at("samplers").at(whole_member(json, "sampler"));
            const GltfJson& kind = member_of(sampler, "interpolation");
            const size_t width = path->second == kMorphWeights ? 1 : path->second == kRotation ? 4 : 3;
            Rig::Channel channel = {node->second, path->second,
                                    kind == "STEP"          ? kStep
                                    : kind == "CUBICSPLINE" ? kCubicSpline
                                                            : kLinear,
                                    GltfAccessor(document_, whole_member(sampler, "input")).floats(1),
                                    GltfAccessor(document_, whole_member(sampler, "output")).floats(width)};
            if (channel.times.empty() || channel.values.empty()) continue;
            const size_t needed = channel.times.size() * width * (channel.interpolation == kCubicSpline ? 3 : 1);
            if (channel.path == kMorphWeights ? channel.values.size() % needed != 0 : channel.values.size() != needed)
                refuse_broken("animations[{}] has a channel with unequal times and values", rig_.clips.size() - 1);
            if (channel.path != kMorphWeights) rig_.nodes[channel.node].decompose();
            clip.duration = std::max<double>(clip.duration, channel.times.back());
            clip.channels.push_back(std::move(channel));
        }
    }

    static constexpr size_t kMaxRepeatedNodes = 100'000;

    GltfDocument& document_;
    MaterialImport material_import_;
    GltfMaterials materials_;
    Rig rig_;
    InstanceBudget budget_;
    // From the file's indices to the rig's.
    std::map<size_t, size_t> nodes_;
    std::map<size_t, std::vector<size_t>> meshes_;
    std::map<size_t, int> skins_;
    std::vector<std::pair<const GltfJson*, size_t>> drawn_; ///< each visible node with a mesh, and its index in the rig
};

} // namespace

std::optional<MeshFile> read_gltf(const std::filesystem::path& path, MaterialImport material_import) try {
    GltfDocument document(path);
    if (document.is_version_1()) return std::nullopt;
    require_known_extensions(document.root(), material_import);
    return GltfSceneReader(document, material_import).read();
} catch (const GltfJson::exception& error) {
    // The text is "[id] cause; last read: ...", whose end may quote a whole buffer.
    const std::string_view text = error.what();
    const size_t start = text.find("] ") + 2;
    refuse_broken("in its JSON, {}", text.substr(start, text.find("; last read") - start));
}

} // namespace stage
