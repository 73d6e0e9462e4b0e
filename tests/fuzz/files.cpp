#include <cstring>

#include "core/hash.h"
#include "fuzz/dice.h"
#include "fuzz/targets.h"
#include "stage/handles.h"
#include "stage/scene/scene.h"
#include "stage/sprites/atlas.h"
#include "support/files.h"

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

void snapshot(std::string_view bytes) {
    constexpr size_t kSizeAt = 16, kHeaderSize = 32;
    static const std::string sound = test::read_gzip(test::source_folder() / "tests/world/version-1.ooze.gz");
    // Most of it is particles, voxels and triangles, so the edits go where a word is small, as counts and numbers are.
    static const std::vector<uint32_t> places = [] {
        std::vector<uint32_t> found;
        for (uint32_t at = kHeaderSize; at + 4 <= sound.size(); ++at) {
            if (sound[at] != 0 && sound[at + 2] == 0 && sound[at + 3] == 0) found.push_back(at);
        }
        return found;
    }();
    std::string edited = sound;
    for (Dice dice(bytes); dice.has_more();) {
        const size_t at = places[dice.below(uint32_t(places.size()))] + dice.below(16);
        if (at < edited.size()) edited[at] = char(dice.below(256));
    }
    const std::array<uint64_t, 2> seal = {edited.size(),
                                          ooze::hash_of_bytes(std::as_bytes(std::span(edited)).subspan(kHeaderSize))};
    std::memcpy(&edited[kSizeAt], seal.data(), sizeof seal);

    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.threads = 1;
    OozeWorld* world = nullptr;
    stage::check(ooze_world_create(&def, &world));
    const OozeBytes given = {edited.data(), edited.size()};
    if (const OozeResult result = ooze_world_load(world, &given); result != OOZE_BAD_SNAPSHOT) stage::check(result);
    ooze_world_destroy(world);
}

} // namespace fuzz
