// Painted meshes, each read once and given to the library once.
#pragma once

#include <map>
#include <memory>

#include "stage/import/mesh.h"
#include "stage/scene/table_reader.h"

namespace stage {

struct Model {
    Mesh mesh;
    size_t main_material; ///< that covers most of it
};

/// Empty if the table lacks the key. Throws BadInput.
Image read_texture(const TableReader& table, const std::string& key, const std::filesystem::path& folder);

class ModelFiles {
public:
    /// What is done to a file's mesh.
    struct Treatment {
        dvec3 scale{1}, rotation{0};
        bool smooths_goo = false;
    };

    explicit ModelFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// The table's `mesh`. If that has a `look`, the main material gives way to it. Throws BadInput.
    std::shared_ptr<const Model> read(const TableReader& table, const Treatment& treatment);

    const std::filesystem::path& folder() const { return folder_; }
    std::vector<std::string> warnings;

private:
    std::filesystem::path folder_;
    std::map<std::string, std::shared_ptr<const Model>> known_;
};

/// Holds its textures and models while it lasts; after that each lasts as long as a body uses it.
/// These throw BadInput, and blame `source`.
class AssetCache {
public:
    explicit AssetCache(OozeWorld* world) : world_(world) {}
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache();

    /// 0 for an empty image.
    int32_t add_texture(const Image& image, const Source& source);
    int32_t number_of(const std::shared_ptr<const Model>& model, const Source& source);

private:
    OozeWorld* world_;
    std::map<std::shared_ptr<const Model>, int32_t> numbers_;
    std::map<std::pair<uint32_t, size_t>, int32_t> textures_; ///< by their widths and the hashes of their pixels
};

} // namespace stage
