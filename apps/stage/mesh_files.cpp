#include "stage/mesh_files.h"

#include <assimp/MemoryIOWrapper.h>

#include <cstring>

#include "stage/errors.h"
#include "stage/files.h"
#include "stage/ply_check.h"
#include "stage/text.h"

namespace stage {
namespace {

constexpr size_t kMaxMeshMegabytes = 512, kMaxMaterialMegabytes = 16;

/// Without indents, continued lines or comments after numbers, and with a digit before every point.
std::string tidy_obj(std::string_view text) {
    std::string tidy;
    tidy.reserve(text.size() + 1);
    for (bool has_numbers = false; !text.empty();) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        has_numbers = (has_numbers && tidy.back() != '\n') || line.starts_with('v') || line.starts_with('f');
        if (has_numbers) line = line.substr(0, line.find('#'));
        const bool goes_on = has_numbers && line.ends_with('\\');
        for (const char letter : line.substr(0, line.size() - int(goes_on))) {
            if (has_numbers && letter == '.' && std::isdigit(uint8_t(tidy.back())) == 0) tidy += '0';
            tidy += letter;
        }
        tidy += goes_on ? ' ' : '\n';
    }
    return tidy;
}

uint32_t word_at(std::string_view bytes, size_t place) {
    uint32_t word = 0;
    if (place + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[place], sizeof word);
    return word;
}

std::string tidy_mesh(std::string bytes, const std::string& extension) {
    const bool is_binary_stl = extension == ".stl" && bytes.size() == 84 + size_t(50) * word_at(bytes, 80);
    if (extension == ".glb" && bytes.size() > 20)
        require_shallow_json(std::string_view(bytes).substr(20, word_at(bytes, 12)));
    if (extension == ".glb" || is_binary_stl) return bytes;
    bytes = as_utf8(std::move(bytes));
    if (extension == ".gltf") require_shallow_json(bytes);
    if (extension == ".ply") require_whole_ply(bytes);
    return extension == ".obj" ? tidy_obj(bytes) : extension == ".stl" ? lower_case(std::move(bytes)) : bytes;
}

Assimp::IOStream* stream_of(const std::string& bytes) {
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

} // namespace

MeshFiles::MeshFiles(const std::filesystem::path& mesh)
    : mesh_(mesh), bytes_(tidy_mesh(read_bytes(mesh, kMaxMeshMegabytes), extension_of(mesh))) {}

bool MeshFiles::Exists(const char* file) const {
    std::error_code unknown;
    return is_regular_file(locate({}, file), unknown);
}

Assimp::IOStream* MeshFiles::Open(const char* file, const char* mode) {
    if (!Exists(file)) return nullptr;
    const std::filesystem::path path = locate({}, file);
    if (std::error_code unknown; equivalent(path, mesh_, unknown)) return stream_of(bytes_);
    if (extension_of(path) != ".mtl") return DefaultIOSystem::Open(path.c_str(), mode);
    return stream_of(material_bytes_ = as_utf8(read_bytes(path, kMaxMaterialMegabytes)));
}

} // namespace stage
