#include "world/meshes/frame_mesh.h"

#include <fmt/format.h>

#include <cstring>
#include <glm/gtc/quaternion.hpp>

#include "goo/bubble.h"
#include "world/meshes/goo_paint.h"

namespace ooze {
namespace {

#include "goo/character/eye_pose.glsl"

/// Takes a body's points from the end of its last step to the frame.
struct FrameTransform {
    FrameTransform(World& world, int index)
        : lead(world.goos().solver().is_asleep(index) ? 0 : float(world.drawn_lead())),
          breath(world.goos()[index].controls.expression().breath()),
          base(world.goos().base_of(index)),
          motion(motion_of(world.goos().solver().state(index).character, world.goos()[index].body)) {}

    dvec3 breathed(dvec3 point) const { return mix(base, point, double(breath)); }
    /// For a point that moves with the body as a whole.
    dvec3 operator()(dvec3 point) const { return breathed(point - motion.velocity * double(lead)); }

    float lead, breath;
    dvec3 base;
    GooMotion motion;
};

class RestPoints {
    using Real = float;
    using Real3 = vec3;
    const PosedPart* posed_parts; // NOLINT(readability-identifier-naming): GLSL's name
#include "goo/character/swells.glsl"

#include "goo/character/rest_point.glsl"

public:
    RestPoints(const Goo& goo, const BodyState& state, const GooPaint& paint)
        : posed_parts(paint.posed_parts.data()),
          paint_(paint),
          cells_per_metre_(float(1 / goo.body.cell_size)),
          shaping_(shaping_or_frame(state.shaping, state.character.top, state.character.front,
                                    float(goo.body.radius) * cells_per_metre_)) {}

    /// The point at rest, and its place in the face. `offset` is in metres from the body's centre.
    std::array<vec3, 2> at(vec3 offset, vec3 normal) {
        RestPoint rest = unwarped(shaping_, offset * cells_per_metre_, normal);
        if (paint_.drawn.posed_weight > 0)
            rest = unposed(rest, 0, int(paint_.posed_parts.size()), paint_.drawn.posed_weight);
        return {rest.point, in_face(rest, paint_.drawn.face_center, paint_.drawn.face_scale)};
    }

private:
    const GooPaint& paint_;
    float cells_per_metre_;
    ShapingField shaping_;
};

void check_buffers(const OozeGooMeshDef& def, size_t vertices, size_t triangles) {
    const auto refuse = [](const char* name, size_t value, const std::string& why) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is {}, but {}", name, value, why), name);
    };
    if (vertices > def.vertex_capacity)
        refuse("vertex_capacity", def.vertex_capacity, fmt::format("the mesh has {} vertices", vertices));
    if (triangles > def.triangle_capacity)
        refuse("triangle_capacity", def.triangle_capacity, fmt::format("the mesh has {} triangles", triangles));
    if (def.stride % sizeof(float) != 0) refuse("stride", def.stride, "must be a multiple of 4 bytes");
    if (def.indices_16 != nullptr && vertices > UINT16_MAX)
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("indices_16 cannot number the mesh's {} vertices; use indices", vertices),
                    "indices_16");
}

/// Writes parts of a mesh into a host's buffers, one after another.
class BufferWriter {
public:
    explicit BufferWriter(const OozeGooMeshDef& def) : def_(def) {}

    void start_part(const SurfaceMesh& part) {
        first_ += std::exchange(part_, &part) != nullptr ? count_ : 0;
        count_ = part.vertices.size();
        write_indices(def_.indices);
        write_indices(def_.indices_16);
        first_index_ += part.indices.size();
    }

    /// Writes value_of(vertex) for each of the part's vertices, unless the buffer is null.
    void write(float* buffer, const auto& value_of) const {
        for (size_t i = 0; buffer != nullptr && i < count_; ++i) store(buffer, i, value_of(part_->vertices[i]));
    }
    void store(float* buffer, size_t vertex, auto value) const {
        const size_t stride = (def_.stride != 0 ? def_.stride : sizeof value) / sizeof(float);
        if (buffer != nullptr) std::memcpy(buffer + (first_ + vertex) * stride, &value, sizeof value);
    }

private:
    template <class Index>
    void write_indices(Index* buffer) const {
        const size_t second = def_.clockwise != 0 ? 2 : 1;
        for (size_t i = 0; buffer != nullptr && i < part_->indices.size(); i += 3) {
            Index* triangle = buffer + first_index_ + i;
            triangle[0] = Index(first_ + part_->indices[i]);
            triangle[1] = Index(first_ + part_->indices[i + second]);
            triangle[2] = Index(first_ + part_->indices[i + 3 - second]);
        }
    }

