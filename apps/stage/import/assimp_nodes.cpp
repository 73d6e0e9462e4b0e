// Assimp spreads an FBX node's transform over a chain of helper nodes above it, named NODE_$AssimpFbx$_STAGE.
#include "stage/import/assimp_nodes.h"

#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <set>

#include "stage/import/refusals.h"

namespace stage {
namespace {

dmat4 matrix_from(const aiMatrix4x4& rows) { return transpose(dmat4(glm::make_mat4(&rows.a1))); }

template <class T>
T metadata_or(const aiMetadata* metadata, const std::string& key, T fallback) {
    if (metadata != nullptr) metadata->Get(key, fallback);
    return fallback;
}

/// The transform from an FBX file's axes and unit to metres, with +X right, +Y up and +Z front. The identity for other
/// formats.
dmat4 file_frame(const aiMetadata* settings) {
    const auto axis = [&](const std::string& key, int32_t fallback) {
        const int32_t index = metadata_or(settings, key, fallback);
        if (index < 0 || index > 2) refuse_broken("its {} is {}, but must be 0, 1 or 2", key, index);
        dvec3 direction(0);
        direction[index] = metadata_or<int32_t>(settings, key + "Sign", 1) < 0 ? -1 : 1;
        return direction;
    };
    const dvec3 up = axis("UpAxis", 1);
    dvec3 right = axis("CoordAxis", 0);
    dvec3 front = axis("FrontAxis", 2);
    // A file may give only its up axis, with which the defaults of the other two then clash.
    if (dot(right, up) != 0) right = cross(up, front);
    if (dot(front, up) != 0) front = cross(right, up);
    const glm::dmat3 axes(right, up, front);
    if (determinant(axes) == 0) refuse_broken("its UpAxis, FrontAxis and CoordAxis must all differ");
    // Assimp's versions differ in the type.
    const double centimetres =
        metadata_or<double>(settings, "UnitScaleFactor", metadata_or(settings, "UnitScaleFactor", 100.0f));
    return transpose(axes) * (centimetres / 100);
}

/// The stage of a helper node, such as "PreRotation", or "" for any other node.
std::string_view helper_stage(std::string_view name) {
    constexpr std::string_view kTag = "_$AssimpFbx$_";
    const size_t tag = name.rfind(kTag);
    return tag == std::string_view::npos ? "" : name.substr(tag + kTag.size());
}

/// Whether a node has a mesh, or is a helper of a node that has a mesh.
bool carries_mesh(const aiNode& node) {
    const bool is_helper = !helper_stage(node.mName.C_Str()).empty() && node.mNumChildren == 1;
    return is_helper ? carries_mesh(*node.mChildren[0]) : node.mNumMeshes > 0;
}

class AssimpNodeReader {
public:
    AssimpNodeReader(const aiScene& scene, Rig& rig) : scene_(scene), rig_(rig) {}

    void read() {
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
            for (const aiNodeAnim* keys : std::span(animation->mChannels, animation->mNumChannels))
                animated_.insert(keys->mNodeName.C_Str());
        }
        rig_.nodes.emplace_back().matrix = file_frame(scene_.mMetaData);
        sources_.emplace_back();
        add_node(*scene_.mRootNode, 0, {});
        for (Rig::Instance& instance : rig_.instances) add_skin(instance);
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) add_clip(*animation);
    }

private:
    /// The accumulated transform of the helpers above a node, since the last node that was kept.
    struct Chain {
        dmat4 local{1};
        dmat4 geometric{1};     ///< moves the node's mesh, but not its children
        dmat4 post_rotation{1}; ///< the post-rotation as applied
    };

    struct NodeSource {
        bool has_mesh = false;
        dmat4 world{1}; ///< in the file's frame, with every scale inherited whole
        dmat4 post_rotation{1};
    };

    /// A helper is merged into the node below it, unless a clip moves the helper itself.
    void add_node(const aiNode& given, int parent, Chain chain) {
        const std::string_view stage = helper_stage(given.mName.C_Str());
        const dmat4 matrix = matrix_from(given.mTransformation);
        if (stage == "PostRotation") chain.post_rotation = matrix;
        if (stage.starts_with("Geometric")) {
            if (!stage.ends_with("Inverse")) chain.geometric *= matrix;
        } else if (stage.empty()) {
            chain.local *= matrix;
            parent = keep_node(given, parent, chain);
            chain = {};
        } else if (animated_.contains(given.mName.C_Str())) {
            if (chain.local != dmat4(1)) parent = keep_node(aiNode(), parent, chain);
            parent = keep_node(given, parent, {matrix});
            chain = {};
        } else {
            chain.local *= matrix;
        }
        for (const aiNode* child : std::span(given.mChildren, given.mNumChildren)) add_node(*child, parent, chain);
    }

    int keep_node(const aiNode& given, int parent, const Chain& chain) {
        const size_t index = rig_.nodes.size();
        Rig::Node& node = rig_.nodes.emplace_back();
        node.name = given.mName.C_Str();
        node.parent = parent;
        node.matrix = chain.local;
        // FBX's InheritType counts RrSs, RSrs and Rrs from 0. Under a helper, the parent's scale is out of reach.
        if (!rig_.nodes[parent].name.empty() && helper_stage(rig_.nodes[parent].name).empty()) {
            const auto inherit_type = metadata_or<int32_t>(given.mMetaData, "InheritType", 1);
            if (inherit_type == 0) node.scale_inheritance = Rig::ScaleInheritance::kAlongOwnAxes;
            if (inherit_type == 2) node.scale_inheritance = Rig::ScaleInheritance::kNone;
        }
        sources_.push_back({carries_mesh(given), sources_[parent].world * chain.local, chain.post_rotation});
        by_name_[node.name].push_back(index);
        for (const unsigned mesh : std::span(given.mMeshes, given.mNumMeshes)) {
            budget_.spend(rig_.primitives[mesh].indices.size() / 3, 1);
            rig_.instances.push_back({index, mesh, -1, chain.geometric});
        }
        return int(index);
    }

