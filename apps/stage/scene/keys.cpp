#include "stage/scene/keys.h"

#include <algorithm>
#include <stdexcept>

namespace stage {
namespace {

template <class Named>
const Named& find_named(const std::vector<Named>& all, std::string_view name) {
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) throw std::logic_error("the table of a scene's keys lacks " + std::string(name));
    return *found;
}

} // namespace

const Key& Section::key(std::string_view key_name) const { return find_named(keys, key_name); }

const Section& section(std::string_view name) {
    static const std::vector<Section> kSections = list_sections();
    return find_named(kSections, name);
}

} // namespace stage
