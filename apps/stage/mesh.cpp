#include "stage/mesh.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <set>
#include <span>

#include "stage/errors.h"
#include "stage/files.h"
#include "stage/mesh_files.h"

namespace stage {
namespace {

void add_part(const aiMesh& part, const dmat4& transform, Mesh& mesh) {
    const auto first = uint32_t(mesh.positions.size());
    const glm::dmat3 for_normals = transpose(inverse(glm::dmat3(transform)));
    const double handedness = determinant(glm::dmat3(transform));
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
        mesh.positions.emplace_back(transform * glm::dvec4(make_vec3(&part.mVertices[i].x), 1));
        const dvec3 normal = part.HasNormals() ? for_normals * dvec3(make_vec3(&part.mNormals[i].x)) : dvec3(0);
        mesh.normals.emplace_back(std::isnormal(length(normal)) ? normalize(normal) : dvec3(0));
        mesh.uvs.push_back(part.HasTextureCoords(0) ? vec2(part.mTextureCoords[0][i].x, 1 - part.mTextureCoords[0][i].y)
                                                    : vec2(0));
    }
    mesh.parts.push_back({0, part.mMaterialIndex});
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        ++mesh.parts.back().triangles;
        // A mirrored node would otherwise be inside out.
        for (const int corner : {0, handedness < 0 ? 2 : 1, handedness < 0 ? 1 : 2})
            mesh.indices.push_back(first + face.mIndices[corner]);
    }
}

void add_node(const aiScene& scene, const aiNode& node, const dmat4& parent, Mesh& mesh) {
    const dmat4 transform = parent * transpose(dmat4(glm::make_mat4(&node.mTransformation.a1)));
    for (const unsigned part : std::span(node.mMeshes, node.mNumMeshes))
        add_part(*scene.mMeshes[part], transform, mesh);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_node(scene, *child, transform, mesh);
}

} // namespace

OozeMesh Mesh::view() const {
    return {positions.empty() ? nullptr : &positions[0].x, indices.data(), positions.size(), indices.size() / 3};
}

void Mesh::scale(vec3 factors) {
    for (vec3& position : positions) position *= factors;
    for (vec3& normal : normals) normal = normal == vec3(0) ? normal : normalize(normal / factors);
}

void Mesh::turn(dvec3 degrees) {
    const glm::quat rotation = dquat(radians(degrees));
    for (std::vector<vec3>* vectors : {&positions, &normals}) {
        for (vec3& vector : *vectors) vector = rotation * vector;
    }
}

Mesh import_mesh(const std::filesystem::path& path, Paint paint) {
    require_file(path);
    if (!std::set<std::string>{".gltf", ".glb", ".obj", ".fbx", ".stl", ".ply"}.contains(extension_of(path))) {
        throw BadInput("its name must end in .gltf, .glb, .obj, .fbx, .stl or .ply");
    }

    Assimp::Importer importer;
    importer.SetIOHandler(new MeshFiles(path));
    const aiScene* scene = importer.ReadFile(
        path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GlobalScale |
                           (paint == Paint::kKeep ? uint32_t(aiProcess_JoinIdenticalVertices) : 0));
    if (scene == nullptr || scene->mRootNode == nullptr) {
        std::string why = importer.GetErrorString();
        std::ranges::replace_if(
            why, [](unsigned char letter) { return letter < ' '; }, ' ');
        throw BadInput("it is broken: " + why);
    }
    Mesh mesh;
    add_node(*scene, *scene->mRootNode, dmat4(1), mesh);
    if (mesh.indices.empty()) throw BadInput("it holds no triangles");
    if (paint == Paint::kKeep) mesh.materials = read_materials(*scene, path.parent_path());
    return mesh;
}

Mesh box_mesh(vec3 size) {
    Mesh mesh;
    for (int corner = 0; corner < 8; ++corner)
        mesh.positions.push_back((vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f) * size);
    mesh.normals.assign(8, vec3(0));
    mesh.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return mesh;
}

Mesh sphere_mesh(float radius, uint32_t rings) {
    const uint32_t around = 2 * rings;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t i = 0; i < around; ++i) {
            const vec2 angle = vec2(ring, i) * glm::pi<float>() / float(rings);
            mesh.normals.emplace_back(std::sin(angle.x) * std::cos(angle.y), std::cos(angle.x),
                                      std::sin(angle.x) * std::sin(angle.y));
            mesh.positions.push_back(mesh.normals.back() * radius);
            const uint32_t here = ring * around + i, next = ring * around + (i + 1) % around;
            if (ring < rings)
                mesh.indices.insert(mesh.indices.end(),
                                    {here, next, next + around, here, next + around, here + around});
        }
    }
    return mesh;
}

} // namespace stage
