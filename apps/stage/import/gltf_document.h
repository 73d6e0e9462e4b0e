#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

namespace stage {

using GltfJson = nlohmann::json;

/// A member, or null if the object lacks it. A null is empty when it is taken as a list.
const GltfJson& member_of(const GltfJson& object, const char* key);
const GltfJson& extension_in(const GltfJson& object, const char* name);

/// Reads an index, a count or a size. Both functions throw BadInput unless the value is a whole number below 2^32.
size_t whole_number(const GltfJson& value, const char* name);
size_t whole_member(const GltfJson& object, const char* key, std::optional<size_t> fallback = std::nullopt);

/// A member that is a list of as many numbers as the vector or the matrix has.
template <class T>
T numbers_in(const GltfJson& object, const char* key, T fallback) {
    const GltfJson& list = member_of(object, key);
    auto* numbers = reinterpret_cast<typename T::value_type*>(&fallback);
    for (size_t i = 0; !list.is_null() && i < sizeof(T) / sizeof *numbers; ++i) list.at(i).get_to(numbers[i]);
    return fallback;
}

/// A .gltf or .glb file: the JSON, and the bytes that the JSON refers to. Every function throws BadInput, saying only
/// why.
class GltfDocument {
public:
    explicit GltfDocument(const std::filesystem::path& path);
    GltfDocument(const GltfDocument&) = delete;
    GltfDocument& operator=(const GltfDocument&) = delete;

    const GltfJson& root() const { return root_; }
    const std::filesystem::path& folder() const { return folder_; }
    bool is_version_1() const { return is_version_1_; }

    /// An object in one of the root's lists, such as "accessors".
    const GltfJson& item(const char* list, size_t index) const;

    /// A buffer view's bytes, decompressed. Valid as long as the document exists.
    std::string_view view(size_t index);

    /// The content of a data URI, or nothing for any other URI.
    static std::optional<std::string> data_in(std::string_view uri);
    /// The file name that any other URI means.
    std::string file_name(const std::string& uri) const;

private:
    /// Finds the binary chunk, and returns the JSON chunk.
    std::string_view split_glb();
    std::string_view buffer(size_t index);
    /// The bytes that an object gives by `buffer`, `byteOffset` and `byteLength`.
    std::string_view slice(const GltfJson& range, size_t view_index);

    std::filesystem::path folder_;
    std::string file_;
    std::optional<std::string_view> binary_chunk_;
    GltfJson root_;
    bool is_version_1_ = false;
    std::map<size_t, std::string> buffers_, decompressed_views_;
};

} // namespace stage
