#pragma once

#include "bind/value.h"

namespace godot {

/// A Texture2D as an Image of its own, with four bytes a pixel and no mipmaps.
inline Value rgba_image_of(const Value& texture) {
    constexpr int kRgba8 = 5;
    const Value stored = texture.call("get_image");
    if (stored.is_null() || stored.call("is_empty").is_true()) throw Failure("a texture has no image yet");
    Value image = stored.call("duplicate");
    if (image.call("is_compressed").is_true() && image.call("decompress").integer() != 0)
        throw Failure("a texture is compressed in a way that this Godot cannot undo; import it as Lossless");
    image.call("clear_mipmaps");
    image.call("convert", kRgba8);
    return image;
}

} // namespace godot
