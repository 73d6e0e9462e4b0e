#pragma once

#include "playground/session.h"

namespace playground {

/// A key's new value, as TOML. With none, the key is to be taken out.
struct KeyEdit {
    Place place;
    const stage::Key* key;
    std::optional<std::string> written;
};

/// Draws a row for a key: its name with a tooltip, the control that suits it, and a button that takes it out. `typed`
/// holds the text of whichever control is being typed in.
std::optional<KeyEdit> draw_field(const Session& session, const Place& place, const stage::Key& key,
                                  std::string& typed);

} // namespace playground
