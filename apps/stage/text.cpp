#include "stage/text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "stage/errors.h"

namespace stage {
namespace {

/// Of the JSON string that opens at `quote`, or the text's size. A string may be a whole buffer, so this searches.
size_t find_closing_quote(std::string_view text, size_t quote) {
    for (;;) {
        quote = text.find('"', quote + 1);
        if (quote == std::string_view::npos) return text.size();
        const size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
        if (backslashes % 2 == 0) return quote;
    }
}

} // namespace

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
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"')
            i = find_closing_quote(text, i);
        else if (text[i] == '[' || text[i] == '{')
            ++depth;
        else if (text[i] == ']' || text[i] == '}')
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
        if (text[i] == '\n') {
            ++line;
            dots = 0;
        }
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
