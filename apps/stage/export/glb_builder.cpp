#include "stage/export/glb_builder.h"

#include <algorithm>
#include <glm/packing.hpp>

#include "stage/errors.h"

namespace stage {
namespace {

std::string little_endian_32(size_t value) {
    return {char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
}

} // namespace

size_t GlbBuilder::add(const char* list, Json item) {
    root_[list].push_back(std::move(item));
    return root_[list].size() - 1;
}

size_t GlbBuilder::add_view(std::span<const std::byte> bytes, Use use) {
    if (buffer_.size() + bytes.size() > size_t(1) << 30)
        throw BadInput("the glTF would pass 1 GB; bake fewer frames, or raise --every");
    Json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (use != Use::kAnimation) view["target"] = int(use);
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    return add("bufferViews", view);
}

size_t GlbBuilder::add_indices(std::span<const uint32_t> indices) {
    constexpr int kUnsignedShort = 5123, kUnsignedInt = 5125;
    const bool is_short = std::ranges::max(indices) < UINT16_MAX;
    const std::vector<uint16_t> shorts(indices.begin(), indices.end());
    return add(
        "accessors",
        {{"bufferView", add_view(is_short ? std::as_bytes(std::span(shorts)) : std::as_bytes(indices), Use::kIndices)},
         {"componentType", is_short ? kUnsignedShort : kUnsignedInt},
         {"count", indices.size()},
         {"type", "SCALAR"}});
}

size_t GlbBuilder::add_colors(std::span<const vec3> colors) {
    constexpr int kUnsignedByte = 5121;
    std::vector<uint32_t> packed;
    for (const vec3& color : colors) packed.push_back(glm::packUnorm4x8(vec4(color, 1)));
    return add("accessors", {{"bufferView", add_view(std::as_bytes(std::span(packed)), Use::kVertices)},
                             {"componentType", kUnsignedByte},
                             {"normalized", true},
                             {"count", colors.size()},
                             {"type", "VEC4"}});
}

size_t GlbBuilder::add_floats(std::span<const float> values, int width, Use use) {
    constexpr int kFloat = 5126;
    constexpr std::array kTypes = {"SCALAR", "VEC2", "VEC3"};
    std::vector<float> minima(values.begin(), values.begin() + width), maxima = minima;
    for (size_t i = 0; i < values.size(); ++i) {
        minima[i % width] = std::min(minima[i % width], values[i]);
        maxima[i % width] = std::max(maxima[i % width], values[i]);
    }
    return add("accessors", {{"bufferView", add_view(std::as_bytes(values), use)},
                             {"componentType", kFloat},
                             {"count", values.size() / width},
                             {"type", kTypes[width - 1]},
                             {"min", minima},
                             {"max", maxima}});
}

void GlbBuilder::use_extension(const char* name) {
    const Json& used = root_["extensionsUsed"];
    if (std::find(used.begin(), used.end(), name) == used.end()) add("extensionsUsed", name);
}

std::string GlbBuilder::finish() {
    add("buffers", {{"byteLength", buffer_.size()}});
    std::string text = root_.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return "glTF" + little_endian_32(2) + little_endian_32(28 + text.size() + buffer_.size()) +
           little_endian_32(text.size()) + "JSON" + text + little_endian_32(buffer_.size()) + std::string("BIN\0", 4) +
           buffer_;
}

} // namespace stage
