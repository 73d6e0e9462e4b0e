#pragma once

#include <ooze/ooze.h>

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace ooze {

/// An exception that the C API turns into a result code and a message.
class Error : public std::runtime_error {
public:
    Error(OozeResult result, const std::string& message, std::string setting = {})
        : std::runtime_error(message), result_(result), setting_(std::move(setting)) {}

    OozeResult result() const { return result_; }
    /// The name of the setting at fault, if one is.
    const std::string& setting() const { return setting_; }

private:
    OozeResult result_;
    std::string setting_;
};

/// Runs `work` behind a C boundary. Any exception is passed to `report` as an Error, and its code is returned.
template <class Work, class Report>
OozeResult result_of(const Work& work, const Report& report) {
    const auto fail = [&](const Error& error) {
        report(error);
        return error.result();
    };
    try {
        work();
        return OOZE_OK;
    } catch (const Error& error) {
        return fail(error);
    } catch (const std::bad_alloc&) {
        return fail(Error(OOZE_OUT_OF_MEMORY, "out of memory"));
    } catch (const std::exception& error) {
        return fail(Error(OOZE_INTERNAL_ERROR, error.what()));
    }
}

} // namespace ooze
