#include "draw/slime_mesh.h"

#include <shader_texts.h>

namespace godot {
namespace {

Variant slime_shader, eye_shader;

Variant material_of(Variant& shader, const std::string& code) {
    if (shader.is_null()) shader = Variant::create("Shader", {{"code", code}});
    return Variant::create("ShaderMaterial", {{"shader", shader}});
}

OwnedRid instance_of(const Variant& mesh, const Variant& material, Rid scenario) {
    OwnedRid instance(rendering_server(), rendering_server().call("instance_create2", mesh.rid(), scenario));
    rendering_server().call("instance_geometry_set_material_override", *instance, material.rid());
    return instance;
}

void set_layers_of(Rid instance, uint32_t layers) {
    rendering_server().call("instance_set_layer_mask", instance, layers);
    rendering_server().call("instance_set_visible", instance, layers != 0);
}

} // namespace

void SlimeMesh::shut_down() { slime_shader = eye_shader = Variant(); }

SlimeMesh::Arrays::Arrays(size_t vertices, size_t triangles)
    : positions(vertices), normals(vertices), indices(3 * triangles) {
    custom.fill(std::vector<float>(4 * vertices));
}

SlimeMesh::SlimeMesh(Rid scenario)
    : scenario_(scenario),
      mesh_(Variant::create("ArrayMesh")),
      material_(material_of(slime_shader,
                            std::string("shader_type spatial;\nrender_mode depth_draw_always, shadows_disabled;\n") +
                                kOozeGooText + kSlimeText)),
      shadow_material_(Variant::create("StandardMaterial3D")),
      instance_(instance_of(mesh_, material_, scenario)),
      shadow_(instance_of(mesh_, shadow_material_, scenario)) {
    // A material that reads the screen casts no shadow.
    constexpr int kOff = 0, kShadowsOnly = 3;
    rendering_server().call("instance_geometry_set_cast_shadows_setting", *instance_, kOff);
    rendering_server().call("instance_geometry_set_cast_shadows_setting", *shadow_, kShadowsOnly);
}

void SlimeMesh::set_look(const auto& look) {
    material_.call("set_shader_parameter", "scattering", look.scattering);
    material_.call("set_shader_parameter", "glow", load3(look.emission));
    material_.call("set_shader_parameter", "ior", look.ior);
    material_.call("set_shader_parameter", "surface_roughness", look.roughness);
}

void SlimeMesh::show(const Arrays& arrays, vec3 origin) {
    constexpr int kTriangles = 3, kVertices = 0, kNormals = 1, kCustom = 6, kIndices = 12;
    constexpr int64_t kFourFloatsInEachCustom = 0777 << 13;
    mesh_.call("clear_surfaces");
    if (arrays.indices.empty()) return;
    const Variant surface = Variant::array();
    surface.call("resize", kIndices + 1);
    surface.call("set", kVertices, Variant::packed(arrays.positions));
    surface.call("set", kNormals, Variant::packed(arrays.normals));
    for (int i = 0; i < 3; ++i) surface.call("set", kCustom + i, Variant::packed(arrays.custom[i]));
    surface.call("set", kIndices, Variant::packed(arrays.indices));
    mesh_.call("add_surface_from_arrays", kTriangles, surface, Variant::array(), Variant::dictionary({}),
               kFourFloatsInEachCustom);
    for (const OwnedRid* instance : {&instance_, &shadow_})
        rendering_server().call("instance_set_transform", **instance, Transform3D::of(mat3(1), origin));
}

void SlimeMesh::show_goo(SharedWorld& world, OozeGooId goo, const Variant& face, const Variant& pattern) {
    const auto info = world.get<OozeGooMeshInfo>(ooze_goo_get_mesh_info, goo, OOZE_DETAIL_MEDIUM);
    Arrays arrays(info.vertex_count, info.triangle_count);
    if (info.vertex_count == 0) return show(arrays, vec3(0));
    OozeGooMeshDef packed = default_def(ooze_goo_mesh_def_init);
    store(vec3(load3(info.center)), packed.origin);
    packed.clockwise = 1;
    packed.vertex_capacity = info.vertex_count;
    packed.triangle_capacity = info.triangle_count;
    OozeGooMeshDef custom = packed;
    packed.positions = &arrays.positions[0].x;
    packed.normals = &arrays.normals[0].x;
    packed.indices = reinterpret_cast<uint32_t*>(arrays.indices.data());
    custom.stride = sizeof(vec4);
    custom.absorptions = arrays.custom[0].data();
    custom.thicknesses = &arrays.custom[0][3];
    if (!pattern.is_null()) custom.rest_positions = arrays.custom[1].data();
    if (!face.is_null()) custom.face_coordinates = arrays.custom[2].data();
    for (const OozeGooMeshDef* def : {&packed, &custom}) world.call(ooze_goo_write_mesh, goo, def);
    show(arrays, load3(info.center));
    set_look(info);
    material_.call("set_shader_parameter", "face", face);
    material_.call("set_shader_parameter", "pattern", pattern);
    material_.call("set_shader_parameter", "face_frame", glm::make_vec4(info.face_frame));
    material_.call("set_shader_parameter", "pattern_scale", glm::make_vec2(info.pattern_scale));
}

void SlimeMesh::show_eyes(std::span<const OozeEye> eyes) {
    if (ball_.is_null() && !eyes.empty())
        ball_ =
            Variant::create("SphereMesh", {{"radius", 1.0}, {"height", 2.0}, {"radial_segments", 24}, {"rings", 12}});
    eyes_.resize(eyes.size());
    for (size_t i = 0; const OozeEye& eye : eyes) {
        auto& [material, instance] = eyes_[i++];
        if (material.is_null()) {
            material = material_of(eye_shader, kEyeText);
            instance = instance_of(ball_, material, scenario_);
            set_layers_of(*instance, picture_layers_);
        }
        mat3 axes = Quaternion{glm::make_vec4(eye.orientation)}.matrix();
        for (int axis = 0; axis < 3; ++axis) axes[axis] *= eye.radii[axis];
        rendering_server().call("instance_set_transform", *instance, Transform3D::of(axes, load3(eye.position)));
        material.call("set_shader_parameter", "white", Color::of_linear({load3(eye.color), 1}));
        material.call("set_shader_parameter", "iris", Color::of_linear({load3(eye.iris_color), 1}));
        material.call("set_shader_parameter", "pupil", vec3(eye.pupil[0], eye.pupil[1], eye.openness));
    }
}

void SlimeMesh::set_layers(uint32_t picture, uint32_t shadow) {
    picture_layers_ = picture;
    set_layers_of(*instance_, picture);
    set_layers_of(*shadow_, shadow);
    for (const Eye& eye : eyes_) set_layers_of(*eye.instance, picture);
}

void SlimeMesh::set_finish(const Variant& material, float transparency) {
    const Variant& server = rendering_server();
    server.call("instance_geometry_set_material_override", *instance_,
                (material.is_null() ? material_ : material).rid());
    server.call("instance_geometry_set_transparency", *instance_, transparency);
    for (const Eye& eye : eyes_) server.call("instance_geometry_set_transparency", *eye.instance, transparency);
}

void SlimeMesh::show_skin(const OozeSkin& skin, vec3 shift, const OozeGooDef& look, float size, vec4 coat) {
    Arrays arrays(skin.vertex_count, skin.triangle_count);
    const vec3 origin = load3(skin.positions);
    const vec4 medium(load3(look.absorption), size);
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        arrays.positions[i] = dvec3(load3(skin.positions + 3 * i)) - dvec3(origin);
        arrays.normals[i] = load3(skin.normals + 3 * i);
        store(medium, &arrays.custom[0][4 * i]);
    }
    std::reverse_copy(skin.indices, skin.indices + arrays.indices.size(), arrays.indices.begin());
    show(arrays, origin + shift);
    // The shadow is black, and a clear body on the ground would show little else.
    OozeGooDef cloudy = look;
    cloudy.scattering += 1.5f / size;
    set_look(cloudy);
    material_.call("set_shader_parameter", "coat", coat);
}

} // namespace godot
