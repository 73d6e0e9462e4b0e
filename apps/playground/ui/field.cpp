#include "playground/ui/field.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "playground/effective_default.h"
#include "playground/ui/key_editors.h"
#include "playground/ui/widgets.h"

namespace playground {
namespace {

using namespace stage;
using Written = std::optional<std::string>;

constexpr double kWidestSlider = 360,
                 kSliderFactor = 30; // a slider spans this factor either side of the default

std::string describe(const Key& key, const EffectiveDefault& default_value) {
    std::string message = key.help + std::string(".");
    if (key.type != KeyType::kNumber && key.type != KeyType::kWhole) return message;
    message += fmt::format("\n\nFrom {:g} to {:g} {}", key.range.min, key.range.max, key.unit);
    if (default_value.is_in_force) message += fmt::format("\nBy default {:.4g}", fmt::join(default_value.values, ", "));
    return message + "\nCtrl+click to type a value.";
}

bool edit_number(const Key& key, double default_value, double& value) {
    const bool is_integer = key.type == KeyType::kWhole;
    const std::string format = fmt::format("{} {}", is_integer || std::abs(value) >= 1000 ? "%.0f" : "%.3g", key.unit);
    Range range = key.range;
    ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat;
    if (range.max - range.min > kWidestSlider) {
        if (range.min < 0 || default_value <= 0 || is_integer) {
            const auto speed = float(is_integer ? 0.2 : 0.005 * std::max(std::abs(value), 0.2));
            return ImGui::DragScalar("##", ImGuiDataType_Double, &value, speed, &range.min, &range.max, format.c_str(),
                                     flags);
        }
        range = {std::max(range.min, default_value / kSliderFactor),
                 std::min(range.max, default_value * kSliderFactor)};
        flags |= ImGuiSliderFlags_Logarithmic;
    }
    return ImGui::SliderScalar("##", ImGuiDataType_Double, &value, &range.min, &range.max, format.c_str(), flags);
}

Written edit_numbers(const Key& key, const EffectiveDefault& default_value, std::vector<double> values) {
    constexpr size_t kPerRow = 3;
    values.resize(key.count, values.front());
    if (key.count == 1) {
        if (!edit_number(key, default_value.values[0], values[0])) return {};
        return write_numbers(std::vector{key.type == KeyType::kWhole ? std::round(values[0]) : values[0]});
    }
    bool has_changed = false;
    const float width = ImGui::CalcItemWidth();
    ImGui::BeginGroup();
    for (size_t first = 0; first < key.count; first += kPerRow) {
        const double largest = std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }));
        const double speed = key.type == KeyType::kWhole ? 0.1
                             : std::string_view(key.unit) == "degrees"
                                 ? 0.5
                                 : 0.005 * std::max(largest, key.range.min < 0 ? 1 : 0.01);
        ImGui::PushID(int(first));
        ImGui::SetNextItemWidth(width);
        has_changed |= ImGui::DragScalarN("##", ImGuiDataType_Double, &values[first],
                                          int(std::min(key.count - first, kPerRow)), float(speed), &key.range.min,
                                          &key.range.max, key.type == KeyType::kWhole ? "%.0f" : "%.3g",
                                          key.type == KeyType::kWhole ? 0 : ImGuiSliderFlags_NoRoundToFormat);
        ImGui::PopID();
    }
    ImGui::EndGroup();
    for (double& value : values) value = key.type == KeyType::kWhole ? std::round(value) : value;
    return has_changed ? Written(write_numbers(values, key.count > kPerRow ? kPerRow : 0)) : std::nullopt;
}

Written edit_choice(const Key& key, const std::string& chosen) {
    Written written;
    if (!ImGui::BeginCombo("##", chosen.c_str())) return {};
    for (const char* choice : key.choices) {
        if (ImGui::Selectable(choice, chosen == choice)) written = write_text(choice);
    }
    ImGui::EndCombo();
    return written;
}

/// Returns the text once the user has finished editing.
Written edit_text(std::string shown, const char* hint, std::string& typed) {
    if (ImGui::InputTextWithHint("##text", hint, &shown)) typed = shown;
    return ImGui::IsItemDeactivatedAfterEdit() ? Written(typed) : std::nullopt;
}

