// Decoding and depth checks for text files that users wrote.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stage {

/// Decodes text as its byte-order mark says. Bytes with no mark are left as they are. Throws BadInput.
std::string as_utf8(std::string bytes);

// Throws BadInput for JSON nested deeply enough to overflow a recursive parser's stack.
void require_shallow_json(std::string_view text);
/// The number of the first line whose dotted keys may nest too deeply, or 0.
int find_deep_toml_line(std::string_view text);

std::string lower_case(std::string text);

} // namespace stage
