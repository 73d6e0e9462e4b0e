#include "playground/ui/tune_panel.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using namespace stage;

std::string title_of(const SceneDocument& document, const TableRef& place) {
    if (!place.section().repeats) return place.table;
    const std::string name = document.name_of(place);
    return name.empty() ? fmt::format("{} {}", place.table, place.index + 1) : fmt::format("{}: {}", place.table, name);
}

std::function<void(PlaygroundGame&)> setting(KeyEdit edit) {
    return [edit = std::move(edit)](PlaygroundGame& game) { game.session.set(edit.place, *edit.key, edit.written); };
}

bool is_preset(const Key& key) { return key.name == "material" || key.name == "look"; }

} // namespace

void TunePanel::draw(PlaygroundGame& game, Notices& notices) {
    if (!is_open) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight() + em(0.4f), width = std::min(em(25), screen.x);
    ImGui::SetNextWindowPos({screen.x - width - em(0.4f), top});
    ImGui::SetNextWindowSize({width, screen.y - top - em(0.4f)});
    ImGui::Begin("Tune", &is_open, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
    const size_t count = game.session.document().count(place_.table);
    place_ = count == 0 ? TableRef{"world"} : TableRef{place_.table, std::min(place_.index, count - 1)};
    draw_tables(game);
    if (std::exchange(wants_filter_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##filter", "Find a key (Ctrl+F)", &filter_, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::BeginChild(fmt::format("{} {}", place_.table, place_.index).c_str());
    if (place_.table == "camera" && ImGui::Button("Use this view", {-1, 0}))
        change_ = [](PlaygroundGame& target) { target.session.edit(target.with_this_view()); };
    for (const Key& key : place_.section().keys) {
        if (is_preset(key) && is_listed(game, place_, key)) draw_presets(game, key);
    }
    if (place_.table == "sprite" && filter_.empty() && ImGui::CollapsingHeader("Paint its transmittance")) {
        if (std::optional<Image> map = brush_.draw(game.session.simulation().scene().sprites[place_.index].sheet))
            change_ = [place = place_, map = std::move(*map)](PlaygroundGame& target) {
                target.session.edit(with_map(target.session.draft(), place, map));
            };
    }
    draw_keys(game, place_);
    if (place_.table == "event") draw_new_action(game);
    ImGui::EndChild();
    ImGui::End();
    if (change_) notices.attempt([&] { std::exchange(change_, {})(game); });
}

void TunePanel::draw_tables(PlaygroundGame& game) {
    const SceneDocument& document = game.session.document();
    ImGui::SetNextItemWidth(-em(8.6f));
    if (ImGui::BeginCombo("##table", title_of(document, place_).c_str(), ImGuiComboFlags_HeightLargest)) {
        // Colliders and events come last, since a scene may have many.
        for (const bool are_many : {false, true}) {
            for (const Key& table : section("").keys) {
                if (are_many != (table.name == "collider" || table.name == "event")) continue;
                for (TableRef place = {table.name}; place.index < document.count(table.name); ++place.index) {
                    if (ImGui::Selectable(title_of(document, place).c_str(), place == place_)) show(place);
                }
            }
        }
        ImGui::EndCombo();
    }
    tooltip("The scene's tables. Click a body to select its table.");
    ImGui::SameLine();
    if (ImGui::Button("Add")) ImGui::OpenPopup("Add");
    ImGui::SameLine();
    ImGui::BeginDisabled(!place_.section().repeats);
    if (ImGui::Button("Remove", {-1, 0}))
        change_ = [place = place_](PlaygroundGame& target) {
            target.session.edit(target.session.document().without(place));
        };
    ImGui::EndDisabled();
    if (!ImGui::BeginPopup("Add")) return;
    for (const Key& table : section("").keys) {
        if (!section(table.name).repeats || !ImGui::Selectable(table.name.c_str())) continue;
        change_ = [this, &table](PlaygroundGame& target) {
            target.session.edit(with_new(target.session.document(), table.name, target.spot()));
            show({table.name, target.session.document().count(table.name) - 1});
        };
    }
    ImGui::EndPopup();
}

void TunePanel::draw_presets(const PlaygroundGame& game, const Key& key) {
    const SceneDocument& document = game.session.document();
    const bool is_overridden = std::ranges::any_of(
        key.displaces, [&](const std::string& other) { return document.get(place_, other).has_value(); });
    const std::string chosen =
        is_overridden ? "" : document.get(place_, key.name).value_or(KeyValue{.text = key.choices[0]}).text;
    ImGui::PushID(&key);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.2f), em(0.3f)});
    for (const char* const& choice : key.choices) {
        if (&choice != key.choices.data()) ImGui::SameLine();
        if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(choice).x + em(0.8f)) ImGui::NewLine();
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetColorU32(chosen == choice ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        if (ImGui::Button(choice)) change_ = setting({place_, &key, write_text(choice)});
        ImGui::PopStyleColor();
        tooltip(fmt::format("A {} preset. Choosing it replaces the keys that it covers.", key.name));
    }
    ImGui::PopStyleVar();
    ImGui::PopID();
}

bool TunePanel::is_listed(const PlaygroundGame& game, const TableRef& place, const Key& key) const {
    if (!filter_.empty()) return key.name.find(filter_) != std::string::npos || key.type == KeyType::kTable;
    // An event has one action, so only that action's key is listed.
    return place.table != "event" || key.displaces.empty() || game.session.document().get(place, key.name).has_value();
}

void TunePanel::draw_keys(PlaygroundGame& game, const TableRef& place) {
    for (const Key& key : place.section().keys) {
        if (is_preset(key) || !is_listed(game, place, key)) continue;
        if (key.type == KeyType::kTable)
            draw_inner_table(game, place, key);
        else if (std::optional<KeyEdit> edit = draw_field(game.session, place, key, typed_))
            change_ = setting(std::move(*edit));
    }
}

void TunePanel::draw_inner_table(PlaygroundGame& game, const TableRef& place, const Key& key) {
    const std::optional<KeyValue> given = game.session.document().get(place, key.name);
    bool is_on = key.name != "trail" || (given ? given->written != "false" : place.table == "crawler");
    ImGui::PushID(&key);
    if (key.name.find(filter_) != std::string::npos) {
        ImGui::Separator();
        ImGui::AlignTextToFramePadding();
        text(key.name);
        tooltip(key.help);
        if (key.name == "trail" && (ImGui::SameLine(em(9.5f)), ImGui::Checkbox("##", &is_on)))
            change_ = setting({place, &key, is_on ? "true" : "false"});
    }
    if (is_on) {
        ImGui::Indent();
        draw_keys(game, {place.table, place.index, key.name});
        ImGui::Unindent();
    }
    ImGui::PopID();
}

void TunePanel::draw_new_action(const PlaygroundGame& game) {
    ImGui::SetNextItemWidth(-1);
    if (!ImGui::BeginCombo("##action", "Another action")) return;
    for (const Key& key : place_.section().keys) {
        if (key.displaces.empty() || game.session.document().get(place_, key.name)) continue;
        // The action's field then shows, and setting it displaces the old action.
        if (ImGui::Selectable(key.name.c_str())) filter_ = key.name;
        tooltip(key.help);
    }
    ImGui::EndCombo();
}

} // namespace playground
