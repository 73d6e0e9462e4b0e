#include "render/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/error.h"
#include "goo/body.h"

namespace ooze::render {
namespace {

using glm::dmat4, glm::dvec2, glm::dvec4;

void require(bool holds, const std::string& need) {
    if (!holds) throw Error(OOZE_BAD_ARGUMENT, "the view needs " + need);
}

template <class T>
bool are_finite(const T* values, int count) {
    return std::all_of(values, values + count, [](T value) { return std::isfinite(value); });
}

bool is_finite_nonnegative(float value) { return std::isfinite(value) && value >= 0; }

void check(const OozeViewDef& def) {
    constexpr uint32_t kMaxSide = 1 << 15;
    require(std::isnormal(determinant(dmat4(glm::make_mat4(def.clip_from_eye)))) && are_finite(def.eye, 3),
            "a finite eye and an invertible clip_from_eye");
    require(min(def.width, def.height) > 0 && max(def.width, def.height) <= kMaxSide,
            fmt::format("a width and a height from 1 to {}", kMaxSide));
    require(def.depth != 0, "a depth image");
    require(def.style >= OOZE_GOO_MARCH && def.style <= OOZE_GOO_AUTO, "style to be a value of OozeGooStyle");
    require(def.debug >= OOZE_DEBUG_NONE && def.debug <= OOZE_DEBUG_SPRINGS, "debug to be a value of OozeDebugView");
    require(def.quality >= OOZE_DRAW_MEDIUM && def.quality <= OOZE_DRAW_HIGH,
            "quality to be a value of OozeDrawQuality");
    require(def.probe_image == 0 ||
                (are_finite(def.probe_position, 3) && are_finite(def.probe_min, 3) && are_finite(def.probe_max, 3) &&
                 all(lessThan(load3(def.probe_min), load3(def.probe_max)))),
            "a finite probe_position, and a probe_min that is less than its probe_max");
    require(is_finite_nonnegative(def.fog_density) && std::ranges::all_of(def.fog_color, is_finite_nonnegative),
            "fog that is finite and not negative");
    require(std::ranges::all_of(def.sky, [](const float* color) { return are_finite(color, 3); }),
            "sky coefficients that are finite");
    require(are_finite(def.previous_eye, 3) && are_finite(def.previous_clip_from_eye, 16) &&
                are_finite(def.jitter, 2) && std::isfinite(def.seconds),
            "a finite previous_eye, previous_clip_from_eye, jitter and seconds");
    require(def.light_count == 0 || def.lights != nullptr, "an array of lights, since light_count is not 0");
    require(def.shadow_count == 0 || (def.shadows != nullptr && def.shadow_map != 0),
            "a shadow_map and an array of shadows, since shadow_count is not 0");
}

Light light_of(const OozeViewDef& def, uint32_t number) {
    const OozeLight& light = def.lights[number];
    const auto need = [&](bool holds, const char* what) {
        if (!holds) require(false, fmt::format("light {} to have {}", number, what));
    };
    const float length_of_direction = length(load3(light.direction));
    need(light.kind >= OOZE_LIGHT_SUN && light.kind <= OOZE_LIGHT_SPOT, "a kind that is a value of OozeLightKind");
    need(light.kind == OOZE_LIGHT_POINT || std::isnormal(length_of_direction), "a direction");
    need(are_finite(light.position, 3), "a finite position");
    need(std::ranges::all_of(light.intensity, is_finite_nonnegative) && is_finite_nonnegative(light.range),
         "an intensity and a range that are finite and not negative");
    need(uint64_t(light.first_shadow) + light.shadow_count <= def.shadow_count,
         "its shadows within the view's shadow_count");
    // Both cosines are below -1, so that a light with no cone is at full strength in every direction.
    vec2 cone(-3, -2);
    if (light.kind == OOZE_LIGHT_SPOT) {
        need(light.inner_angle >= 0 && light.inner_angle <= light.outer_angle && light.outer_angle <= 180,
             "0 <= inner_angle <= outer_angle <= 180");
        cone = cos(radians(vec2(light.outer_angle, light.inner_angle))) - vec2(1e-5f, 0);
    }
    return {.position = load3(light.position) - load3(def.eye),
            .is_sun = int(light.kind == OOZE_LIGHT_SUN),
            .direction = light.kind == OOZE_LIGHT_POINT ? vec3(0, -1, 0) : load3(light.direction) / length_of_direction,
            .inverse_range = light.range > 0 ? 1 / light.range : 0,
            .intensity = load3(light.intensity),
            .first_shadow = int(light.first_shadow),
            .cone = cone,
            .end_shadow = int(light.first_shadow + light.shadow_count)};
}

/// The matrix to the previous picture's clip space. If the host gave none, this picture's matrix without its jitter.
dmat4 previous_from_eye(const OozeViewDef& def) {
    const dmat4 previous = glm::make_mat4(def.previous_clip_from_eye);
    if (previous != dmat4(0)) return translate(previous, load3(def.eye) - load3(def.previous_eye));
    const dvec3 shift(2.0 * def.jitter[0] / def.width, 2.0 * def.jitter[1] / def.height, 0);
    return translate(dmat4(1), -shift) * dmat4(glm::make_mat4(def.clip_from_eye));
}

/// Derives the view axis and the size of a pixel from the host's matrix, which may be perspective or orthographic.
ViewConstants constants_of(const OozeViewDef& def) {
    const dmat4 clip_from_eye = glm::make_mat4(def.clip_from_eye), eye_from_clip = inverse(clip_from_eye);
    const auto unproject = [&](double y, double depth) {
        const dvec4 position = eye_from_clip * dvec4(0, y, depth, 1);
        return dvec3(position) / position.w;
    };
    const double near_depth = def.reversed_depth != 0 ? 1 : 0;
    const dvec3 near = unproject(0, near_depth), further = unproject(0, 0.5);
    dvec3 forward = normalize(cross(dvec3(eye_from_clip[0]), dvec3(eye_from_clip[1])));
    forward *= glm::sign(dot(forward, further - near));
    require(clip_from_eye[3][3] != 0 || dot(forward, near) > 0, "reversed_depth to match its clip_from_eye");

    const bool is_perspective = dvec3(transpose(clip_from_eye)[3]) != dvec3(0);
    const double pixel = distance(unproject(2.0 / def.height, 0.5), further);
    ViewConstants view = {
        .clip_from_eye = clip_from_eye,
        .eye_from_clip = eye_from_clip,
        .previous_from_eye = previous_from_eye(def),
        .depth_to_z = dvec4(dot(forward, dvec3(eye_from_clip[2])), dot(forward, dvec3(eye_from_clip[3])),
                            eye_from_clip[2].w, eye_from_clip[3].w),
        .forward = forward,
        .near_depth = float(near_depth),
        .fog_color = load3(def.fog_color),
        .fog_density = def.fog_density,
        .size = {def.width, def.height},
        .jitter = glm::make_vec2(def.jitter),
        .pixel_size = is_perspective ? vec2(0, pixel / dot(forward, further)) : vec2(pixel, 0),
        .steps = float(def.seconds / OOZE_STEP_SECONDS),
        .debug = def.debug,
        .light_count = int(def.light_count),
        .has_sky_image = int(def.sky_image != 0),
        .has_motion = int(def.out_motion != 0),
        .has_probe = int(def.probe_image != 0),
        .probe_position = vec4(load3(def.probe_position) - load3(def.eye), 0),
        .probe_low = vec4(load3(def.probe_min) - load3(def.eye), 0),
        .probe_high = vec4(load3(def.probe_max) - load3(def.eye), 0)};
    for (int i = 0; i < 9; ++i) view.sky[i] = vec4(load3(def.sky[i]), 0);
    return view;
}

} // namespace

Corners corners_of(const Box<double>& box) {
    Corners corners;
    for (int i = 0; i < 8; ++i) corners[i] = box.low + box.size() * dvec3(tile_corner(i));
    return corners;
}

HostView::HostView(const OozeViewDef& given) : def(given), eye(load3(given.eye)) {
    check(def);
    constants = constants_of(def);
    for (uint32_t i = 0; i < def.light_count; ++i) lights.push_back(light_of(def, i));
    for (const OozeShadowView& shadow : std::span(def.shadows, def.shadow_count))
        shadows.push_back({glm::make_mat4(shadow.clip_from_eye), glm::make_vec4(shadow.area)});
}

Rect HostView::pixels_of(const Corners& corners) const {
    std::array<dvec4, 8> clip;
    for (int i = 0; i < 8; ++i) clip[i] = dmat4(constants.clip_from_eye) * dvec4(corners[i] - eye, 1);
    const auto past_near = [&](const dvec4& at) { return def.reversed_depth != 0 ? at.w - at.z : at.z; };
    // Bound the corners past the near plane, and the points at which the edges cross that plane.
    Box<double> screen;
    for (int i = 0; i < 8; ++i) {
        const double here = past_near(clip[i]);
        if (here < 0) continue;
        screen.include(dvec3(clip[i]) / clip[i].w);
        for (const int other : {i ^ 1, i ^ 2, i ^ 4}) {
            if (past_near(clip[other]) >= 0) continue;
            const dvec4 cut = mix(clip[i], clip[other], here / (here - past_near(clip[other])));
            screen.include(dvec3(cut) / max(cut.w, 1e-30));
        }
    }
    const auto to_pixels = [&](dvec2 at) { return clamp(at * 0.5 + 0.5, 0.0, 1.0) * dvec2(constants.size); };
    return {floor(to_pixels(screen.low)), ceil(to_pixels(screen.high))};
}

ViewBuffers::ViewBuffers(gpu::Queue& queue) : view_(queue), lights_(queue), blank_(queue), sink_(queue) {
    blank_.create(1, 1, 1, OOZE_GPU_RGBA16F);
    sink_.create(1, 1, 1, OOZE_GPU_RGBA16F);
}

void ViewBuffers::upload(const HostView& view) {
    const auto update = [](gpu::Buffer& buffer, Vector<std::byte>& uploaded, std::span<const std::byte> bytes) {
        if (buffer.id() != 0 && std::ranges::equal(uploaded, bytes)) return;
        uploaded.assign(bytes.begin(), bytes.end());
        buffer.assign(uploaded);
    };
    update(view_, uploaded_[0], std::as_bytes(std::span(&view.constants, 1)));
    Vector<LightRow> rows(max(view.lights.size(), view.shadows.size()));
    for (size_t i = 0; i < view.lights.size(); ++i) rows[i].light = view.lights[i];
    for (size_t i = 0; i < view.shadows.size(); ++i) rows[i].shadow_view = view.shadows[i];
    update(lights_, uploaded_[1], std::as_bytes(std::span(rows)));
}

} // namespace ooze::render
