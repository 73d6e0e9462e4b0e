#pragma once

#include "bind/variant.h"

namespace godot {

/// Reads the pose of a skinned MeshInstance3D from its Skeleton3D.
class SkeletonPose {
public:
    /// Throws unless the node has a mesh and a skeleton.
    explicit SkeletonPose(const Variant& mesh_instance);

    size_t bone_count() const { return binds_.size(); }
    /// The matrices for ooze_goo_pose(). Empty once the skeleton has been freed.
    std::span<const glm::mat4> read();

private:
    struct Bind {
        int64_t bone;
        Transform3D inverse_rest;
    };
    ObjectId skeleton_;
    std::vector<Bind> binds_;
    std::vector<glm::mat4> matrices_;
};

} // namespace godot
