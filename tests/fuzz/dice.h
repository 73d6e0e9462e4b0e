#pragma once

#include <cstdint>
#include <string_view>

namespace fuzz {

/// Reads choices from a fuzzer's bytes, and zeros once they run out.
class Dice {
public:
    explicit Dice(std::string_view bytes) : bytes_(bytes) {}

    bool has_more() const { return !bytes_.empty(); }

    uint32_t below(uint32_t limit) {
        uint64_t roll = 0;
        for (uint64_t range = 1; range < limit; range <<= 8) {
            roll = roll << 8 | (has_more() ? uint8_t(bytes_[0]) : 0);
            bytes_.remove_prefix(has_more() ? 1 : 0);
        }
        return limit == 0 ? 0 : uint32_t(roll % limit);
    }

private:
    std::string_view bytes_;
};

} // namespace fuzz
