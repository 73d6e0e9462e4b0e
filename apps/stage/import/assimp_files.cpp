#include "stage/import/assimp_files.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <assimp/MemoryIOWrapper.h>
#include <pcre2.h>

#include <cstring>
#include <memory>

#include "stage/files.h"
#include "stage/import/refusals.h"
#include "stage/text.h"

namespace stage {
namespace {

/// Assimp skips a line that is indented or has a number such as .5, and misreads a comment after numbers.
std::string normalize_obj(std::string_view text) {
    constexpr const char* kPattern = R"((*ANYCRLF)(?mx)
          ^[vf] (?:[^.\#\\\r\n]++|(?<=\d)\.)*+ (*SKIP)(*FAIL)  # plain numbers are passed over quickly
        | (?:usemtl|mtllib) .* (*SKIP)(*FAIL)                  # names stay as they are
        | ^[ \t]+ | \#.*                                       # indents and comments go
        | (\\$\R?)                                             # a continued line is joined by a space
        | (?<!\d)(\.)                                          # a leading point gets a zero
    )";
    constexpr const char* kReplacement = "${1:+ }${2:+0.}";
    const auto units = [](const char* chars) { return reinterpret_cast<PCRE2_SPTR>(chars); };
    int error = 0;
    size_t size = 0;
    const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> pattern(
        pcre2_compile(units(kPattern), PCRE2_ZERO_TERMINATED, 0, &error, &size, nullptr), pcre2_code_free);
    pcre2_jit_compile(pattern.get(), PCRE2_JIT_COMPLETE);
    size = 2 * text.size() + 1; // only a point grows
    const auto result = std::make_unique_for_overwrite<char[]>(size);
    if (pcre2_substitute(pattern.get(), units(text.data()), text.size(), 0,
                         PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED, nullptr, nullptr, units(kReplacement),
                         PCRE2_ZERO_TERMINATED, reinterpret_cast<PCRE2_UCHAR*>(result.get()), &size) < 0)
        throw std::runtime_error("PCRE2 could not process an OBJ file");
    result[size] = '\n';
    return {result.get(), size + 1};
}

/// Assimp takes a text STL's keywords in lower case only, and reads one that is cut short as if it were whole.
std::string normalize_stl(std::string bytes) {
    constexpr size_t kHeader = 84, kFacet = 50;
    uint32_t facets = 0;
    if (bytes.size() >= kHeader) std::memcpy(&facets, &bytes[kHeader - sizeof facets], sizeof facets);
    if (bytes.size() == kHeader + kFacet * facets) return bytes;
    std::string text = lower_case(as_utf8(std::move(bytes)));
    const size_t last_vertex = text.rfind("vertex");
    if (last_vertex == std::string::npos && text.find("endsolid") == std::string::npos)
        refuse_broken("it is not STL text, and has the wrong size for binary STL with {} facets", facets);
    if (last_vertex != std::string::npos && text.find("end", last_vertex) == std::string::npos)
        refuse_broken("it ends within a facet");
    return text;
}

} // namespace

AssimpFiles::AssimpFiles(const std::filesystem::path& mesh) {
    const std::string extension = extension_of(mesh);
    std::string bytes = read_bytes(mesh, kMaxMeshMegabytes);
    bytes = extension == ".stl" ? normalize_stl(std::move(bytes)) : as_utf8(std::move(bytes));
    contents_[locate({}, mesh.string())] = extension == ".obj" ? normalize_obj(bytes) : std::move(bytes);
}

bool AssimpFiles::Exists(const char* file) const {
    std::error_code unknown;
    return is_regular_file(locate({}, file), unknown);
}

Assimp::IOStream* AssimpFiles::Open(const char* file, const char* /*mode*/) {
    constexpr size_t kMaxMaterialMegabytes = 16;
    if (!Exists(file)) return nullptr;
    const std::filesystem::path path = locate({}, file);
    if (!contents_.contains(path)) {
        contents_[path] = extension_of(path) == ".mtl" ? as_utf8(read_bytes(path, kMaxMaterialMegabytes))
                                                       : read_bytes(path, kMaxMeshMegabytes);
    }
    const std::string& bytes = contents_[path];
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void AssimpFiles::Close(Assimp::IOStream* stream) { delete stream; }

} // namespace stage
