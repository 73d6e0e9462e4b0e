#include "geometry/models.h"

#include <fmt/format.h>

#include "core/error.h"
#include "geometry/mesh.h"

namespace ooze {
namespace {

Error model_error(const std::string& why) { return {OOZE_BAD_ARGUMENT, "the model " + why, "mesh"}; }

/// Vertices at the same position share a smoothed normal, so that texture seams do not show.
Vector<Vertex> checked_vertices(const OozeModelDef& def, vec3 center, float outward) {
    const OozeMesh& mesh = def.mesh;
    const auto position_of = [&](size_t vertex) { return load3(mesh.positions + 3 * vertex); };
    const auto key = [](vec3 p) { return std::array{p.x, p.y, p.z}; };
    OrderedMap<std::array<float, 3>, dvec3> smoothed;
    Vector<bool> is_used(mesh.vertex_count);
    for (const uint32_t* corners = mesh.indices; corners != mesh.indices + 3 * mesh.triangle_count; corners += 3) {
        const dvec3 area = cross(dvec3(position_of(corners[1]) - position_of(corners[0])),
                                 dvec3(position_of(corners[2]) - position_of(corners[0])));
        for (const uint32_t corner : std::span(corners, 3)) {
            smoothed.try_emplace(key(position_of(corner)), 0).first->second += area;
            is_used[corner] = true;
        }
    }
    Vector<Vertex> vertices(mesh.vertex_count, {center, 0, {0, 1, 0}, 0});
    for (size_t i = 0; i < mesh.vertex_count; ++i) {
        if (!is_used[i]) continue;
        const vec2 uv = def.uvs != nullptr ? vec2(def.uvs[2 * i], def.uvs[2 * i + 1]) : vec2(0);
        if (!(abs(uv.x) + abs(uv.y) < 1e6f))
            throw model_error("has a texture coordinate that is not a number within 1e6");
        dvec3 normal = def.normals != nullptr ? load3(def.normals + 3 * i) : vec3(0);
        if (!std::isnormal(length(normal))) normal = smoothed[key(position_of(i))] * double(outward);
        vertices[i] = {position_of(i), uv.x, normal == dvec3(0) ? dvec3(0, 1, 0) : normalize(normal), uv.y};
    }
    return vertices;
}

} // namespace

Vector<ModelMaterial> Models::paints_of(const OozeModelDef& def) const {
    if (def.parts == nullptr) return {{{1, 1, 1, 0}, {}}};
    Vector<ModelMaterial> paints;
    double painted = 0;
    for (const OozeModelPart& part : std::span(def.parts, def.part_count)) {
        const vec4 color(load3(part.color), part.color[3]);
        if (!all(greaterThanEqual(color, vec4(0)) && lessThanEqual(color, vec4(1e4f, 1e4f, 1e4f, 1))))
            throw model_error("has a part whose colour is not from 0 to 1e4, or whose alpha is not from 0 to 1");
        paints.push_back({color, textures.get_held(part.texture)});
        painted += double(part.triangle_count);
    }
    if (painted == double(def.mesh.triangle_count)) return paints;
    throw model_error(fmt::format("has {} triangles, but its parts have {:.0f}", def.mesh.triangle_count, painted));
}

int Models::add(const OozeModelDef& def) {
    constexpr size_t kMaxTriangles = 1 << 20;
    if (max(def.mesh.triangle_count, def.mesh.vertex_count / 3) > kMaxTriangles)
        throw model_error(
            fmt::format("may have at most {} triangles, and three times as many vertices", kMaxTriangles));
    const TriangleSoup soup = make_soup(def.mesh, "mesh");
    const Vector<ModelMaterial> paints = paints_of(def);

    Model model = {int(vertices_.size()),
                   int(def.mesh.vertex_count),
                   int(triangles_.size()),
                   int(def.mesh.triangle_count),
                   {soup.bounds.low + vec3(soup.center), soup.bounds.high + vec3(soup.center)}};
    double volume = 0;
    for (const auto& [a, b, c] : soup.triangles) {
        volume += dot(dvec3(a), cross(dvec3(b), dvec3(c)));
        model.longest_edge = max(model.longest_edge, max_of(vec3(distance(a, b), distance(b, c), distance(c, a))));
        model.horizontal_radius = max(model.horizontal_radius,
                                      max_of(vec3(horizontal_length(a), horizontal_length(b), horizontal_length(c))));
    }
    model.is_inside_out = volume < 0;
    Vector<Vertex> vertices = checked_vertices(def, soup.center, model.is_inside_out ? -1 : 1);
    // The bounds ignore triangles of no area, so the vertices of such triangles are clamped into them.
    for (Vertex& vertex : vertices) vertex.position = clamp(vertex.position, model.bounds.low, model.bounds.high);

    vertices_.insert(vertices_.end(), vertices.begin(), vertices.end());
    const uint32_t* corners = def.mesh.indices;
    for (size_t part = 0; part < paints.size(); ++part) {
        const size_t count = def.parts != nullptr ? def.parts[part].triangle_count : def.mesh.triangle_count;
        for (size_t i = 0; i < count; ++i, corners += 3) triangles_.emplace_back(load3(corners), paints_.size());
        paints_.push_back(paints[part]);
    }
    return table_.add(model);
}

void Models::release(int number) {
    if (number == 0) throw Error(OOZE_BAD_ARGUMENT, "model 0 is built in, and cannot be released", "model");
    table_.release(number);
}

Vector<Texture*> Models::free_unused(Cleanup cleanup) {
    // A model's materials are stored in the order of its triangles.
    const auto paints_in = [&](const Model& model) {
        const auto first = int(triangles_of(model).front().w);
        return std::pair(first, int(triangles_of(model).back().w) + 1 - first);
    };
    table_.sweep();
    Compaction vertices;
    Compaction triangles;
    Compaction paints;
    table_.for_each([&](int, const Model& model) {
        vertices.keep(model.first_vertex, model.vertices);
        triangles.keep(model.first_triangle, model.triangles);
        paints.keep(paints_in(model).first, paints_in(model).second);
    });
    const std::array has_moved = {vertices.apply(vertices_, cleanup), triangles.apply(triangles_, cleanup),
                                  paints.apply(paints_, cleanup)};
    revision_ += std::ranges::count(has_moved, true);
    Vector<Texture*> used;
    table_.for_each([&](int, Model& model) {
        model.first_vertex = vertices.new_index(model.first_vertex);
        model.first_triangle = triangles.new_index(model.first_triangle);
        for (int i = model.first_triangle; has_moved[2] && i < model.first_triangle + model.triangles; ++i)
            triangles_[i].w = paints.new_index(int(triangles_[i].w));
        for (ModelMaterial& paint : std::span(paints_).subspan(paints_in(model).first, paints_in(model).second))
            used.push_back(&paint.image);
    });
    return used;
}

void serialize_struct(auto& archive, Vertex& vertex) {
    archive("position", vertex.position);
    archive("u", vertex.u);
    archive("normal", vertex.normal);
    archive("v", vertex.v);
}

void serialize_struct(auto& archive, ModelMaterial& paint) {
    archive("color", paint.color);
    serialize_fields(archive, paint.image);
}

void Models::serialize(Archive& archive) {
    archive("textures", textures);
    table_.serialize(archive);
    archive("triangles", triangles_);
    archive.streams("vertices", vertices_);
    archive.streams("paints", paints_);
    if (!archive.is_loading()) return;
    get_held(0);
    for (const ModelMaterial& paint : paints_) archive.expect(textures.holds(paint.image));
    table_.for_each([&](int /*number*/, const Model& model) {
        archive.expect(is_within(model.first_vertex, model.vertices, vertices_.size()) &&
                       is_within(model.first_triangle, model.triangles, triangles_.size()));
        for (const uvec4& triangle : triangles_of(model))
            archive.expect(max_of(uvec3(triangle)) < uint32_t(model.vertices) && triangle.w < paints_.size());
    });
}

} // namespace ooze
