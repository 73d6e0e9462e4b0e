#include "stage/import/ply_reader.h"

#include <assimp/BaseImporter.h>
#include <assimp/importerdesc.h>
#include <assimp/scene.h>

#include <optional>

#include "stage/files.h"
#include "stage/import/ply_table.h"
#include "stage/import/refusals.h"
#include "stage/text.h"

namespace stage {
namespace {

/// Up to three of an element's properties, read together. A missing one is 0.
struct PlyColumns {
    std::array<const PlyProperty*, 3> properties;

    explicit operator bool() const { return properties[0] != nullptr; }
    aiVector3D vector(size_t row) const {
        aiVector3D values;
        for (int i = 0; i < 3; ++i) values[i] = properties[i] != nullptr ? float(properties[i]->values[row]) : 0;
        return values;
    }
    aiColor4D color(size_t row) const {
        const aiVector3D values = vector(row) / float(properties[0]->unit);
        return {values.x, values.y, values.z, 1};
    }
};

PlyColumns color_columns(const PlyElement& element) {
    return {element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
            element.find({"blue", "b", "diffuse_blue"})};
}

/// The faces as lists of vertex numbers, followed by the triangles of the strips.
PlyProperty list_polygons(const PlyTable& table) {
    const auto lists_in = [&](const char* name) {
        return table.element(name).find({"vertex_indices", "vertex_index"}, true);
    };
    PlyProperty polygons = lists_in("face") != nullptr ? *lists_in("face") : PlyProperty{.starts = {0}};
    const PlyProperty* strips = lists_in("tristrips");
    for (size_t row = 0; strips != nullptr && row + 1 < strips->starts.size(); ++row) {
        const std::span strip = strips->row(row);
        for (size_t i = 0, run = 0; i < strip.size(); ++i) {
            run = strip[i] == -1 ? 0 : run + 1; // -1 starts a new strip
            if (run < 3) continue;
            polygons.values.insert(polygons.values.end(), {strip[i - 1 - run % 2], strip[i - 2 + run % 2], strip[i]});
            polygons.starts.push_back(polygons.values.size());
        }
    }
    return polygons;
}

std::unique_ptr<aiMesh> make_ply_mesh(const PlyTable& table) {
    const PlyElement& vertices = table.element("vertex");
    const PlyElement& faces = table.element("face");
    const PlyColumns positions = {vertices.find({"x"}), vertices.find({"y"}), vertices.find({"z"})};
    const PlyColumns normals = {vertices.find({"nx"}), vertices.find({"ny"}), vertices.find({"nz"})};
    const PlyColumns uvs = {vertices.find({"u", "s", "tx", "texture_u"}), vertices.find({"v", "t", "ty", "texture_v"})};
    const PlyColumns colors = color_columns(vertices);
    const PlyColumns face_colors = colors ? PlyColumns() : color_columns(faces);
    const PlyProperty* face_uvs = faces.find({"texcoord"}, true);
    const PlyProperty polygons = list_polygons(table);
    if (!positions || polygons.values.empty()) throw BadInput("it holds no triangles");

    // Where faces have colours or coordinates, each corner gets a vertex of its own.
    const bool is_split = face_colors || face_uvs != nullptr;
    auto mesh = std::make_unique<aiMesh>();
    mesh->mNumVertices = unsigned(is_split ? polygons.values.size() : vertices.count);
    mesh->mVertices = new aiVector3D[mesh->mNumVertices];
    if (normals) mesh->mNormals = new aiVector3D[mesh->mNumVertices];
    if (uvs || face_uvs != nullptr) mesh->mTextureCoords[0] = new aiVector3D[mesh->mNumVertices];
    if (colors || face_colors) mesh->mColors[0] = new aiColor4D[mesh->mNumVertices];
    const auto copy_vertex = [&](size_t row, size_t vertex) {
        mesh->mVertices[vertex] = positions.vector(row);
        if (normals) mesh->mNormals[vertex] = normals.vector(row);
        if (uvs) mesh->mTextureCoords[0][vertex] = uvs.vector(row);
        if (colors) mesh->mColors[0][vertex] = colors.color(row);
    };
    for (size_t row = 0; !is_split && row < vertices.count; ++row) copy_vertex(row, row);

    mesh->mFaces = new aiFace[polygons.starts.size() - 1];
    for (size_t row = 0; row + 1 < polygons.starts.size(); ++row) {
        const std::span corners = polygons.row(row);
        if (corners.size() < 3) continue;
        aiFace& face = mesh->mFaces[mesh->mNumFaces++];
        face.mNumIndices = unsigned(corners.size());
        face.mIndices = new unsigned[corners.size()];
        for (size_t i = 0; i < corners.size(); ++i) {
            if (!(corners[i] >= 0 && corners[i] < double(vertices.count)))
                refuse_broken("face {} has the vertex {}, but there are {}", row + 1, corners[i], vertices.count);
            const size_t vertex = is_split ? polygons.starts[row] + i : size_t(corners[i]);
            face.mIndices[i] = unsigned(vertex);
            if (is_split) copy_vertex(size_t(corners[i]), vertex);
            if (row >= faces.count) continue;
            if (face_colors) mesh->mColors[0][vertex] = face_colors.color(row);
            if (face_uvs != nullptr && face_uvs->row(row).size() == 2 * corners.size())
                mesh->mTextureCoords[0][vertex].Set(float(face_uvs->row(row)[2 * i]),
                                                    float(face_uvs->row(row)[2 * i + 1]), 0);
        }
    }
    if (mesh->mNumFaces == 0) throw BadInput("it holds no triangles");
    return mesh;
}

std::unique_ptr<aiMaterial> make_ply_material(const PlyTable& table) {
    auto material = std::make_unique<aiMaterial>();
    const PlyElement& given = table.element("material");
    const PlyColumns colors = given.count > 0 ? color_columns(given) : PlyColumns();
    const aiColor4D color = colors ? colors.color(0) : aiColor4D(1);
    const aiString name(colors ? "material" : AI_DEFAULT_MATERIAL_NAME);
    const aiString texture(table.texture);
    material->AddProperty(&name, AI_MATKEY_NAME);
    material->AddProperty(&color, 1, AI_MATKEY_COLOR_DIFFUSE);
    if (texture.length > 0) material->AddProperty(&texture, AI_MATKEY_TEXTURE_DIFFUSE(0));
    return material;
}

/// Hands Assimp a mesh, so that PLY's polygons are triangulated as every other format's are.
class PlyMeshLoader : public Assimp::BaseImporter {
public:
    static constexpr const char* kExtension = "parsed-ply";