    const OozeGooMeshDef& def_;
    const SurfaceMesh* part_ = nullptr;
    size_t first_ = 0, count_ = 0, first_index_ = 0;
};

/// The goo between a point and the air, in cells.
float depth_along(const CoarseDensityGrid& grid, dvec3 point, dvec3 step) {
    float depth = 0;
    for (float fill = grid.fill_at(point); fill >= kSurfaceLevel; ++depth) {
        const float next = grid.fill_at(point += step);
        if (next < kSurfaceLevel) return depth + (fill - kSurfaceLevel) / (fill - next);
        fill = next;
    }
    return depth;
}

} // namespace

OozeGooMeshInfo frame_mesh_info(World& world, int index, OozeMeshDetail detail) {
    const Goo& goo = world.goos()[index];
    const GooMesh& mesh = world.meshes().shown(index, detail);
    const SurfaceMesh& strings = world.meshes().strings(index, world.drawn_lead());
    const DrawnPaint paint = paint_of(goo, world.models().textures).drawn;
    const FrameTransform to_frame(world, index);
    OozeGooMeshInfo info = {.vertex_count = mesh.surface.vertices.size() + strings.vertices.size(),
                            .triangle_count = (mesh.surface.indices.size() + strings.indices.size()) / 3,
                            .scattering = goo.look.scattering,
                            .ior = goo.look.ior,
                            .roughness = goo.look.roughness,
                            .has_colors = int32_t(mesh.stamp.dye_contrast > 0)};
    store3(to_frame(to_frame.motion.center), info.center);
    store3(goo.look.absorption, info.absorption);
    store3(goo.look.emission, info.emission);
    std::memcpy(info.face_frame, &paint.face_frame, sizeof info.face_frame);
    const vec2 pattern_scale = goo.def.pattern != 0 ? paint.pattern_scale : vec2(1 / goo.def.pattern_size);
    std::memcpy(info.pattern_scale, &pattern_scale, sizeof info.pattern_scale);
    return info;
}

void write_frame_mesh(World& world, int index, const OozeGooMeshDef& def) {
    const Goo& goo = world.goos()[index];
    const GooMesh& mesh = world.meshes().shown(index, OozeMeshDetail(def.detail));
    const SurfaceMesh& strings = world.meshes().strings(index, world.drawn_lead());
    check_buffers(def, mesh.surface.vertices.size() + strings.vertices.size(),
                  (mesh.surface.indices.size() + strings.indices.size()) / 3);
    const FrameTransform to_frame(world, index);
    const bool is_asleep = world.goos().solver().is_asleep(index);
    BufferWriter writer(def);
    for (const SurfaceMesh* part : {&mesh.surface, &strings}) {
        // The strings are already at the frame's time, and do not breathe.
        const bool is_body = part != &strings, has_dyes = is_body && mesh.stamp.dye_contrast > 0;
        const vec3 origin = (is_body ? to_frame.breathed(part->origin) : part->origin) - load3(def.origin);
        const float lead = is_body ? to_frame.lead : 0, scale = is_body ? to_frame.breath : 1;
        writer.start_part(*part);
        using Corner = const SurfaceVertex&;
        writer.write(def.positions, [&](Corner v) { return origin + (v.position - v.velocity * lead) * scale; });
        writer.write(def.normals, [](Corner v) { return v.normal; });
        writer.write(def.velocities, [&](Corner v) { return is_body && is_asleep ? vec3(0) : v.velocity; });
        writer.write(def.thicknesses, [](Corner v) { return v.thickness; });
        writer.write(def.absorptions, [&](Corner v) {
            return has_dyes ? max(mesh.stamp.base_absorption + mesh.stamp.dye_contrast * v.dye, 0.0f)
                            : goo.look.absorption;
        });
        if (def.rest_positions == nullptr && def.face_coordinates == nullptr) continue;
        const GooPaint paint = paint_of(goo, world.models().textures);
        RestPoints rest_points(goo, world.goos().solver().state(index), paint);
        const vec3 from_center = part->origin - to_frame.motion.center;
        for (size_t i = 0; Corner v : part->vertices) {
            const auto [rest, in_face] = rest_points.at(from_center + v.position, v.normal);
            writer.store(def.rest_positions, i, rest);
            writer.store(def.face_coordinates, i++, vec3(vec2(in_face), is_body ? in_face.z : 0));
        }
    }
}

