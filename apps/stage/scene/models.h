// Meshes with materials, each read once and given to the library once.
#pragma once

#include <map>
#include <memory>

#include "stage/import/mesh.h"
#include "stage/scene/table_reader.h"

namespace stage {

struct SceneModel {
    Mesh mesh;
    size_t main_material; ///< the index of the material with the largest area
};

/// Reads the image that `key` names. Empty if the table lacks the key. Throws BadInput.
Image read_texture(const TableReader& table, const std::string& key, const std::filesystem::path& folder);

class ModelFiles {
public:
    /// The changes made to a mesh after it is read. `rotation` is in degrees.
    struct MeshOptions {
        dvec3 scale{1}, rotation{0};
        bool smooths_goo = false;
    };

    explicit ModelFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Reads the file that `key` names. If the table has a `look`, goo replaces the main material. Throws BadInput.
    std::shared_ptr<const SceneModel> read(const TableReader& table, const MeshOptions& options,
                                           const std::string& key = "mesh");

    const std::filesystem::path& folder() const { return folder_; }
    std::vector<std::string> warnings;

private:
    std::filesystem::path folder_;
    std::map<std::string, std::shared_ptr<const SceneModel>> cache_;
};

/// Adds each texture and model to a world once, and holds a reference to each. After the cache is destroyed, an asset
/// lasts as long as a body uses it. The functions throw BadInput at the line of `source`.
class AssetCache {
public:
    explicit AssetCache(OozeWorld* world) : world_(world) {}
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache();

    /// Returns the texture's id, or 0 for an empty image.
    int32_t add_texture(const Image& image, const TableSource& source);
    int32_t add_model(const std::shared_ptr<const SceneModel>& model, const TableSource& source);

private:
    OozeWorld* world_;
    std::map<std::shared_ptr<const SceneModel>, int32_t> model_ids_;
    std::map<std::pair<uint32_t, size_t>, int32_t> textures_; ///< by width and hash of the pixels
};

} // namespace stage
