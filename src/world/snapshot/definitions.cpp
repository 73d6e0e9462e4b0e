#include "world/snapshot/definitions.h"

#include <algorithm>

#include "world/settings_tables.h"

namespace ooze {
namespace {

bool is_among(const OozeSetting& setting, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, setting.name) != names.end();
}

/// `serialize_others` names the fields that are not settings.
void serialize_checked(Archive& archive, SettingsTable table, auto& def, const auto& serialize_others) {
    archive.object("definition", [&] {
        archive.settings(table, &def);
        serialize_others();
    });
    if (!archive.is_loading()) return;
    def.size = sizeof def;
    check_settings(table, &def);
}

} // namespace

void serialize_definition(Archive& archive, OozeWorldDef& def) {
    const SettingsTable all = settings_of(OOZE_DEF_WORLD);
    Vector<OozeSetting> stored(all.begin(), all.end());
    std::erase_if(stored, [](const OozeSetting& setting) { return is_among(setting, {"backend", "threads"}); });
    serialize_checked(archive, stored, def, [] {});
}

void serialize_definition(Archive& archive, OozeGooDef& def) {
    const SettingsTable table = settings_of(OOZE_DEF_GOO);
    archive.object("definition", [&] {
        archive.settings(table, &def);
        archive("face", def.face);
        archive("pattern", def.pattern);
    });
    if (!archive.is_loading()) return;
    def.size = sizeof def;
    // Growing and splitting may take the volume out of its range, and the shape may be one that the host has added.
    for (const OozeSetting& setting : table) {
        if (!is_among(setting, {"volume", "shape"})) check_settings({&setting, 1}, &def);
    }
}

void serialize_definition(Archive& archive, OozeCrawlerDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_CRAWLER), def, [&] {
        archive("goo", def.goo);
        archive("model", def.model);
    });
}

void serialize_definition(Archive& archive, OozeTapDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_TAP), def, [&] { archive("goo", def.goo); });
}

void serialize_definition(Archive& archive, OozeDrainDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_DRAIN), def, [] {});
}

void serialize_definition(Archive& archive, OozeLinkDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_LINK), def, [] {});
}

void serialize_definition(Archive& archive, OozeSpriteDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_SPRITE), def, [&] {
        archive("sheet", def.sheet);
        archive("flip", def.flip);
        archive("caustic_texture", def.caustic_texture);
    });
}

void serialize_definition(Archive& archive, OozeEmitterDef& def) {
    serialize_checked(archive, settings_of(OOZE_DEF_EMITTER), def, [&] {
        archive("goo", def.goo);
        archive("trail", def.trail);
        archive("model", def.model);
        archive("texture", def.texture);
    });
}

} // namespace ooze