void list_eyes(World& world, int index, Vector<OozeEye>& eyes) {
    const GooBodies& goos = world.goos();
    const Goo& goo = goos[index];
    const BodyState& state = goos.solver().state(index);
    const Expression& expression = goo.controls.expression();
    const vec4 gaze = expression.gaze(goos.center_of_eyes(index), axes_of(state.character));
    const FrameTransform to_frame(world, index);
    const vec3 hue = exp(-goo.look.absorption * (2.5f / max(max_of(goo.look.absorption), 1e-9f)));
    eyes.clear();
    for (const Socket& socket : std::span(state.sockets).first(goo.particles > 0 ? goo.controls.eye_count() : 0)) {
        const EyePose pose =
            eye_pose(state.character, socket, float(goo.def.eye_size * goo.body.radius / goo.body.cell_size),
                     expression.blink(), gaze);
        const glm::quat rotation = quat_cast(pose.axes);
        OozeEye& eye = eyes.emplace_back(OozeEye{.orientation = {rotation.x, rotation.y, rotation.z, rotation.w},
                                                 .pupil = {pose.pupil.x, pose.pupil.y},
                                                 .openness = pose.open});
        store3(to_frame(to_frame.motion.center + dvec3(pose.offset) * goo.body.cell_size), eye.position);
        store3(pose.radii * float(goo.body.cell_size * to_frame.breath), eye.radii);
        store3(load3(goo.def.eye_color), eye.color);
        store3(goo.def.iris_color[0] < 0 ? 0.1f * hue : load3(goo.def.iris_color), eye.iris_color);
    }
}

// The GPU twin is bubbles.comp, which has every particle to pick from.
void list_bubbles(World& world, int index, Vector<OozeBubble>& bubbles) {
    const GooBodies& goos = world.goos();
    const Goo& goo = goos[index];
    bubbles.clear();
    if (goo.look.bubbles == 0 || goo.particles == 0) return;
    const GooMesh& mesh = world.meshes().shown(index, OOZE_DETAIL_MEDIUM);
    const CoarseDensityGrid& grid = goos.solver().readback(index).density_grid;
    const FrameTransform to_frame(world, index);
    const dvec3 since_grid = to_frame.motion.center - goos.solver().settled_motion(index).center;
    const double cell = goo.body.cell_size;
    const dvec3 step = dvec3(normalize_or(-vec3(goos.goo_commands(index).gravity), {0, 1, 0})) * cell;
    const auto clock = float(std::fmod(world.seconds(), kBubbleClockSteps * OOZE_STEP_SECONDS));
    for (int number = 0; number < goo.look.bubbles; ++number) {
        const Bubble bubble = bubble_at(goo.id.index * kMaxBubbles + number, clock);
        const uint hash = rise_hash(bubble);
        dvec3 point = mesh.surface.origin + dvec3(mesh.sample_points[hash % mesh.sample_points.size()]) - since_grid +
                      dvec3(unpack_direction(pcg_hash(hash))) * cell;
        const auto radius = float(bubble.radius * goo.body.radius / cell);
        point += step *
                 double(bubble_height(bubble, radius, depth_along(grid, point, -step), depth_along(grid, point, step)));
        const float shown = shown_bubble_radius(bubble, radius, grid.fill_at(point));
        if (shown > 0)
            store3(to_frame(point + since_grid),
                   bubbles.emplace_back(OozeBubble{.radius = float(shown * cell)}).position);
    }
}

} // namespace ooze
