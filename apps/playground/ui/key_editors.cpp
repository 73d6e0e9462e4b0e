#include "playground/ui/key_editors.h"

#include <ooze/ooze.h>

#include <algorithm>
#include <array>
#include <glm/gtc/color_space.hpp>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using stage::vec2, stage::vec3, stage::vec4;

constexpr double kMinKeyGap = 0.01; // smallest gap in time between keys

/// Keyframes that are dragged in an area, added by a click, and removed by a right click.
class KeyframeList {
public:
    KeyframeList(std::vector<double>& numbers, int width)
        : numbers_(numbers),
          width_(width),
          id_(ImGui::GetID("chosen")),
          chosen_(std::clamp(ImGui::GetStateStorage()->GetInt(id_), 0, count() - 1)) {}
    ~KeyframeList() { ImGui::GetStateStorage()->SetInt(id_, chosen_); }

    int count() const { return int(numbers_.size()) / width_; }
    int chosen() const { return chosen_; }
    double* operator[](int key) const { return &numbers_[size_t(key) * width_]; }

    /// The key under the mouse, or -1. `position_of` gives a key's screen position.
    int under_mouse(const auto& position_of) const {
        int found = -1;
        float nearest = em(0.7f);
        for (int key = 0; key < count(); ++key) {
            if (const float gap = distance(from_gui(position_of(key)), from_gui(ImGui::GetMousePos())); gap < nearest) {
                nearest = gap;
                found = key;
            }
        }
        return found;
    }
    void choose(int key) { chosen_ = key; }
    /// Inserts and selects a key. If another key is too close, selects that key instead.
    void add(std::initializer_list<double> key) {
        int next = 0;
        while (next < count() && *(*this)[next] < *key.begin()) ++next;
        const auto is_near = [&](int other) {
            return other >= 0 && other < count() && std::abs(*(*this)[other] - *key.begin()) < kMinKeyGap;
        };
        if (!is_near(next - 1) && !is_near(next)) numbers_.insert(numbers_.begin() + ptrdiff_t(next) * width_, key);
        chosen_ = next < count() && is_near(next) ? next : next - 1;
    }
    void remove(int key) {
        numbers_.erase(numbers_.begin() + ptrdiff_t(key) * width_, numbers_.begin() + ptrdiff_t(key + 1) * width_);
        chosen_ = 0;
    }
    /// Moves the selected key, which stays between its neighbours.
    void move_to(double time) const {
        const double earliest = chosen_ > 0 ? *(*this)[chosen_ - 1] + kMinKeyGap : 0,
                     latest = chosen_ + 1 < count() ? *(*this)[chosen_ + 1] - kMinKeyGap : 1;
        if (earliest <= latest) *(*this)[chosen_] = std::clamp(time, earliest, latest);
    }

private:
    std::vector<double>& numbers_;
    int width_;
    ImGuiID id_;
    int chosen_;
};

bool is_dragged() { return ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1); }

vec4 gradient_at(const KeyframeList& keys, double time) {
    int next = 0;
    while (next < keys.count() - 1 && *keys[next] < time) ++next;
    const double *from = keys[std::max(next - 1, 0)], *to = keys[next];
    return mix(glm::make_vec4(from + 1), glm::make_vec4(to + 1),
               *to > *from ? std::clamp((time - *from) / (*to - *from), 0.0, 1.0) : 1);
}

float brightness_of(vec3 color) { return std::max({color.r, color.g, color.b, 1.0f}); }

ImU32 shown(vec3 color) {
    const vec3 srgb = glm::convertLinearToSRGB(color / brightness_of(color));
    return ImGui::ColorConvertFloat4ToU32({srgb.r, srgb.g, srgb.b, 1});
}

} // namespace

