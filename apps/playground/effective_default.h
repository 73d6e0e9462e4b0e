#pragma once

#include "playground/session.h"

namespace playground {

struct EffectiveDefault {
    std::vector<double> values;
    bool is_in_force; ///< false if `values` is only a suggestion for a key that is off
};

/// The value that a key would have if its table left it out: the key's default, or the preset's value.
EffectiveDefault effective_default(const EditSession& session, const TableRef& place, const stage::Key& key);

} // namespace playground
