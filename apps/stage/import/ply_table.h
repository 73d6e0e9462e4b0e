// Parses PLY, which Assimp 5.2 cannot be given: it hangs or aborts on a file that is cut short, and drops a binary
// file's first byte if that is a line feed.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace stage {

struct PlyProperty {
    std::string name;
    double unit = 1; ///< the value of a full colour channel in its type
    std::vector<double> values;
    std::vector<size_t> starts; ///< where each row's values start, then the end; empty unless a list

    std::span<const double> row(size_t index) const {
        if (starts.empty()) return {&values[index], 1};
        return std::span(values).subspan(starts[index], starts[index + 1] - starts[index]);
    }
};

struct PlyElement {
    std::string name;
    size_t count = 0;
    std::vector<PlyProperty> properties;

    /// The first named property that the element has, provided that its being a list matches `is_list`; or else null.
    const PlyProperty* find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

struct PlyTable {
    std::vector<PlyElement> elements;
    std::string texture; ///< from MeshLab's "comment TextureFile"

    /// The named element, or an element with no rows if there is none.
    const PlyElement& element(std::string_view name) const;
};

/// Text, or binary of either byte order. Throws BadInput unless the file holds all that its header promises.
PlyTable parse_ply(std::string bytes);

} // namespace stage
