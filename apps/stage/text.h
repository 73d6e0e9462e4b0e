// Text files as people save them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stage {

/// With no byte-order mark. UTF-16 is known by its mark, and anything else is left as it is. Throws BadInput.
std::string as_utf8(std::string bytes);

// Parsers recurse, so these throw BadInput for what would overflow the stack.
void require_shallow_json(std::string_view text);
/// The number of the first line whose dotted keys may nest too deeply, or 0.
int find_deep_toml_line(std::string_view text);

std::string lower_case(std::string text);

} // namespace stage
