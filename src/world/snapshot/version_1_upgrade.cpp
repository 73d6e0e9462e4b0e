// What version 2 stores differently from version 1, or stores in addition. It includes none of the live structs.
#include "world/snapshot/version_1_upgrade.h"

#include "world/snapshot/version_1_layout.h"
#include "world/snapshot/version_1_reader.h"

namespace ooze::version_1 {
namespace {

/// The values that a version 1 world has for settings that version 1 lacked. A setting that is not stated here takes
/// its default, so add each new setting whose default would change such a world: its cell sizes, or how it behaves.
void state_missing_settings(ValueTree& world, float fall_limit) {
    world["definition"].add_number("fall_limit", ValueType::kF32, fall_limit);
    for (ValueTree& goo : world["goos"]["bodies"].children) {
        constexpr int32_t kGlide = 2;
        goo["definition"].add_number("gait", ValueType::kI32, kGlide);
        for (const char* setting : {"jiggle", "stickiness", "stringiness"})
            goo["definition"].add_number(setting, ValueType::kF32, 0.0f);
    }
}

/// Version 1 told a mesh's triangles only by the leaves of its tree.
void count_triangles(ValueTree& level) {
    const ValueTree leaves = std::move(level["version_1_nodes"]["triangles"]);
    ValueTree counts = {"triangle_counts", ValueType::kI32};
    for (ValueTree& collider : level["colliders"].children) {
        const auto end = collider["end_node"].get<uint32_t>();
        uint32_t count = 0;
        for (auto node = collider["first_node"].get<uint32_t>(); node < end; ++node)
            count += leaves.get<uint32_t>(node) & 7;
        counts.push(count);
    }
    level.children.push_back(std::move(counts));
}

/// Version 1's list began with an entry for no texture.
void drop_null_texture(ValueTree& textures) {
    Vector<ValueTree>& assets = textures["assets"].children;
    expect_consistent(!assets.empty());
    assets.erase(assets.begin());
}

/// The host held every asset of version 1, but for the models that were made for soft boxes and balls.
void release_primitives(ValueTree& models, ValueTree& softs) {
    ValueTree& released = models.add("released", ValueType::kI32);
    for (ValueTree& primitive : softs["primitives"].children) released.push(primitive["value"].get<int32_t>());
}

/// In version 1, the host's number for a mesh's shape was also the number of its mold.
void renumber_molds(ValueTree& goos) {
    constexpr uint32_t kFirstMeshShape = 256;
    constexpr uint32_t kFirstMeshMold = 1 << 30;
    const auto renumber = [](ValueTree& number) {
        const auto shape = number.get<uint32_t>();
        if (shape >= kFirstMeshShape) number.set(shape - kFirstMeshShape + kFirstMeshMold);
    };
    ValueTree held = {"held", ValueType::kList};
    for (ValueTree& mold : goos["molds"]["molds"].children) {
        const auto shape = mold["number"].get<uint32_t>();
        renumber(mold["number"]);
        if (shape < kFirstMeshShape) continue;
        ValueTree& entry = held.add("", ValueType::kObject);
        entry.add_number("key", ValueType::kI32, shape);
        entry.add_number("value", ValueType::kI32, mold["number"].get<uint32_t>());
    }
    goos["molds"].children.push_back(std::move(held));
    for (ValueTree& entry : goos["molds"]["by_hash"].children) renumber(entry["value"]);
    for (ValueTree& goo : goos["bodies"].children) {
        for (ValueTree& term : goo["controls"]["morph"]["terms"].children) renumber(term["mold"]);
    }
}

/// Version 1's sheets lay end to end in their order, so each one's texels end where the next one's begin.
void count_sheet_texels(ValueTree& sheets) {
    constexpr size_t kTexelSize = 8;
    auto end = uint32_t(sheets["texels"].bytes.size() / kTexelSize);
    Vector<ValueTree>& assets = sheets["assets"].children;
    for (auto sheet = assets.rbegin(); sheet != assets.rend(); ++sheet) {
        const auto first = (*sheet)["frames"]["first_texel"].get<uint32_t>();
        sheet->add_number("texel_count", ValueType::kI32, end - first);
        end = first;
    }
}

} // namespace

Vector<std::byte> upgrade(std::span<const std::byte> body, float fall_limit) {
    ValueTree world = read_snapshot(body);
    state_missing_settings(world, fall_limit);
    count_triangles(world["level"]);
    drop_null_texture(world["models"]["textures"]);
    release_primitives(world["models"], world["softs"]);
    renumber_molds(world["goos"]);
    count_sheet_texels(world["sprites"]["sheets"]);

    Vector<std::byte> bytes;
    TaggedWriter writer(bytes, 0);
    world.write_children(writer);
    writer.finish();
    return bytes;
}

std::span<const std::byte> host_bytes(std::span<const std::byte> body) {
    ValueTree unused;
    const size_t size = Reader(body, unused).count();
    return body.first(size);
}

} // namespace ooze::version_1
