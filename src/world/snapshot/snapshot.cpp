#include "world/snapshot/snapshot.h"

#include <fmt/format.h>

#include <cstring>

#include "core/hash.h"
#include "world/snapshot/definitions.h"
#include "world/snapshot/version_1_upgrade.h"

namespace ooze {
namespace {

using Magic = std::array<char, 8>;
constexpr Magic kWorldMagic = {'O', 'O', 'Z', 'E', 'S', 'N', 'A', 'P'},
                kBodyMagic = {'O', 'O', 'Z', 'E', 'B', 'O', 'D', 'Y'};
constexpr uint64_t kVersion = 2;

struct Header {
    Magic magic;
    uint64_t version;
    uint64_t size;     ///< of the whole snapshot
    uint64_t checksum; ///< of all that follows this
};

struct SnapshotBody {
    uint64_t version;
    std::span<const std::byte> bytes; ///< all that follows the header
};

SnapshotBody checked_body(std::span<const std::byte> bytes, const Magic& magic = kWorldMagic) {
    const auto refuse = [](const std::string& why) { return Error(OOZE_BAD_SNAPSHOT, why); };
    if (bytes.empty()) throw refuse("the snapshot is empty");
    if (std::memcmp(bytes.data(), magic.data(), min(bytes.size(), magic.size())) != 0)
        throw refuse(fmt::format("this is not a snapshot of an Ooze {}", magic == kWorldMagic ? "world" : "body"));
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

void write_header(Vector<std::byte>& bytes, const Magic& magic) {
    const Header header = {magic, kVersion, bytes.size(), hash_of_bytes(std::span(bytes).subspan(sizeof(Header)))};
    std::memcpy(bytes.data(), &header, sizeof header);
}

/// Rethrows a failed check of a value that was loaded as the snapshot's fault.
[[noreturn]] void blame_snapshot(const Error& error) {
    if (error.result() != OOZE_BAD_ARGUMENT && error.result() != OOZE_STALE_ID) throw error;
    throw Error(OOZE_BAD_SNAPSHOT, fmt::format("the snapshot's contents do not fit together: {}", error.what()));
}

int index_of(World& world, const OozeBody& body) {
    if (body.kind == OOZE_BODY_GOO) return world.goos().index_of(body.as.goo);
    if (body.kind == OOZE_BODY_SOFT) return world.softs().index_of(body.as.soft);
    throw Error(OOZE_BAD_ARGUMENT, "the body must be a goo or a soft body", "body");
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
    write_header(bytes, kWorldMagic);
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
    blame_snapshot(error);
}

void save_body(World& world, const OozeBody& body, Vector<std::byte>& bytes) {
    world.compact();
    const int index = index_of(world, body);
    TaggedWriter writer(bytes, sizeof(Header));
    Archive archive(writer);
    archive.pass("kind", body.kind);
    if (body.kind == OOZE_BODY_GOO) {
        world.goos().save_body(index, archive);
        world.stains().save_blots(body.as.goo, archive);
    } else {
        world.softs().solver()[index].serialize_motion(archive);
    }
    writer.finish();
    write_header(bytes, kBodyMagic);
}

void load_body(World& world, const OozeBody& body, std::span<const std::byte> bytes) {
    world.compact();
    const int index = index_of(world, body);
    Archive archive(checked_body(bytes, kBodyMagic).bytes);
    if (archive.pass("kind", int32_t(OOZE_BODY_NONE)) != body.kind)
        throw Error(OOZE_BAD_SNAPSHOT, "the state was saved from another kind of body");
    try {
        if (body.kind == OOZE_BODY_GOO) {
            world.goos().load_body(index, archive, world.level());
            world.stains().load_blots(body.as.goo, archive, world.probes());
            return world.note_discard();
        }
        world.note_soft_jump(index);
        world.softs().solver()[index].serialize_motion(archive);
        world.note_soft_jump(index);
    } catch (const Error& error) {
        blame_snapshot(error);
    }
}

} // namespace ooze
