#include "stage/text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "stage/errors.h"

namespace stage {
namespace {

/// The index of the quote that closes the JSON string opened at `quote`, or the text's size. Uses find() because one
/// string may hold a whole buffer.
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
        throw BadInput(std::string("the text starts as ") + encoding +
                       " but ends within a character; save it as UTF-8");
    bytes.clear();
    return decoded.toUTF8String(bytes);
}

void require_shallow_json(std::string_view text) {
    constexpr int kMaxDepth = 256;
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"')
            i = find_closing_quote(text, i);
        else if (text[i] == '[' || text[i] == '{')
            ++depth;
        else if (text[i] == ']' || text[i] == '}')
            depth = std::max(depth - 1, 0);
        if (depth > kMaxDepth) throw BadInput("the JSON nests more than " + std::to_string(kMaxDepth) + " deep");
    }
}

// toml++ limits the nesting of values, but not of dotted keys. A key is on one line, so counting each line's dots is
// enough. Decimal points and ellipses are not counted.
int find_deep_toml_line(std::string_view text) {
    constexpr int kMaxDots = 64;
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
        if (!is_point && (i == 0 || text[i - 1] != '.') && ++dots > kMaxDots) return line;
    }
    return 0;
}

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return char(std::tolower(letter)); });
    return text;
}

} // namespace stage
