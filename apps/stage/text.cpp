#include "stage/text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "stage/errors.h"

namespace stage {

std::string as_utf8(std::string bytes) {
    if (bytes.starts_with("\xef\xbb\xbf")) return bytes.substr(3);
    if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
    std::string text(bytes.size() / 2 * 3, '\0');
    char *from = bytes.data(), *to = text.data();
    size_t unread = bytes.size(), room = text.size();
    const iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1) throw BadInput("it is UTF-16; save it as UTF-8");
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread > 0) throw BadInput("it starts as UTF-16 but does not go on so; save it as UTF-8");
    text.resize(text.size() - room);
    return text;
}

void require_shallow_json(std::string_view text) {
    constexpr int kDeepest = 256;
    bool is_quoted = false;
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') is_quoted = !is_quoted;
        if (text[i] == '\\')
            ++i;
        else if (!is_quoted && (text[i] == '[' || text[i] == '{'))
            ++depth;
        else if (!is_quoted && (text[i] == ']' || text[i] == '}'))
            depth = std::max(depth - 1, 0);
        if (depth > kDeepest) throw BadInput("it nests more than " + std::to_string(kDeepest) + " deep");
    }
}

// toml++ limits how deeply values nest, but not keys. A key is on one line, so it is enough to count a line's dots, but
// for a number's one and for those of an ellipsis.
int find_deep_toml_line(std::string_view text) {
    constexpr int kMostDots = 64;
    const auto is_digit = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
    int line = 1, dots = 0;
    bool is_fraction = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n') ++line, dots = 0;
        if (text[i] != '.') {
            is_fraction = is_fraction && is_digit(i);
            continue;
        }
        const bool is_point = !is_fraction && is_digit(i - 1) && is_digit(i + 1);
        is_fraction = true;
        if (!is_point && (i == 0 || text[i - 1] != '.') && ++dots > kMostDots) return line;
    }
    return 0;
}

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return char(std::tolower(letter)); });
    return text;
}

} // namespace stage