/// Returns the new value as TOML. An empty string removes the key.
Written draw_control(const Key& key, const std::optional<KeyValue>& given, const EffectiveDefault& default_value,
                     std::string& typed) {
    std::vector<double> numbers = given ? given->numbers : default_value.values;
    switch (key.type) {
        case KeyType::kFlag: {
            bool is_on = numbers.at(0) != 0;
            return ImGui::Checkbox("##", &is_on) ? Written(is_on ? "true" : "false") : std::nullopt;
        }
        case KeyType::kWhole:
        case KeyType::kNumber: return edit_numbers(key, default_value, numbers);
        case KeyType::kChoice: return edit_choice(key, given ? given->text : key.choices[0]);
        case KeyType::kColor: {
            vec4 color = given && numbers.empty()
                             ? parse_color(given->text).value_or(vec4(1))
                             : vec4(make_vec3(numbers.data()), numbers.size() > 3 ? numbers[3] : 1);
            return edit_color(color, key.count == 4)
                       ? Written(write_numbers(std::vector<double>(&color.r, &color.r + key.count)))
                       : std::nullopt;
        }
        case KeyType::kCurve:
            return edit_curve(numbers, key.name == "stretch_curve" ? 0.5 : 0) ? Written(write_numbers(numbers, 2))
                                                                              : std::nullopt;
        case KeyType::kGradient: return edit_gradient(numbers) ? Written(write_numbers(numbers, 5)) : std::nullopt;
        case KeyType::kBits: return edit_text(fmt::format("{:#x}", uint32_t(numbers.at(0))), "", typed);
        case KeyType::kOther: return edit_text(given ? given->written : "", "none", typed);
        default: break;
    }
    const float width = ImGui::CalcItemWidth();
    ImGui::BeginGroup();
    const bool is_shape = key.type == KeyType::kShape,
               is_file = given && (!is_shape || given->text.find('.') != std::string::npos);
    const Written choice = is_shape ? edit_choice(key, is_file ? "a mesh"
                                                       : given ? given->text
                                                               : key.choices[0])
                                    : std::nullopt;
    ImGui::SetNextItemWidth(width);
    const Written message = edit_text(is_file ? given->text : "", is_shape ? "or a mesh file" : "none", typed);
    ImGui::EndGroup();
    return message && !message->empty() ? write_text(*message) : message ? message : choice;
}

} // namespace

std::optional<KeyEdit> draw_field(const EditSession& session, const TableRef& place, const Key& key,
                                  std::string& typed) {
    const std::optional<KeyValue> given = session.document().get(place, key.name);
    const EffectiveDefault default_value = effective_default(session, place, key);
    const bool is_wide = key.type == KeyType::kCurve || key.type == KeyType::kGradient;
    const float button = ImGui::GetFrameHeight(), right = ImGui::GetContentRegionMax().x - button;
    Written written;
    const auto draw_reset = [&] {
        if (!given || key.name == "name") return;
        ImGui::SameLine(right);
        if (ImGui::Button("×", {button, button})) written = "";
        tooltip("Remove this key from the scene");
    };

    ImGui::PushID(key.name.c_str());
    ImGui::AlignTextToFramePadding();
    const std::string label = key.count > 1 && *key.unit != 0 && key.unit != std::string_view("degrees")
                                  ? fmt::format("{}, {}", key.name, key.unit)
                              : key.count > 1 && *key.unit != 0 ? key.name + ", °"
                                                                : key.name;
    given ? text(label, kAccent) : dim_text(label);
    tooltip(describe(key, default_value));
    if (is_wide) {
        draw_reset();
    } else {
        ImGui::SameLine(em(9.5f));
        ImGui::SetNextItemWidth(right - ImGui::GetCursorPosX() - ImGui::GetStyle().ItemInnerSpacing.x);
    }
    const bool is_off =
        !given && !default_value.is_in_force && !default_value.values.empty() && key.type != KeyType::kFlag;
    if (is_off && key.type != KeyType::kShape) {
        if (ImGui::Button("not set", {ImGui::CalcItemWidth(), 0}))
            written = key.choices.empty() ? write_numbers(default_value.values) : write_text(key.choices[0]);
    } else if (Written edited = draw_control(key, given, default_value, typed)) {
        written = std::move(edited);
    }
    if (!is_wide) {
        tooltip(describe(key, default_value));
        draw_reset();
    }
    ImGui::PopID();
    if (!written) return {};
    return KeyEdit{place, &key, written->empty() ? std::nullopt : written};
}

} // namespace playground
