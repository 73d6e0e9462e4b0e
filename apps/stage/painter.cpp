#include "stage/painter.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "stage_shaders.h"

namespace stage {
namespace {

#include "stage/layout.glsl"

constexpr uint32_t kShadowSide = 2048;
constexpr double kFloorRadius = 200; // in radii of the view

void append_mesh(const Mesh& mesh, std::vector<Vertex>& vertices) {
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto position = [&](size_t corner) { return dvec3(mesh.positions[mesh.indices[i + corner]]); };
        const dvec3 flat = cross(position(1) - position(0), position(2) - position(0));
        if (!std::isnormal(length(flat))) continue;
        for (size_t corner = 0; corner < 3; ++corner) {
            const vec3 normal = mesh.normals[mesh.indices[i + corner]];
            vertices.push_back(
                {vec4(position(corner), 1), vec4(normal != vec3(0) ? normal : vec3(normalize(flat)), 0)});
        }
    }
}

/// A power of two near a quarter of the view.
double floor_tile(const Camera& camera) { return std::exp2(std::round(std::log2(camera.view_radius() / 4))); }

/// Roberts' R2 sequence, which starts at the pixel's centre.
glm::dvec2 jitter_of(int sample) { return fract(0.5 + double(sample) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5; }

} // namespace

Painter::Painter(const Simulation& simulation, const Camera& camera, const OozeGpuRunner& runner, Size size)
    : simulation_(simulation),
      camera_(camera),
      gpu_(runner),
      size_(size),
      sky_(project_sky(simulation.scene().lighting, simulation.scene().world.floor != 0)),
      frame_(gpu_.create_buffer(sizeof(Frame))),
      shadow_map_(gpu_.create_image(kShadowSide, kShadowSide, OOZE_GPU_DEPTH32F)),
      surfaces_(gpu_.create_image(size.width, size.height, OOZE_GPU_RGBA32F)),
      depth_(gpu_.create_image(size.width, size.height, OOZE_GPU_DEPTH32F)),
      through_slime_(gpu_.create_image(size.width, size.height, OOZE_GPU_RGBA16F)),
      lit_(gpu_.create_image(size.width, size.height, OOZE_GPU_RGBA16F)),
      color_(gpu_.create_image(size.width, size.height, OOZE_GPU_RGBA16F)),
      final_depth_(gpu_.create_image(size.width, size.height, OOZE_GPU_R32F)),
      linear_(gpu_.create_buffer(size.pixels() * sizeof(vec4))),
      toned_(gpu_.create_buffer(size.pixels() * sizeof(vec4))),
      bytes_(gpu_.create_buffer(size.pixels() * sizeof(uint32_t))) {
    upload_meshes();
    gpu_.submit();
}

void Painter::upload_meshes() {
    std::vector<Vertex> vertices;
    const auto add_part = [&](const Mesh& mesh, vec4 paint) {
        const auto first = uint32_t(vertices.size());
        append_mesh(mesh, vertices);
        parts_.push_back({first, uint32_t(vertices.size()) - first, paint});
    };
    for (const SceneCollider& collider : simulation_.scene().colliders)
        add_part(collider.mesh, vec4(collider.color, collider.checker));

    // A fan, so that the ground under the camera is interpolated from a vertex close by.
    const auto far = float(kFloorRadius * camera_.view_radius());
    const Mesh floor = {{{0, 0, 0}, {far, 0, far}, {far, 0, -far}, {-far, 0, -far}, {-far, 0, far}},
                        std::vector(5, vec3(0, 1, 0)),
                        {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1}};
    add_part(floor, vec4(vec3(kFloorAlbedo), floor_tile(camera_)));
    if (simulation_.scene().world.floor == 0) parts_.back().count = 0;
    vertices_ = gpu_.create_buffer(vertices.size() * sizeof(Vertex));
    gpu_.upload<Vertex>(vertices_, vertices);
}

double Painter::shadow_radius() const { return 3 * camera_.view_radius(); }

dmat4 Painter::place_parts() {
    const dvec3 eye = camera_.eye(), target = camera_.target();
    double depth_range = 2 * shadow_radius();
    for (size_t i = 0; i + 1 < parts_.size(); ++i) {
        const OozeColliderState state = simulation_.collider(i);
        const dquat orientation(state.orientation[3], state.orientation[0], state.orientation[1], state.orientation[2]);
        parts_[i].eye_from_mesh = translate(dmat4(1), make_vec3(state.position) - eye) * mat4_cast(orientation);
        depth_range =
            std::max(depth_range, length(max(abs(make_vec3(state.min) - target), abs(make_vec3(state.max) - target))));
    }
    const double period = 2 * floor_tile(camera_);
    parts_.back().eye_from_mesh = translate(dmat4(1), round(dvec3(target.x, 0, target.z) / period) * period - eye);

    // The map moves by whole texels, or its edges would crawl.
    const dmat4 to_sun = look_along(simulation_.scene().lighting.sun_direction);
    const double texel = 2 * shadow_radius() / kShadowSide;
    const dvec3 center = round(dvec3(to_sun * glm::dvec4(target, 0)) / texel) * texel;
    return translate(dmat4(1), dvec3(0, 0, 0.5)) *
           scale(dmat4(1), 1.0 / dvec3(shadow_radius(), shadow_radius(), 2.02 * depth_range)) *
           translate(dmat4(1), dvec3(to_sun * glm::dvec4(eye, 0)) - center) * to_sun;
}

void Painter::draw_parts(const dmat4& clip_from_eye, bool to_shadow_map) {
    for (const Part& part : parts_) {
        Placement placement = {clip_from_eye * part.eye_from_mesh, part.eye_from_mesh};
        placement.rotation[3] = part.paint;
        const bool is_floor = &part == &parts_.back();
        gpu_.add({OOZE_GPU_DRAW,
                  {.draw = {.vertex_shader = to_shadow_map ? &shaders::shadow_vert : &shaders::mesh_vert,
                            .fragment_shader = to_shadow_map ? nullptr : &shaders::mesh_frag,
                            .arguments = gpu_.arguments({{0, OOZE_GPU_READ_BUFFER, vertices_}}, placement),
                            .color = to_shadow_map ? 0 : surfaces_,
                            .depth = to_shadow_map ? shadow_map_ : depth_,
                            .first_vertex = part.first,
                            .vertex_count = to_shadow_map && is_floor ? 0 : part.count,
                            .clear = &part == parts_.data() ? 1 : 0}}});
    }
}

OozeViewDef Painter::view_for(const mat4& clip_from_eye) const {
    OozeViewDef view;
    ooze_view_def_init(&view, sizeof view);
    put3(camera_.eye(), view.eye);
    std::copy_n(value_ptr(clip_from_eye), 16, view.clip_from_eye);
    view.reversed_depth = 1;
    view.width = size_.width;
    view.height = size_.height;
    put3(simulation_.scene().lighting.sun_direction, view.sun_direction);
    put3(simulation_.scene().lighting.sun_irradiance, view.sun_irradiance);
    for (int i = 0; i < 9; ++i) put3(sky_.radiance[i], view.sky[i]);
    view.color = lit_;
    view.depth = depth_;
    view.out_depth = final_depth_;
    return view;
}

void Painter::paint_sample(int index, const dmat4& shadow_from_eye) {
    const Lighting& lighting = simulation_.scene().lighting;
    const glm::dvec2 jitter = 2.0 * jitter_of(index) / glm::dvec2(size_.width, size_.height);
    const dmat4 clip_from_eye = translate(dmat4(1), dvec3(jitter, 0)) * camera_.clip_from_eye();
    Frame frame = {.eye_from_clip = inverse(clip_from_eye),
                   .shadow_from_eye = shadow_from_eye,
                   .to_sun = vec4(-lighting.sun_direction, 2 * shadow_radius() / kShadowSide),
                   .sun_irradiance = vec4(lighting.sun_irradiance, 0),
                   .sky_color = uniform_sky(lighting),
                   .forward = vec4(camera_.forward(), camera_.view_radius())};
    for (int i = 0; i < 9; ++i) frame.sky_light[i] = vec4(sky_.reflected[i], 0);
    gpu_.upload<Frame>(frame_, {&frame, 1});
    draw_parts(clip_from_eye, false);
    gpu_.submit();

    const Pass pass = {index, simulation_.scene().samples, 0, 0};
    const uint32_t across = (size_.width + 7) / 8, down = (size_.height + 7) / 8;
    OozeViewDef view = view_for(clip_from_eye);
    view.out_color = through_slime_;
    // Goo's shadow is soft, so one sample of it serves them all.
    if (index == 0) check(ooze_world_draw_shadows(simulation_.world(), &view));
    gpu_.dispatch(shaders::light_comp,
                  gpu_.arguments({{0, OOZE_GPU_READ_BUFFER, frame_},
                                  {1, OOZE_GPU_FETCH_IMAGE, depth_},
                                  {2, OOZE_GPU_FETCH_IMAGE, surfaces_},
                                  {3, OOZE_GPU_FETCH_IMAGE, shadow_map_},
                                  {4, OOZE_GPU_FETCH_IMAGE, through_slime_},
                                  {5, OOZE_GPU_WRITE_IMAGE, lit_}},
                                 pass),
                  across, down);
    gpu_.submit();

    view.out_color = color_;
    check(ooze_world_draw(simulation_.world(), &view));
    gpu_.dispatch(shaders::resolve_comp,
                  gpu_.arguments({{0, OOZE_GPU_READ_BUFFER, frame_},
                                  {1, OOZE_GPU_FETCH_IMAGE, final_depth_},
                                  {2, OOZE_GPU_FETCH_IMAGE, color_},
                                  {3, OOZE_GPU_WRITE_BUFFER, linear_},
                                  {4, OOZE_GPU_WRITE_BUFFER, toned_},
                                  {5, OOZE_GPU_WRITE_BUFFER, bytes_}},
                                 pass),
                  across, down);
}

double Painter::paint() {
    const OozeGpuId start = gpu_.time();
    const dmat4 shadow_from_eye = place_parts();
    draw_parts(shadow_from_eye, true);
    for (int sample = 0; sample < simulation_.scene().samples; ++sample) paint_sample(sample, shadow_from_eye);
    return gpu_.milliseconds_since(start);
}

std::vector<uint32_t> Painter::read_image() { return gpu_.read<uint32_t>(bytes_, size_.pixels()); }
std::vector<vec4> Painter::read_linear() { return gpu_.read<vec4>(linear_, size_.pixels()); }

} // namespace stage
