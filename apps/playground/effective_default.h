#pragma once

#include "playground/session.h"

namespace playground {

struct EffectiveDefault {
    std::vector<double> values;
    bool is_in_force; ///< as opposed to a likely value for a key that is off
};

/// What a key would stand for if its table left it out: its default, or what a preset gives it.
EffectiveDefault usual_value(const Session& session, const Place& place, const stage::Key& key);

} // namespace playground