bool edit_curve(std::vector<double>& numbers, double leeway) {
    const std::vector<double> before = numbers;
    KeyframeList keys(numbers, 2);
    const MouseArea area({ImGui::GetContentRegionAvail().x, em(7)});
    const double margin = 0.05, top = 1 + leeway + margin, span = 2 * top - 1;
    const auto on_screen = [&](double time, double value) {
        return area.at(vec2(margin / 2 + time * (1 - margin), (top - value) / span));
    };
    const auto position_of = [&](int key) { return on_screen(keys[key][0], keys[key][1]); };
    const double time = std::clamp((area.mouse().x - margin / 2) / (1 - margin), 0.0, 1.0),
                 value = std::clamp(top - area.mouse().y * span, 0 - leeway, 1 + leeway);
    const auto is_free = [&](int key) { return key > 0 && key + 1 < keys.count(); };
    const int under = keys.under_mouse(position_of);
    if (ImGui::IsItemClicked()) under >= 0 ? keys.choose(under) : keys.add({time, value});
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && is_free(under)) keys.remove(under);
    if (is_dragged() && is_free(keys.chosen())) {
        keys.move_to(time);
        keys[keys.chosen()][1] = value;
    }
    tooltip("Drag a key to move it. A click adds a key, and a right click removes one.");

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(area.at(vec2(0)), area.at(vec2(1)), ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.25f));
    draw_list.AddRect(on_screen(0, 1), on_screen(1, 0), ImGui::GetColorU32(ImGuiCol_FrameBgHovered));
    const std::vector<float> rounded(numbers.begin(), numbers.end());
    const OozeCurve curve = {rounded.data(), rounded.size() / 2};
    std::array<float, 65> values{};
    const bool is_valid = ooze_curve_sample(&curve, values.data(), values.size()) == OOZE_OK;
    for (size_t i = 0; is_valid && i < values.size(); ++i)
        draw_list.PathLineTo(on_screen(double(i) / (values.size() - 1), values[i]));
    draw_list.PathStroke(ImGui::GetColorU32(kAccent), 0, em(0.13f));
    for (int key = 0; key < keys.count(); ++key)
        draw_list.AddCircleFilled(position_of(key), em(key == under ? 0.4f : 0.28f),
                                  ImGui::GetColorU32(is_free(key) ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    return numbers != before;
}

bool edit_gradient(std::vector<double>& numbers) {
    constexpr int kMaxKeys = 8, kBands = 48;
    const std::vector<double> before = numbers;
    KeyframeList keys(numbers, 5);
    const MouseArea area({ImGui::GetContentRegionAvail().x, em(2.2f)});
    const double margin = 0.05, time = std::clamp((area.mouse().x - margin / 2) / (1 - margin), 0.0, 1.0);
    const auto on_screen = [&](double at, float down) { return area.at(vec2(margin / 2 + at * (1 - margin), down)); };
    const int under = keys.under_mouse([&](int key) { return on_screen(*keys[key], area.mouse().y); });
    if (ImGui::IsItemClicked() && under >= 0) keys.choose(under);
    if (const vec4 here = gradient_at(keys, time); ImGui::IsItemClicked() && under < 0 && keys.count() < kMaxKeys)
        keys.add({time, here.r, here.g, here.b, here.a});
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && under >= 0 && keys.count() > 1) keys.remove(under);
    if (is_dragged()) keys.move_to(time);
    tooltip(
        "A particle's colour from birth to death. Drag a key to move it. A click adds a key, and a right click removes "
        "one.");

    // Particles add their light, so they are shown over black.
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const auto light_at = [&](double at) { return shown(vec3(gradient_at(keys, at)) * gradient_at(keys, at).a); };
    for (int band = 0; band < kBands; ++band) {
        const double from = double(band) / kBands, to = (band + 1.0) / kBands;
        draw_list.AddRectFilledMultiColor(on_screen(from, 0), on_screen(to, 0.65f), light_at(from), light_at(to),
                                          light_at(to), light_at(from));
    }
    for (int key = 0; key < keys.count(); ++key) {
        draw_list.AddCircleFilled(on_screen(*keys[key], 0.75f), em(0.48f),
                                  key == keys.chosen() ? ImGui::GetColorU32(kAccent) : IM_COL32_BLACK);
        draw_list.AddCircleFilled(on_screen(*keys[key], 0.75f), em(0.33f), shown(vec3(glm::make_vec3(keys[key] + 1))));
    }
    ImGui::SetNextItemWidth(-1);
    if (vec4 color = glm::make_vec4(keys[keys.chosen()] + 1); edit_color(color, true))
        std::copy_n(&color.r, 4, keys[keys.chosen()] + 1);
    return numbers != before;
}

bool edit_color(vec4& color, bool has_alpha) {
    const float width = (ImGui::CalcItemWidth() - ImGui::GetFrameHeight()) / (has_alpha ? 2.0f : 1.0f) -
                        ImGui::GetStyle().ItemSpacing.x;
    float brightness = brightness_of(color);
    vec3 hue = glm::convertLinearToSRGB(vec3(color) / brightness);
    bool has_changed = ImGui::ColorEdit3("##hue", &hue.r, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoLabel);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    has_changed |= ImGui::SliderFloat("##brightness", &brightness, 1, 100, "x %.1f", ImGuiSliderFlags_Logarithmic);
    if (has_changed) color = vec4(glm::convertSRGBToLinear(hue) * brightness, color.a);
    if (!has_alpha) return has_changed;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    return ImGui::SliderFloat("##alpha", &color.a, 0, 1, "alpha %.2f") || has_changed;
}

} // namespace playground
