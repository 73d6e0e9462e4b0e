#include "bind/settings.h"

#include <fmt/format.h>

#include <cstring>

#include "bind/property_table.h"

namespace godot {
namespace {

/// Stands for OOZE_FROM_PRESET, which no inspector could show. No setting that has a preset may be negative.
constexpr double kAutomatic = -1;

const OozeSetting& setting_named(OozeDefKind definition, std::string_view name) {
    for (size_t i = 0; const OozeSetting* setting = ooze_setting(definition, i); ++i) {
        if (setting->name == name) return *setting;
    }
    throw GodotError(fmt::format("the library has no setting {}", name));
}

bool has_preset(const OozeSetting& setting) { return setting.defaults[0] == double(OOZE_FROM_PRESET); }

std::string range_of(const OozeSetting& setting) {
    const bool is_integer = setting.type == OOZE_SETTING_INT, is_fine = setting.min > 0 && setting.min < 1e-4;
    const double slider_min = has_preset(setting)                     ? kAutomatic
                              : setting.min > 0 && setting.min < 0.01 ? 0
                                                                      : setting.min;
    const bool has_slider = setting.max - setting.min <= (is_integer ? 1000 : 180);
    return fmt::format("{},{},{}{}{}{}", slider_min, setting.max,
                       is_integer ? "1"
                       : is_fine  ? "0.0001"
                                  : "0.001",
                       has_slider ? "" : ",hide_slider", *setting.unit != 0 ? ",suffix:" : "",
                       Variant(setting.unit).call("replace", "^2", "²").call("replace", "^3", "³").text());
}

std::span<const char* const> choices_of(const OozeSetting& setting) {
    return {setting.choices, setting.choices != nullptr ? size_t(setting.max) + 1 : 0};
}

vec4 numbers_of(const Variant& value) {
    switch (value.type()) {
        case kTypeOf<Color>: return value.as<Color>().linear();
        case kTypeOf<vec2>: return {value.as<vec2>(), 0, 0};
        case kTypeOf<vec3>:
        case kTypeOf<ivec3>: return {value.as<vec3>(), 0};
        default: return vec4(value.number());
    }
}

} // namespace

PropertyInfo property_of(OozeDefKind definition, std::string_view name) {
    const OozeSetting& setting = setting_named(definition, name);
    PropertyInfo made = {
        .name = std::string(name),
        .help = setting.help + std::string(has_preset(setting) ? ". At -1, Ooze chooses the value." : "."),
        .hint = PropertyHint::kRange,
        .hint_text = range_of(setting),
        .setting = &setting,
        .definition = definition};
    const glm::dvec4 initial = has_preset(setting) ? glm::dvec4(kAutomatic) : glm::make_vec4(setting.defaults);
    const auto set_type = [&](ScriptType type, const Variant& value) {
        made.type = type;
        made.initial = value;
    };
    const auto hint = [&](PropertyHint kind) {
        made.hint = kind;
        made.hint_text.clear();
    };
    if (setting.type == OOZE_SETTING_BOOL) {
        set_type(kBool, initial.x != 0);
        hint(PropertyHint::kNone);
    } else if (setting.type == OOZE_SETTING_BITS) {
        set_type(kInt, 1);
        hint(PropertyHint::kPhysicsLayers);
    } else if (setting.type == OOZE_SETTING_CHOICE) {
        set_type(kInt, int(initial.x));
        hint(PropertyHint::kEnum);
        for (const char* choice : choices_of(setting))
            made.hint_text += (made.hint_text.empty() ? "" : ",") + Variant(choice).call("capitalize").text();
    } else if (setting.count == 4) {
        set_type(kColor, Color::of_linear(initial));
        hint(PropertyHint::kNone);
    } else if (setting.type == OOZE_SETTING_INT) {
        setting.count == 3 ? set_type(kVector3i, ivec3(initial)) : set_type(kInt, int(initial.x));
    } else {
        setting.count == 3   ? set_type(kVector3, vec3(initial))
        : setting.count == 2 ? set_type(kVector2, vec2(initial))
                             : set_type(kFloat, initial.x);
    }
    return made;
}

void add_settings(ClassInfo& type, OozeDefKind definition, std::string_view group) {
    for (const PropertyRow& row : kPropertyRows) {
        if (row.definition != definition || row.group != group) continue;
        PropertyInfo property = property_of(definition, row.setting);
        property.name = row.property;
        for (int value = 0; const char* choice : choices_of(*property.setting)) {
            type.constants.push_back({Variant(property.name).call("to_pascal_case").text(),
                                      Variant(property.name + "_" + choice).call("to_upper").text(), value++});
        }
        type.add(std::move(property));
    }
}

void add_group(ClassInfo& type, OozeDefKind definition, std::string_view group) {
    type.group = group;
    add_settings(type, definition, group);
}

void write_setting(const PropertyInfo& property, const Variant& value, OozeDefKind definition, void* def) {
    const OozeSetting& setting = setting_named(definition, property.setting->name);
    std::byte* const field = static_cast<std::byte*>(def) + setting.offset;
    const auto write_element = [&](size_t index, auto number) {
        std::memcpy(field + index * sizeof number, &number, sizeof number);
    };
    if (setting.count == 1 && setting.type != OOZE_SETTING_FLOAT)
        return write_element(0, uint32_t(value.as<int64_t>()));
    const vec4 numbers = numbers_of(value);
    for (int i = 0; i < int(setting.count); ++i) {
        if (setting.type == OOZE_SETTING_INT)
            write_element(i, int32_t(numbers[i]));
        else
            write_element(i, has_preset(setting) && numbers[i] < 0 ? OOZE_FROM_PRESET : numbers[i]);
    }
}

void write_settings(const ExtensionInstance& from, OozeDefKind declared_as, OozeDefKind definition, void* def) {
    for (size_t i = 0; const PropertyInfo& property : from.type().properties) {
        const Variant& value = from.value(i++);
        if (property.setting != nullptr && property.definition == declared_as)
            write_setting(property, value, definition, def);
    }
}

} // namespace godot
