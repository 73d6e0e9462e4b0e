#include "stage/import/gltf_document.h"

#include <meshoptimizer.h>
#include <unicode/unistr.h>

#include <charconv>
#include <cstring>

#include "stage/files.h"
#include "stage/import/refusals.h"
#include "stage/text.h"

namespace stage {
namespace {

size_t glb_word(std::string_view bytes, size_t place) {
    uint32_t word = 0;
    if (place + sizeof word > bytes.size()) refuse_broken("it ends within a header");
    std::memcpy(&word, &bytes[place], sizeof word);
    return word;
}

GltfJson parse_gltf_json(std::string_view text) {
    require_shallow_json(text);
    GltfJson json = GltfJson::parse(text, nullptr, false);
    if (!json.is_discarded()) return json;
    // Some exporters write names in the machine's code page. ICU replaces the bytes that are not UTF-8.
    std::string repaired;
    return GltfJson::parse(icu::UnicodeString::fromUTF8(text).toUTF8String(repaired));
}

std::string decode_base64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> values;
    for (size_t i = 0; i < values.size(); ++i) values[i] = uint8_t(kDigits.find(char(i)));
    while (text.ends_with('=')) text.remove_suffix(1);
    std::string bytes((text.size() + 3) / 4 * 3, '\0');
    char* next = bytes.data();
    uint32_t all_values = 0;
    for (size_t group = 0; group < text.size(); group += 4) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 4; ++i) {
            const uint32_t value = group + i < text.size() ? values[uint8_t(text[group + i])] : 0;
            all_values |= value;
            bits = bits << 6 | value;
        }
        for (const int shift : {16, 8, 0}) *next++ = char(bits >> shift);
    }
    if (all_values >= kDigits.size()) refuse_broken("a data URI is not base64");
    bytes.resize(text.size() * 3 / 4);
    return bytes;
}

std::string decode_percents(std::string_view uri) {
    std::string text;
    for (size_t i = 0; i < uri.size(); ++i) {
        const char* digits = uri.data() + i + 1;
        uint8_t byte = 0;
        const bool is_escape =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        text += is_escape ? char(byte) : uri[i];
        if (is_escape) i += 2;
    }
    return text;
}

/// Whether meshoptimizer 0.18 can decode the view. KHR_meshopt_compression adds a newer vertex codec and a colour
/// filter.
bool is_meshopt_version_0(const GltfJson& compression, std::string_view bytes) {
    return !(compression.at("mode") == "ATTRIBUTES" && bytes.starts_with('\xa1')) &&
           member_of(compression, "filter") != "COLOR";
}

std::string decode_meshopt(const GltfJson& compression, std::string_view bytes, size_t view_index) {
    constexpr size_t kMaxRatio = 1024; // the codecs reach 64
    const size_t count = whole_member(compression, "count");
    const size_t stride = whole_member(compression, "byteStride");
    const std::string mode = compression.at("mode");
    const std::string filter = compression.value("filter", "NONE");
    // meshoptimizer asserts these conditions, so they are checked first.
    const bool mode_fits = mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0
                                                : (stride == 2 || stride == 4) && filter == "NONE" &&
                                                      (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    const bool filter_fits = filter == "NONE" || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                             (filter == "OCTAHEDRAL" && stride <= 8);
    if (!mode_fits || !filter_fits || count * stride > kMaxRatio * bytes.size()) {
        refuse_broken("bufferViews[{}] cannot hold {} items of {} bytes in meshopt's mode {} with filter {}",
                      view_index, count, stride, mode, filter);
    }
    std::string decoded(count * stride, '\0');
    int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(decoded.data(), count, stride, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()) != 0)
        refuse_broken("the meshopt data of bufferViews[{}] is damaged", view_index);
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(decoded.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(decoded.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(decoded.data(), count, stride);
    return decoded;
}

} // namespace

const GltfJson& member_of(const GltfJson& object, const char* key) {
    static const GltfJson kAbsent;
    if (!object.is_object() && !object.is_null())
        refuse_broken(R"(what should be an object with "{}" is of type {})", key, object.type_name());
    const auto found = object.find(key);
    return found != object.end() ? *found : kAbsent;
}

const GltfJson& extension_in(const GltfJson& object, const char* name) {
    return member_of(member_of(object, "extensions"), name);
}

size_t whole_number(const GltfJson& value, const char* name) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number >= 0 && number <= UINT32_MAX && number == std::floor(number)) return size_t(number);
    if (value.is_null()) refuse_broken(R"("{}" is missing)", name);
    refuse_broken(R"("{}" is {:.40}, but must be a whole number from 0)", name, value.dump(-1, ' ', true));
}

size_t whole_member(const GltfJson& object, const char* key, std::optional<size_t> fallback) {
    const GltfJson& value = member_of(object, key);
    return value.is_null() && fallback ? *fallback : whole_number(value, key);
}

