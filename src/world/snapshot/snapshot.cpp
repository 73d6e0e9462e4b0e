#include "world/snapshot/snapshot.h"

#include <fmt/format.h>

#include <cstring>

#include "core/hash.h"
#include "world/snapshot/definitions.h"
#include "world/snapshot/version_1_upgrade.h"

namespace ooze {
namespace {

constexpr std::array<char, 8> kMagic = {'O', 'O', 'Z', 'E', 'S', 'N', 'A', 'P'};
constexpr uint64_t kVersion = 2;

struct Header {
    std::array<char, 8> magic;
    uint64_t version;
    uint64_t size;     ///< of the whole snapshot
    uint64_t checksum; ///< of all that follows this
};

struct SnapshotBody {
    uint64_t version;
    std::span<const std::byte> bytes; ///< all that follows the header
};

SnapshotBody checked_body(std::span<const std::byte> bytes) {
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
    return {header.version, bytes.subspan(sizeof header)};
}

} // namespace

void save_world(World& world, std::span<const std::byte> extra, Vector<std::byte>& bytes) {
    Vector<std::byte> kept(extra.begin(), extra.end()); // `extra` may lie within `bytes`
    TaggedWriter writer(bytes, sizeof(Header));
    writer.append({"host", ValueType::kU8, kept});
    Archive archive(writer);
    OozeWorldDef def = world.def();
    serialize_definition(archive, def);
    world.serialize(archive);
    writer.finish();
    const Header header = {kMagic, kVersion, bytes.size(), hash_of_bytes(std::span(bytes).subspan(sizeof(Header)))};
    std::memcpy(bytes.data(), &header, sizeof header);
}

std::span<const std::byte> extra_of(std::span<const std::byte> bytes) {
    SnapshotBody body = checked_body(bytes);
    if (body.version == 1) return version_1::host_bytes(body.bytes);
    while (!body.bytes.empty()) {
        if (const TaggedValue value = take_value(body.bytes); value.name == "host") return value.content;
    }
    return {};
}

std::unique_ptr<World> load_world(std::span<const std::byte> bytes, const OozeWorldDef& host_def) try {
    const SnapshotBody body = checked_body(bytes);
    const Vector<std::byte> upgraded =
        body.version == 1 ? version_1::upgrade(body.bytes, host_def.fall_limit) : Vector<std::byte>();
    Archive archive(body.version == 1 ? upgraded : body.bytes);
    OozeWorldDef def = host_def;
    serialize_definition(archive, def);
    auto world = std::make_unique<World>(def);
    world->serialize(archive);
    if (world->queue() != nullptr) world->queue()->submit();
    return world;
} catch (const Error& error) {
    if (error.result() != OOZE_BAD_ARGUMENT && error.result() != OOZE_STALE_ID) throw;
    throw Error(OOZE_BAD_SNAPSHOT, fmt::format("the snapshot's contents do not fit together: {}", error.what()));
}

} // namespace ooze
