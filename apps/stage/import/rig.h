// A mesh file's nodes, skins, morph targets and clips, in one form for every format.
#pragma once

#include <string>
#include <vector>

#include "stage/import/mesh.h"

namespace stage {

/// Scale, then rotation, then translation.
struct Trs {
    dvec3 translation{0};
    dquat rotation{1, 0, 0, 0};
    dvec3 scale{1};

    dmat4 matrix() const;
};

/// Each array has a value for every vertex, or is empty.
struct Vertices {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec2> uvs;    ///< with v = 0 at a texture's top
    std::vector<vec4> colors; ///< linear
};

/// Every index in a rig is valid, and each node comes after its parent.
struct Rig {
    /// How a node takes its parent's scale. Only FBX has the last two.
    enum class ScaleInheritance { kWhole, kAlongOwnAxes, kNone };

    struct Node {
        std::string name;
        int parent = -1;
        /// The node's transform in its parent's frame is `matrix` x `trs`. Clips change only `trs`.
        dmat4 matrix{1};
        Trs trs;
        ScaleInheritance scale_inheritance = ScaleInheritance::kWhole;
        std::vector<float> morph_weights; ///< a missing weight is 0

        /// Moves `matrix` into `trs`, so that a clip can replace it.
        void decompose();
    };

    struct MorphTarget {
        std::string name;
        Vertices offsets;
    };

    /// A vertex may have any number of influences. Their weights are divided by their sum.
    struct Influence {
        uint32_t vertex;
        uint32_t joint; ///< in the instance's skin
        float weight;
    };

    /// Triangles of one material.
    struct Primitive {
        Vertices vertices;
        std::vector<uint32_t> indices;
        size_t material = 0;
        std::vector<Influence> influences;
        std::vector<MorphTarget> targets;
    };

    struct Joint {
        size_t node;
        dmat4 inverse_bind{1};
    };
    using Skin = std::vector<Joint>;

    /// One drawing of a primitive. The node places the vertices that the skin does not, and has the morph weights.
    struct Instance {
        size_t node;
        size_t primitive;
        int skin = -1;
        dmat4 transform{1}; ///< applied before the node's or the joints'
    };

    enum class Path { kTranslation, kRotation, kScale, kMorphWeights };
    enum class Interpolation { kStep, kLinear, kCubicSpline };

    struct Channel {
        size_t node;
        Path path;
        Interpolation interpolation = Interpolation::kLinear;
        std::vector<float> times; ///< the keys' times in seconds; at least one
        /// Each key has x y z, x y z w, or morph weights. A cubic key has three: in-tangent, value and out-tangent.
        std::vector<float> values;
        size_t first_target = 0; ///< the morph target that a key's first weight is for
    };

    struct Clip {
        std::string name;
        double duration = 0; ///< seconds
        std::vector<Channel> channels;
    };

    std::vector<Node> nodes;
    std::vector<Primitive> primitives;
    std::vector<Skin> skins;
    std::vector<Instance> instances;
    std::vector<Clip> clips;

    /// The nodes at `time` seconds into a clip. Each channel holds its first and last key outside their times.
    std::vector<Node> sample(const Clip& clip, double time) const;

    /// The mesh, without materials, for `nodes` or for the result of sample(). Each instance gives one part, and every
    /// pose has the same vertices in the same order.
    Mesh pose(const std::vector<Node>& posed) const;

    /// The four nodes that move each vertex of pose() the most, and their weights. See OozeRig.
    void list_bones(std::vector<uint32_t>& bones, std::vector<float>& weights) const;
    /// For each node, the matrix that takes what it moves from its place at rest to its place in `posed`.
    std::vector<glm::mat4> bone_matrices(const std::vector<Node>& posed) const;
};

/// What the reader of each format returns.
struct MeshFile {
    Rig rig;
    std::vector<MeshMaterial> materials; ///< empty with Paint::kDrop
};

} // namespace stage
