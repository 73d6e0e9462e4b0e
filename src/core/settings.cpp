#include "core/settings.h"

#include <fmt/format.h>

#include <cstddef>

#include "core/error.h"

namespace ooze {
namespace {

double value_of(const OozeSetting& setting, const void* def, uint32_t index) {
    const void* field = static_cast<const std::byte*>(def) + setting.offset;
    switch (setting.type) {
        case OOZE_SETTING_FLOAT: return static_cast<const float*>(field)[index];
        case OOZE_SETTING_DOUBLE: return static_cast<const double*>(field)[index];
        case OOZE_SETTING_BITS: return static_cast<const uint32_t*>(field)[index];
        default: return static_cast<const int32_t*>(field)[index];
    }
}

bool is_allowed(const OozeSetting& setting, double value) {
    if (setting.type == OOZE_SETTING_BOOL || value == setting.defaults[0]) return true;
    // A limit such as 1e-6 must admit the float nearest to it.
    if (setting.type == OOZE_SETTING_FLOAT) return value >= float(setting.min) && value <= float(setting.max);
    return value >= setting.min && value <= setting.max;
}

} // namespace

void write_defaults(SettingsTable table, void* def) {
    for (const OozeSetting& setting : table) {
        void* field = static_cast<std::byte*>(def) + setting.offset;
        for (uint32_t i = 0; i < setting.count; ++i) {
            switch (setting.type) {
                case OOZE_SETTING_FLOAT: static_cast<float*>(field)[i] = float(setting.defaults[i]); break;
                case OOZE_SETTING_DOUBLE: static_cast<double*>(field)[i] = setting.defaults[i]; break;
                case OOZE_SETTING_BITS: static_cast<uint32_t*>(field)[i] = uint32_t(setting.defaults[i]); break;
                default: static_cast<int32_t*>(field)[i] = int32_t(setting.defaults[i]);
            }
        }
    }
}

void check_settings(SettingsTable table, const void* def) {
    for (const OozeSetting& setting : table) {
        for (uint32_t i = 0; i < setting.count; ++i) {
            const double value = value_of(setting, def, i);
            if (is_allowed(setting, value)) continue;
            const std::string unit = *setting.unit != '\0' ? fmt::format(" {}", setting.unit) : "";
            throw Error(OOZE_BAD_ARGUMENT,
                        fmt::format("{} {} {:g} but must be a number from {:g} to {:g}{}", setting.name,
                                    setting.count > 1 ? "holds" : "is", value, setting.min, setting.max, unit),
                        setting.name);
        }
    }
}

} // namespace ooze
