#include "bind/stored_value.h"

#include <cstring>

namespace godot {
namespace {

constexpr uint32_t kMagic = 0x44475a4f, kVersion = 1; // "OZGD"

struct Header {
    uint32_t magic, version;
    uint32_t size; ///< of the value that follows, as StreamPeer.put_var() writes it
};

} // namespace

Variant stored_bytes_of(const Variant& dictionary) {
    const Variant stream = Variant::create("StreamPeerBuffer");
    for (const uint32_t word : {kMagic, kVersion}) stream.call("put_u32", word);
    stream.call("put_var", dictionary);
    return stream.get("data_array");
}

Variant dictionary_of_stored(const Variant& bytes, const std::string& kind) {
    const std::span data = bytes.span<uint8_t>();
    Header header{};
    if (data.size() >= sizeof header) std::memcpy(&header, data.data(), sizeof header);
    if (header.magic != kMagic) throw GodotError("the bytes were not saved by an Ooze node");
    if (header.version > kVersion) throw GodotError("the bytes were saved by a newer Ooze");
    if (header.size != data.size() - sizeof header) throw GodotError("the bytes have been cut short or added to");
    Variant dictionary = bytes.call("decode_var", sizeof header);
    if (dictionary.type() != GDEXTENSION_VARIANT_TYPE_DICTIONARY) throw GodotError("the bytes have been altered");
    if (const std::string saved = dictionary.at("kind").text(); saved != kind)
        throw GodotError("the bytes hold the state of " + saved + ", and not of " + kind);
    return dictionary;
}

} // namespace godot
