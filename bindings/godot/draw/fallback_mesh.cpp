#include "draw/fallback_mesh.h"

namespace godot {

FallbackMesh::FallbackMesh(Rid scenario, Finish finish)
    : mesh_(Variant::create("ArrayMesh")),
      material_(
          Variant::create("StandardMaterial3D",
                          {{"vertex_color_use_as_albedo", true}, {"vertex_color_is_srgb", true}, {"roughness", 0.12}})),
      instance_(rendering_server(), rendering_server().call("instance_create2", mesh_.rid(), scenario)) {
    constexpr int kAlpha = 1, kAdd = 1, kUnshaded = 0, kBothSides = 2;
    material_.set("transparency", kAlpha);
    material_.set("cull_mode", kBothSides);
    if (finish == Finish::kGlow) {
        material_.set("blend_mode", kAdd);
        material_.set("shading_mode", kUnshaded);
    }
    rendering_server().call("instance_geometry_set_material_override", *instance_, material_.rid());
}

void FallbackMesh::show(const MeshArrays& surface) {
    constexpr int kTriangles = 3, kVertices = 0, kNormals = 1, kColors = 3, kIndices = 12;
    mesh_.call("clear_surfaces");
    if (surface.indices.empty()) return;
    const Variant arrays = Variant::array();
    arrays.call("resize", kIndices + 1);
    arrays.call("set", kVertices, Variant::packed(surface.positions));
    if (!surface.normals.empty()) arrays.call("set", kNormals, Variant::packed(surface.normals));
    arrays.call("set", kColors, Variant::packed(surface.colors));
    arrays.call("set", kIndices, Variant::packed(surface.indices));
    mesh_.call("add_surface_from_arrays", kTriangles, arrays);
}

void FallbackMesh::show(std::span<const OozeTrailRung> rungs, vec3 tint) {
    constexpr vec3 kLift(0, 0.004f, 0); // m
    MeshArrays surface;
    for (const OozeTrailRung& rung : rungs) {
        const auto left = int32_t(surface.positions.size());
        surface.positions.insert(surface.positions.end(), {load3(rung.left) + kLift, load3(rung.right) + kLift});
        surface.normals.insert(surface.normals.end(), 2, vec3(0, 1, 0));
        surface.colors.insert(surface.colors.end(), 2, Color::of_linear({0.5f * tint, 0.6f * rung.freshness}));
        if (rung.joined != 0 && left > 0)
            surface.indices.insert(surface.indices.end(), {left - 2, left, left - 1, left - 1, left, left + 1});
    }
    show(surface);
}

// Each stain is a fan around its middle, which fades toward its rim.
void FallbackMesh::show(std::span<const OozeStain> stains) {
    constexpr int kRimPoints = 10;
    constexpr float kLift = 0.004f; // m
    MeshArrays surface;
    for (const OozeStain& stain : stains) {
        const vec3 normal = load3(stain.normal), start = load3(stain.start) + kLift * normal,
                   end = load3(stain.end) + kLift * normal, along = normalize(end - start + 1e-7f);
        const auto middle = int32_t(surface.positions.size());
        const auto add = [&](vec3 position, float opacity) {
            surface.positions.push_back(position);
            surface.normals.push_back(normal);
            surface.colors.push_back(Color::of_linear({0.5f * load3(stain.tint), opacity * stain.freshness}));
        };
        add(mix(start, end, 0.5f), 0.4f);
        for (int i = 0; i < kRimPoints; ++i) {
            const float angle = glm::two_pi<float>() * float(i) / kRimPoints;
            add((std::cos(angle) > 0 ? end : start) +
                    stain.radius * (along * std::cos(angle) + cross(along, normal) * std::sin(angle)),
                0.1f);
            surface.indices.insert(surface.indices.end(), {middle, middle + 1 + i, middle + 1 + (i + 1) % kRimPoints});
        }
    }
    show(surface);
}

// Each particle is three crossed discs, bright in the middle, which look alike from every side.
void FallbackMesh::show(std::span<const OozeMote> particles) {
    MeshArrays surface;
    for (const OozeMote& particle : particles) {
        const auto middle = int32_t(surface.positions.size());
        const Color color = Color::of_linear(glm::make_vec4(particle.color));
        surface.positions.push_back(load3(particle.position));
        surface.colors.push_back(color);
        for (int tip = 0; tip < 6; ++tip) {
            surface.positions.push_back(load3(particle.position) +
                                        mat3(tip < 3 ? 0.5f : -0.5f)[tip % 3] * particle.size);
            surface.colors.push_back({{vec3(color.rgba), 0}});
            for (const int next : {1, 2})
                surface.indices.insert(surface.indices.end(),
                                       {middle, middle + 1 + tip, middle + 1 + (tip + next) % 6});
        }
    }
    show(surface);
}

} // namespace godot
