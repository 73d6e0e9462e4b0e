#include "support/files.h"
#include "fuzz/dice.h"
#include "fuzz/targets.h"
#include "stage/handles.h"
#include "stage/scene/scene.h"
#include "stage/sprites/atlas.h"
#include "support/snapshot_editor.h"

namespace fuzz {

void scene(std::string_view bytes) try {
    // So that it names only the files of one folder.
    std::string text(bytes);
    std::erase_if(text, [](char letter) { return letter == '/' || letter == '\\'; });
    stage::SceneFiles files(test::source_folder() / "scenes/art");
    stage::parse_scene(text, "scene.toml", files);
} catch (const stage::BadInput&) {
}

void atlas(std::string_view bytes) try {
    const stage::Atlas read = stage::parse_atlas(std::string(bytes));
    stage::encode_json(read, {64, 64});
    read.find_frames(read.regions[0].name.substr(0, 4));
} catch (const stage::BadInput&) {
}

namespace {

/// Returns null if the snapshot is refused.
stage::WorldHandle load(const std::string& snapshot) {
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.threads = 1;
    OozeWorld* created = nullptr;
    stage::check(ooze_world_create(&def, &created));
    stage::WorldHandle world(created);
    const OozeBytes given = {snapshot.data(), snapshot.size()};
    const OozeResult result = ooze_world_load(world.get(), &given);
    if (result == OOZE_BAD_SNAPSHOT) return nullptr;
    stage::check(result);
    return world;
}

std::string save(OozeWorld* world) {
    OozeBytes saved;
    stage::check(ooze_world_save(world, nullptr, &saved));
    return {static_cast<const char*>(saved.data), saved.size};
}

/// A valid snapshot, and the places in it that are worth an edit.
struct EditableBytes {
    // Most of it is particles, voxels and triangles, so the edits go where a word is small, as counts and sizes are.
    explicit EditableBytes(std::string snapshot) : valid(std::move(snapshot)) {
        for (uint32_t at = test::kSnapshotHeaderSize; at + 4 <= valid.size(); ++at) {
            if (valid[at] != 0 && valid[at + 2] == 0 && valid[at + 3] == 0) places.push_back(at);
        }
    }

    std::string edited(Dice& dice) const {
        std::string bytes = valid;
        while (dice.has_more()) {
            const size_t at = places[dice.below(uint32_t(places.size()))] + dice.below(16);
            if (at < bytes.size()) bytes[at] = char(dice.below(256));
        }
        test::reseal(bytes);
        return bytes;
    }

    std::string valid;
    std::vector<uint32_t> places;
};

/// Changes one field somewhere within `parent`, and leaves the encoding valid.
void edit_field(ooze::ValueTree& parent, Dice& dice) {
    if (parent.children.empty()) return;
    const auto field = parent.children.begin() + dice.below(uint32_t(parent.children.size()));
    const auto size = uint32_t(field->bytes.size());
    switch (dice.below(16)) {
        case 0: parent.children.erase(field); break;
        case 1: parent.children.push_back(ooze::ValueTree(*field)); break;
        case 2: field->type = ooze::ValueType(dice.below(20)); break;
        case 3: field->bytes.resize(dice.below(2 * size + 2)); break;
        default:
            if (size == 0) return edit_field(*field, dice);
            const uint32_t at = dice.below(size);
            field->bytes[at] = std::byte(dice.below(256));
    }
}

} // namespace

void snapshot(std::string_view bytes) {
    static const EditableBytes version_1(test::read_gzip(test::source_folder() / "tests/world/version_1/cpu.ooze.gz"));
    static const EditableBytes version_2([] {
        const stage::WorldHandle world = load(version_1.valid);
        stage::check(ooze_world_step(world.get(), 4 * OOZE_STEP_SECONDS)); // fills the navigation's caches
        return save(world.get());
    }());
    static const ooze::ValueTree tree = test::parse_snapshot(version_2.valid);

    Dice dice(bytes);
    const uint32_t choice = dice.below(4);
    std::string edited;
    if (choice < 2) {
        ooze::ValueTree root = tree;
        while (dice.has_more() && !root.children.empty()) edit_field(root, dice);
        edited = test::encode_snapshot(root);
    } else {
        edited = (choice == 2 ? version_2 : version_1).edited(dice);
    }
    load(edited);
}

} // namespace fuzz
