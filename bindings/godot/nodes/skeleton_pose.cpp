#include "nodes/skeleton_pose.h"

namespace godot {

SkeletonPose::SkeletonPose(const Variant& mesh_instance) {
    const Variant skeleton = mesh_instance.call("get_node_or_null", mesh_instance.get("skeleton"));
    if (mesh_instance.get("mesh").is_null() || !skeleton.is_a("Skeleton3D"))
        throw GodotError("skinned_mesh needs a mesh, and a Skeleton3D in its skeleton property");
    skeleton_ = skeleton.id();
    const Variant own = mesh_instance.get("skin");
    const Variant skin = own.is_null() ? skeleton.call("create_skin_from_rest_transforms") : own;
    for (int bind = 0; bind < skin.call("get_bind_count").integer(); ++bind) {
        const int64_t named = skeleton.call("find_bone", skin.call("get_bind_name", bind)).integer();
        const int64_t bone = named >= 0 ? named : skin.call("get_bind_bone", bind).integer();
        if (bone < 0 || bone >= skeleton.call("get_bone_count").integer())
            throw GodotError("the skin of skinned_mesh names a bone that its skeleton lacks");
        binds_.push_back({bone, skin.call("get_bind_pose", bind).as<Transform3D>()});
    }
}

std::span<const glm::mat4> SkeletonPose::read() {
    matrices_.clear();
    const Variant skeleton = Variant::object(skeleton_);
    if (skeleton.is_null()) return {};
    for (const Bind& bind : binds_) {
        const Transform3D posed =
            skeleton.call("get_bone_global_pose", bind.bone).as<Transform3D>() * bind.inverse_rest;
        matrices_.emplace_back(posed.axes())[3] = vec4(posed.origin, 1);
    }
    return matrices_;
}

} // namespace godot
