#include "stage/export/glb_builder.h"

#include <algorithm>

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
    return add("bufferViews", view);
}

size_t GlbBuilder::add_indices(std::span<const uint32_t> indices) {
    constexpr int kUnsignedInt = 5125;
    return add("accessors", {{"bufferView", add_view(std::as_bytes(indices), Use::kIndices)},
                             {"componentType", kUnsignedInt},
                             {"count", indices.size()},
                             {"type", "SCALAR"}});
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

std::string GlbBuilder::finish() {
    add("buffers", {{"byteLength", buffer_.size()}});
    std::string text = root_.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return "glTF" + little_endian_32(2) + little_endian_32(28 + text.size() + buffer_.size()) +
           little_endian_32(text.size()) + "JSON" + text + little_endian_32(buffer_.size()) + std::string("BIN\0", 4) +
           buffer_;
}

} // namespace stage
