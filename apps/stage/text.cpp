#include "stage/text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "stage/errors.h"

namespace stage {

std::string as_utf8(std::string bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const auto size = int32_t(bytes.size());
    int32_t mark = 0;
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
    if (encoding == nullptr) return bytes;
    const icu::UnicodeString decoded(bytes.data() + mark, size - mark, encoding);
    // ICU gives U+FFFD for a character that is cut short.
    if (decoded.endsWith(u"\ufffd", 1))
        throw BadInput(std::string("it starts as ") + encoding + " but ends within a character; save it as UTF-8");
    bytes.clear();
    return decoded.toUTF8String(bytes);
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
