#pragma once

#include <assimp/DefaultIOSystem.h>

#include <filesystem>

namespace stage {

/// Gives Assimp a mesh's file, and those that it names, in the one form that Assimp reads rightly. It would take an
/// OBJ's first vertex for a comment behind a byte-order mark, and skip any that has a number such as .5.
class MeshFiles : public Assimp::DefaultIOSystem {
public:
    /// Throws BadInput for a file that Assimp would hang or crash on.
    explicit MeshFiles(const std::filesystem::path& mesh);

    bool Exists(const char* file) const override;
    Assimp::IOStream* Open(const char* file, const char* mode) override;

private:
    std::filesystem::path mesh_;
    std::string bytes_, material_bytes_;
};

} // namespace stage