    /// Assimp refers to nodes by name, which FBX does not keep unique. Of the nodes with the name, this takes one that
    /// has a mesh or not as asked, and then the one with the least `error`.
    size_t find_node(const std::string& name, bool has_mesh, const auto& error) const {
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) return kNoNode;
        return std::ranges::min(found->second, {}, [&](size_t node) {
            return std::pair(sources_[node].has_mesh != has_mesh, error(node));
        });
    }

    void add_skin(Rig::Instance& instance) {
        const aiMesh& mesh = *scene_.mMeshes[instance.primitive];
        if (mesh.mNumBones == 0) return;
        instance.skin = int(rig_.skins.size());
        Rig::Skin& skin = rig_.skins.emplace_back();
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const dmat4 inverse_bind = matrix_from(bone->mOffsetMatrix);
            const size_t node = find_node(bone->mName.C_Str(), false, [&](size_t joint) {
                return distance(sources_[joint].world * inverse_bind[3], sources_[instance.node].world[3]);
            });
            // A bone that was not exported leaves its vertices where the mesh's own node puts them.
            skin.push_back(node == kNoNode ? Rig::Joint{instance.node} : Rig::Joint{node, inverse_bind});
        }
    }

    void add_clip(const aiAnimation& animation) {
        const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25; // Assimp's default
        Rig::Clip& clip = rig_.clips.emplace_back();
        clip.name = animation.mName.C_Str();
        clip.duration = animation.mDuration / rate;
        for (const aiNodeAnim* keys : std::span(animation.mChannels, animation.mNumChannels))
            add_node_channels(*keys, rate, clip);
        for (const aiMeshMorphAnim* keys : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels))
            add_morph_channels(*keys, rate, clip);
    }

    void add_node_channels(const aiNodeAnim& given, double rate, Rig::Clip& clip) {
        const size_t node = find_node(given.mNodeName.C_Str(), false, std::identity());
        if (node == kNoNode) return;
        rig_.nodes[node].decompose();
        const auto add = [&](Rig::Path path, auto keys, const auto& numbers_of) {
            Rig::Channel channel = {node, path};
            for (const auto& key : keys) {
                const auto numbers = numbers_of(key.mValue);
                channel.times.push_back(float(key.mTime / rate));
                channel.values.insert(channel.values.end(), numbers.begin(), numbers.end());
            }
            if (!keys.empty()) clip.channels.push_back(std::move(channel));
        };
        const auto vector = [](const aiVector3D& v) { return std::array{v.x, v.y, v.z}; };
        // Assimp multiplies the keys by the post-rotation, where FBX and Assimp's own rest pose use its inverse.
        const glm::quat post = quat_cast(mat4(sources_[node].post_rotation));
        add(Rig::Path::kTranslation, std::span(given.mPositionKeys, given.mNumPositionKeys), vector);
        add(Rig::Path::kRotation, std::span(given.mRotationKeys, given.mNumRotationKeys), [&](const aiQuaternion& q) {
            const glm::quat rotation = glm::quat(q.w, q.x, q.y, q.z) * post * post;
            return std::array{rotation.x, rotation.y, rotation.z, rotation.w};
        });
        add(Rig::Path::kScale, std::span(given.mScalingKeys, given.mNumScalingKeys), vector);
    }

    /// Each of Assimp's keys lists only the targets that have a key at its time, so each target gets a channel.
    void add_morph_channels(const aiMeshMorphAnim& given, double rate, Rig::Clip& clip) const {
        const std::string name = given.mName.C_Str(); // NODE*GEOMETRY
        const size_t node = find_node(name.substr(0, name.rfind('*')), true, std::identity());
        if (node == kNoNode) return;
        std::map<size_t, Rig::Channel> channels;
        for (const aiMeshMorphKey& key : std::span(given.mKeys, given.mNumKeys)) {
            for (size_t i = 0; i < key.mNumValuesAndWeights; ++i) {
                const Rig::Channel empty = {
                    .node = node, .path = Rig::Path::kMorphWeights, .first_target = key.mValues[i]};
                Rig::Channel& channel = channels.try_emplace(key.mValues[i], empty).first->second;
                channel.times.push_back(float(key.mTime / rate));
                channel.values.push_back(float(key.mWeights[i]));
            }
        }
        for (auto& [target, channel] : channels) clip.channels.push_back(std::move(channel));
    }

    static constexpr size_t kNoNode = SIZE_MAX;

    const aiScene& scene_;
    Rig& rig_;
    InstanceBudget budget_;
    std::set<std::string> animated_;
    std::vector<NodeSource> sources_; ///< for each of the rig's nodes
    std::map<std::string, std::vector<size_t>> by_name_;
};

} // namespace

void add_assimp_nodes(const aiScene& scene, Rig& rig) { AssimpNodeReader(scene, rig).read(); }

} // namespace stage
