#pragma once

#include "bind/variant.h"

namespace godot {

inline glm::dmat4 translation(dvec3 by) { return {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {by, 1}}; }

/// One eye of a RenderData. Godot's projection has reversed depth, a flipped y and the jitter in it already.
struct EyeCamera {
    EyeCamera(const Variant& data, int view) {
        const Variant scene = data.call("get_render_scene_data");
        const auto transform = scene.call("get_cam_transform").as<Transform3D>();
        const bool is_stereo = scene.call("get_view_count").integer() > 1;
        projection =
            (is_stereo ? scene.call("get_view_projection", view) : scene.call("get_cam_projection")).as<mat4>();
        // In stereo, each eye's projection is relative to the point between the eyes.
        const vec3 offset = is_stereo ? scene.call("get_view_eye_offset", view).as<vec3>() : vec3(0);
        eye = transform * offset;
        clip_from_eye = glm::dmat4(projection) * translation(offset) * glm::dmat4(mat4(inverse(transform.axes())));
    }

    /// The projection's jitter in pixels. A shift of more than one pixel is an asymmetric frustum, not jitter.
    vec2 jitter(ivec2 size) const {
        const vec2 shift = (projection[3].w == 0 ? -vec2(projection[2]) : vec2(projection[3])) * vec2(size) / 2.0f;
        return all(lessThan(abs(shift), vec2(1))) ? shift : vec2(0);
    }

    dvec3 eye;
    mat4 projection;
    glm::dmat4 clip_from_eye;
};

} // namespace godot
