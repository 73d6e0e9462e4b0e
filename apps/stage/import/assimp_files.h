#pragma once

#include <assimp/IOSystem.hpp>
#include <filesystem>
#include <map>

namespace stage {

/// Gives Assimp a mesh file and the files that the mesh names, through read_bytes() and with their text in UTF-8.
class AssimpFiles : public Assimp::IOSystem {
public:
    /// Throws BadInput.
    explicit AssimpFiles(const std::filesystem::path& mesh);

    bool Exists(const char* file) const override;
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* file, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

private:
    std::map<std::filesystem::path, std::string> contents_;
};

} // namespace stage
