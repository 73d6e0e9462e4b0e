// Values as bytes that a game may keep. They hold no objects, so loading them runs no code.
#pragma once

#include "bind/variant.h"

namespace godot {

Variant stored_bytes_of(const Variant& dictionary);
/// Throws unless the bytes are whole, and the dictionary has this value under "kind".
Variant dictionary_of_stored(const Variant& bytes, const std::string& kind);

} // namespace godot