    explicit PlyMeshLoader(const PlyTable& table) : mesh_(make_ply_mesh(table)), material_(make_ply_material(table)) {}

    bool CanRead(const std::string& /*file*/, Assimp::IOSystem* /*files*/, bool /*checks*/) const override {
        return false;
    }
    const aiImporterDesc* GetInfo() const override {
        static const aiImporterDesc kInfo = {"PLY", "", "", "", 0, 0, 0, 0, 0, kExtension};
        return &kInfo;
    }

private:
    void InternReadFile(const std::string& /*file*/, aiScene* scene, Assimp::IOSystem* /*files*/) override {
        scene->mFlags = AI_SCENE_FLAGS_ALLOW_SHARED;
        scene->mNumMeshes = 1;
        scene->mMeshes = new aiMesh* [1] { mesh_.release() };
        scene->mNumMaterials = 1;
        scene->mMaterials = new aiMaterial* [1] { material_.release() };
        scene->mRootNode = new aiNode();
        scene->mRootNode->mNumMeshes = 1;
        scene->mRootNode->mMeshes = new unsigned[1]{0};
    }

    std::unique_ptr<aiMesh> mesh_;
    std::unique_ptr<aiMaterial> material_;
};

} // namespace

const aiScene* read_ply(Assimp::Importer& importer, const std::filesystem::path& path, unsigned steps) {
    importer.RegisterLoader(new PlyMeshLoader(parse_ply(as_utf8(read_bytes(path, kMaxMeshMegabytes)))));
    return importer.ReadFileFromMemory("ply", 3, steps, PlyMeshLoader::kExtension);
}

} // namespace stage
