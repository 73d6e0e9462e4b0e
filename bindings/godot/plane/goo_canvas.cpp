#include "plane/goo_canvas.h"

namespace godot {

GooCanvas::GooCanvas(const SpriteCanvas::Shaders& shaders, Rid item)
    : item_(item), canvas_(shaders, item), eyes_(rendering_server(), rendering_server().call("canvas_item_create")) {
    rendering_server().call("canvas_item_set_parent", *eyes_, item);
    for (const char* uniform : {"refraction", "gloss"}) canvas_.set(uniform, 1.0);
    canvas_.set("caustics", 0.6);
}

GooCanvas::~GooCanvas() {
    guarded([&] {
        rendering_server().call("canvas_item_clear", item_);
        rendering_server().call("canvas_item_set_material", item_, Rid());
    });
}

void GooCanvas::draw(SharedWorld& world, OozeGooId goo, float radius, const Variant& node, const PlaneUnits& units) {
    const auto info = world.get<OozeGooMeshInfo>(ooze_goo_get_mesh_info, goo, OOZE_DETAIL_MEDIUM);
    std::vector<vec3> positions(info.vertex_count), normals(info.vertex_count);
    std::vector<glm::uvec3> triangles(info.triangle_count);
    OozeGooMeshDef def = default_def(ooze_goo_mesh_def_init);
    store(load3(info.center), def.origin);
    def.vertex_capacity = positions.size();
    def.triangle_capacity = triangles.size();
    def.positions = reinterpret_cast<float*>(positions.data());
    def.normals = reinterpret_cast<float*>(normals.data());
    def.indices = reinterpret_cast<uint32_t*>(triangles.data());
    if (!positions.empty()) world.call(ooze_goo_write_mesh, goo, &def);

    // The goo does not turn or stretch with its node.
    const glm::mat2 to_item = inverse(node.get("global_transform").as<Transform2D>().axes);
    SpriteCanvas::Mesh mesh;
    for (const glm::uvec3& corners : triangles) {
        const vec3 first = positions[corners.x];
        if (cross(positions[corners.y] - first, positions[corners.z] - first).z > 0)
            mesh.indices.insert(mesh.indices.end(), {int32_t(corners.x), int32_t(corners.y), int32_t(corners.z)});
    }
    for (size_t i = 0; !mesh.indices.empty() && i < positions.size(); ++i) {
        mesh.points.push_back(to_item * units.to_pixels(positions[i]));
        mesh.uvs.push_back(normals[i].z > 0 ? vec2(normals[i]) : normalize(vec2(normals[i]) + 1e-6f));
    }

    const auto toward = node.get("toward_light").as<vec2>();
    const float shadow = node.get("drop_shadow").number();
    for (const auto& [uniform, value] : std::initializer_list<std::pair<const char*, Variant>>{
             {"absorption", load3(info.absorption) * radius},
             {"scattering", info.scattering * radius + 0.45f},
             {"emission", load3(info.emission) * radius},
             {"ior", info.ior},
             {"roughness", info.roughness},
             {"drop_shadow", shadow},
             {"mesh_width", 2 * radius * units.pixels_per_metre},
             {"is_linear", node.call("get_viewport").get("use_hdr_2d")},
             {"toward_light", normalize(vec3(toward.x, -toward.y, 0.6f))}})
        canvas_.set(uniform, value);
    canvas_.set_self_modulate(node.get("self_modulate").as<Color>());
    const Transform2D offset = {.origin = to_item * toward * (-0.2f * radius * units.pixels_per_metre)};
    canvas_.draw(mesh, shadow > 0 ? std::optional(offset) : std::nullopt);
    draw_eyes(world.list<OozeEye>(ooze_goo_read_eyes, goo), load3(info.center), to_item, units);
}

void GooCanvas::draw_eyes(std::span<const OozeEye> eyes, vec3 center, const glm::mat2& to_item,
                          const PlaneUnits& units) const {
    const Variant& server = rendering_server();
    server.call("canvas_item_clear", *eyes_);
    for (const OozeEye& eye : eyes) {
        const float size = eye.radii[0] * units.pixels_per_metre;
        const glm::mat2 lids(1, 0, 0, std::max(eye.openness, 0.12f) * eye.radii[1] / eye.radii[0]);
        server.call("canvas_item_add_set_transform", *eyes_,
                    Transform2D{to_item * lids, to_item * units.to_pixels(load3(eye.position) - center)});
        const vec3 front = Quaternion{glm::make_vec4(eye.orientation)}.matrix()[2];
        const vec2 pupil = (vec2(eye.pupil[0], -eye.pupil[1]) + 0.3f * vec2(front.x, -front.y)) * (0.6f * size);
        const auto disc = [&](vec2 middle, float share, vec3 color) {
            server.call("canvas_item_add_circle", *eyes_, middle, share * size, Color::of_linear({color, 1}), true);
        };
        disc(vec2(0), 1, load3(eye.color));
        disc(pupil, 0.64f, 0.3f * load3(eye.iris_color));
        disc(pupil, 0.4f, vec3(0.01f));
        disc(pupil - 0.22f * size, 0.16f, vec3(1));
    }
}

} // namespace godot
