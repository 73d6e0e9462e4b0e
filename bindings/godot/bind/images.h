#pragma once

#include "bind/variant.h"

namespace godot {

/// Copies a Texture2D into an RGBA8 Image with no mipmaps.
inline Variant rgba_image_of(const Variant& texture) {
    constexpr int kRgba8 = 5;
    const Variant stored = texture.call("get_image");
    if (stored.is_null() || stored.call("is_empty").is_true()) throw GodotError("a texture has no image yet");
    Variant image = stored.call("duplicate");
    if (image.call("is_compressed").is_true() && image.call("decompress").integer() != 0)
        throw GodotError("a texture is compressed in a way that this Godot cannot undo; import it as Lossless");
    image.call("clear_mipmaps");
    image.call("convert", kRgba8);
    return image;
}

} // namespace godot
