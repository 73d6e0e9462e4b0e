#pragma once

#include <ooze/ooze.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace ooze::vulkan {

/// A failure of the runner. The C API passes it on to ooze_last_error().
struct Error : std::runtime_error {
    Error(OozeResult code, const std::string& message, std::string field = {})
        : std::runtime_error(message), result(code), setting(std::move(field)) {}

    OozeResult result;
    std::string setting; ///< the field of a definition that is at fault, if one is
};

} // namespace ooze::vulkan
