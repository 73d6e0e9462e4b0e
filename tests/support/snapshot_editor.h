// Takes a snapshot of the present version apart, and puts it together again with a valid size and checksum.
#pragma once

#include <array>
#include <string>

#include "core/hash.h"
#include "world/snapshot/value_tree.h"

namespace test {

inline constexpr size_t kSnapshotHeaderSize = 32;

inline void parse_children(std::span<const std::byte> content, ooze::ValueTree& parent) {
    while (!content.empty()) {
        const ooze::TaggedValue value = ooze::take_value(content);
        ooze::ValueTree& child = parent.add(value.name, value.type);
        if (number_size(value.type) != 0)
            child.bytes.assign(value.content.begin(), value.content.end());
        else
            parse_children(value.content, child);
    }
}

inline ooze::ValueTree parse_snapshot(const std::string& snapshot) {
    ooze::ValueTree root;
    parse_children(std::as_bytes(std::span(snapshot)).subspan(kSnapshotHeaderSize), root);
    return root;
}

/// Makes the size and the checksum in the header match the rest. It works for any version.
inline void reseal(std::string& snapshot) {
    constexpr size_t kSizeOffset = 16;
    const std::array<uint64_t, 2> seal = {
        snapshot.size(), ooze::hash_of_bytes(std::as_bytes(std::span(snapshot)).subspan(kSnapshotHeaderSize))};
    std::memcpy(&snapshot[kSizeOffset], seal.data(), sizeof seal);
}

inline std::string encode_snapshot(const ooze::ValueTree& root) {
    ooze::Vector<std::byte> bytes;
    ooze::TaggedWriter writer(bytes, kSnapshotHeaderSize);
    root.write_children(writer);
    writer.finish();
    std::string snapshot(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    snapshot.replace(0, 9, "OOZESNAP\x02");
    reseal(snapshot);
    return snapshot;
}

/// Calls visit(tree) for `root`, and then for each of the values that remain within it.
void for_each_value(ooze::ValueTree& root, const auto& visit) {
    visit(root);
    for (ooze::ValueTree& child : root.children) for_each_value(child, visit);
}

} // namespace test
