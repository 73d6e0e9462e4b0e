#include "world/snapshot/snapshot.h"

#include <fmt/core.h>

#include "core/hash.h"
#include "world/settings_tables.h"

namespace ooze {
namespace {

constexpr std::array<char, 8> kMagic = {'O', 'O', 'Z', 'E', 'S', 'N', 'A', 'P'};
constexpr uint64_t kVersion = 1;

struct Header {
    std::array<char, 8> magic;
    uint64_t version;
    uint64_t size;     ///< of the whole snapshot
    uint64_t checksum; ///< of all that follows this
};

/// What follows the header.
std::span<const std::byte> checked_body(std::span<const std::byte> bytes) {
    const auto refuse = [](const std::string& why) { return Error(OOZE_BAD_SNAPSHOT, why); };
    if (bytes.empty()) throw refuse("the snapshot is empty");
    if (std::memcmp(bytes.data(), kMagic.data(), min(bytes.size(), kMagic.size())) != 0)
        throw refuse("this is not a snapshot of an Ooze world");
    Header header{};
    if (bytes.size() < sizeof header)
        throw refuse(fmt::format("the snapshot is cut short: it has only {} bytes", bytes.size()));
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version > kVersion) {
        throw refuse(
            fmt::format("the snapshot is from a newer Ooze: its format is version {}, and this one reads up to {}",
                        header.version, kVersion));
    }
    if (header.size != bytes.size()) {
        throw refuse(fmt::format("the snapshot {}: it has {} bytes, but was saved with {}",
                                 bytes.size() < header.size ? "is cut short" : "has been added to", bytes.size(),
                                 header.size));
    }
    if (header.version == 0 || header.checksum != hash_of_bytes(bytes.subspan(sizeof header)))
        throw refuse("the snapshot has been altered: its checksum does not match");
    return bytes.subspan(sizeof header);
}

void serialize_settings(Archive& archive, OozeWorldDef& def) {
    for (double& bound : def.bounds) archive(bound);
    for (float& pull : def.gravity) archive(pull);
    archive(def.floor, def.floor_friction, def.cell_size, def.substeps, def.max_substeps, def.max_steps, def.seed,
            def.sleep);
}

} // namespace

void save_world(World& world, std::span<const std::byte> extra, Vector<std::byte>& bytes) {
    Vector<std::byte> kept(extra.begin(), extra.end()); // it may lie in the last snapshot
    bytes.assign(sizeof(Header), {});
    Archive archive(bytes);
    archive(kept);
    OozeWorldDef def = world.def();
    serialize_settings(archive, def);
    archive(world);
    const Header header = {kMagic, kVersion, bytes.size(), hash_of_bytes(std::span(bytes).subspan(sizeof(Header)))};
    std::memcpy(bytes.data(), &header, sizeof header);
}

std::span<const std::byte> extra_of(std::span<const std::byte> bytes) {
    Archive archive(checked_body(bytes));
    const size_t size = archive.count(0);
    return archive.unread().first(size);
}

std::unique_ptr<World> load_world(std::span<const std::byte> bytes, const OozeWorldDef& machine) try {
    Archive archive(checked_body(bytes));
    archive.pass(Vector<std::byte>());
    OozeWorldDef def = machine;
    serialize_settings(archive, def);
    check_settings(settings_of(OOZE_DEF_WORLD), &def);
    auto world = std::make_unique<World>(def);
    archive(*world);
    Archive::expect(archive.unread().empty());
    if (world->queue() != nullptr) world->queue()->submit();
    return world;
} catch (const Error& error) {
    if (error.result() != OOZE_BAD_ARGUMENT && error.result() != OOZE_STALE_ID) throw;
    throw Error(OOZE_BAD_SNAPSHOT, fmt::format("the snapshot's contents do not fit together: {}", error.what()));
}

} // namespace ooze
