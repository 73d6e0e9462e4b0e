#include "world/snapshot/value_tree.h"

#include <algorithm>

namespace ooze {

ValueTree& ValueTree::add(std::string_view field, ValueType field_type) {
    return children.emplace_back(ValueTree{std::string(field), field_type});
}

ValueTree& ValueTree::operator[](std::string_view field) {
    const auto found = std::ranges::find(children, field, &ValueTree::name);
    expect_consistent(found != children.end());
    return *found;
}

void ValueTree::write_children(TaggedWriter& writer) const {
    for (const ValueTree& child : children) {
        if (number_size(child.type) != 0) {
            writer.append({child.name, child.type, child.bytes});
            continue;
        }
        const size_t content = writer.open(child.name, child.type);
        child.write_children(writer);
        writer.close(content);
    }
}

} // namespace ooze
