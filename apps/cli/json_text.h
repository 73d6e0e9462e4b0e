#pragma once

#include <fmt/compile.h>

#include <cmath>
#include <span>

#include "stage/vectors.h"

namespace cli {

/// Appends JSON to one buffer. A tree of values, as a JSON library builds, takes ten times as long to write.
class JsonText {
public:
    /// Text that is JSON already.
    struct Raw {
        std::string_view text;
    };

    void clear() { text_.clear(); }
    std::string_view view() const { return {text_.data(), text_.size()}; }

    /// Starts a member of an object. `name` must need no escapes.
    JsonText& key(std::string_view name) {
        *this << Raw{"\""};
        append(name);
        append("\":");
        return *this;
    }
    JsonText& key(Raw quoted) {
        *this << quoted;
        append(":");
        return *this;
    }
    /// `bracket` is "{" or "[".
    void open(std::string_view bracket) { *this << Raw{bracket}; }
    void close(std::string_view bracket) { append(bracket); }

    void operator<<(Raw raw) {
        if (text_.size() > 0 && std::string_view("{[:").find(text_[text_.size() - 1]) == std::string_view::npos)
            text_.push_back(',');
        append(raw.text);
    }
    template <class Number>
    requires std::is_arithmetic_v<Number>
    void operator<<(Number number) {
        std::array<char, 32> digits;
        const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
        *this << (std::isfinite(double(number)) ? Raw{{digits.data(), end}} : Raw{"null"});
    }
    template <class Number, size_t Count>
    void operator<<(const Number (&numbers)[Count]) {
        open("[");
        for (const Number number : numbers) *this << number;
        close("]");
    }
    void operator<<(const stage::dvec3& v) {
        const double numbers[] = {v.x, v.y, v.z};
        *this << numbers;
    }

private:
    void append(std::string_view text) { text_.append(text.data(), text.data() + text.size()); }

    fmt::memory_buffer text_;
};

} // namespace cli