GltfDocument::GltfDocument(const std::filesystem::path& path)
    : folder_(path.parent_path()), file_(read_bytes(path, kMaxMeshMegabytes)) {
    const bool is_binary = file_.starts_with("glTF");
    if (!is_binary) file_ = as_utf8(std::move(file_));
    root_ = parse_gltf_json(is_binary ? split_glb() : file_);
    const GltfJson& version = member_of(member_of(root_, "asset"), "version");
    const std::string text = version.is_string() ? version.get<std::string>() : version.dump();
    is_version_1_ = text.starts_with('1') || member_of(root_, "meshes").is_object();
    if (is_version_1_) return;
    if (version.is_null()) refuse_broken("it has no asset.version, as every glTF file must");
    if (!text.starts_with('2')) throw BadInput(fmt::format("it is glTF {:.20}, but must be 1.0 or 2.0", text));
}

std::string_view GltfDocument::split_glb() {
    constexpr size_t kFileHeader = 12, kChunkHeader = 8, kBinaryChunk = 0x004e4942;
    const std::string_view bytes = file_;
    const auto chunk_at = [&](size_t place) {
        const size_t end = place + kChunkHeader + glb_word(bytes, place);
        if (end > bytes.size()) refuse_broken("it ends after {} of {} bytes", bytes.size(), end);
        return bytes.substr(place + kChunkHeader, glb_word(bytes, place));
    };
    const std::string_view json = chunk_at(kFileHeader);
    const size_t next = (kFileHeader + kChunkHeader + json.size() + 3) / 4 * 4;
    if (next + kChunkHeader <= bytes.size() && glb_word(bytes, next + 4) == kBinaryChunk)
        binary_chunk_ = chunk_at(next);
    return json;
}

const GltfJson& GltfDocument::item(const char* list, size_t index) const {
    const GltfJson& items = member_of(root_, list);
    if (!items.is_array() || index >= items.size() || !items[index].is_object())
        refuse_broken("it refers to {}[{}], which it lacks", list, index);
    return items[index];
}

std::optional<std::string> GltfDocument::data_in(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (!uri.starts_with("data:") || comma == std::string_view::npos) return std::nullopt;
    const std::string_view data = uri.substr(comma + 1);
    return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : decode_percents(data);
}

std::string GltfDocument::file_name(const std::string& uri) const {
    // Some exporters do not escape a name that holds a percent sign.
    std::error_code unknown;
    const std::string decoded = decode_percents(uri);
    return !exists(locate(folder_, decoded), unknown) && exists(locate(folder_, uri), unknown) ? uri : decoded;
}

std::string_view GltfDocument::buffer(size_t index) {
    if (buffers_.contains(index)) return buffers_[index];
    const GltfJson& given = member_of(item("buffers", index), "uri");
    if (given.is_null() && index == 0 && binary_chunk_) return *binary_chunk_;
    if (given.is_null()) refuse_broken("buffers[{}] has no data", index);
    const auto& uri = given.get_ref<const std::string&>();
    if (std::optional<std::string> data = data_in(uri)) return buffers_[index] = std::move(*data);
    const std::string name = file_name(uri);
    try {
        return buffers_[index] = read_bytes(locate(folder_, name));
    } catch (const BadInput& error) {
        throw BadInput(fmt::format(R"(its buffer "{}" cannot be read: {})", name, error.what()));
    }
}

std::string_view GltfDocument::slice(const GltfJson& range, size_t view_index) {
    const size_t index = whole_member(range, "buffer");
    const size_t offset = whole_member(range, "byteOffset", 0);
    const size_t size = whole_member(range, "byteLength");
    const std::string_view bytes = buffer(index);
    if (offset + size > bytes.size()) {
        refuse_broken("bufferViews[{}] needs {} bytes of buffers[{}], which has {}", view_index, offset + size, index,
                      bytes.size());
    }
    return bytes.substr(offset, size);
}

std::string_view GltfDocument::view(size_t index) {
    if (decompressed_views_.contains(index)) return decompressed_views_[index];
    const GltfJson& json = item("bufferViews", index);
    for (const char* name : {"KHR_meshopt_compression", "EXT_meshopt_compression"}) {
        const GltfJson& compression = extension_in(json, name);
        if (compression.is_null()) continue;
        const std::string_view bytes = slice(compression, index);
        if (is_meshopt_version_0(compression, bytes))
            return decompressed_views_[index] = decode_meshopt(compression, bytes, index);
        const size_t fallback = whole_member(json, "buffer");
        if (item("buffers", fallback).contains("uri") || (fallback == 0 && binary_chunk_)) break;
        throw BadInput(fmt::format(
            "it needs version 1 or the colour filter of {}, which are not read; compress it as gltfpack -cc does",
            name));
    }
    return slice(json, index);
}

} // namespace stage
