#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "stage/vectors.h"

namespace stage {

/// Builds a binary glTF file in memory.
class GlbBuilder {
public:
    using Json = nlohmann::ordered_json;
    enum class Use { kAnimation = 0, kVertices = 34962, kIndices = 34963 };

    /// Appends to one of the file's lists, and returns the index.
    size_t add(const char* list, Json item);

    /// add_indices(), add_colors(), add_floats() and add_vectors() return the index of a new accessor.
    size_t add_indices(std::span<const uint32_t> indices);
    size_t add_colors(std::span<const vec3> colors);
    /// `width` is the number of floats in each item, from 1 to 3.
    size_t add_floats(std::span<const float> values, int width, Use use);
    template <glm::length_t kWidth>
    size_t add_vectors(const std::vector<glm::vec<kWidth, float>>& values, Use use) {
        return add_floats({&values[0].x, kWidth * values.size()}, kWidth, use);
    }

    /// Declares an extension that a reader may ignore.
    void use_extension(const char* name);
    std::string finish();

private:
    /// Throws BadInput once the file would be too large.
    size_t add_view(std::span<const std::byte> bytes, Use use);

    Json root_ = {{"asset", {{"version", "2.0"}, {"generator", "Ooze"}}}, {"scene", 0}};
    std::string buffer_;
};

} // namespace stage
