#pragma once

#include "playground/session.h"

namespace playground {

/// A key's new value, as TOML. No value means that the key is to be removed.
struct KeyEdit {
    TableRef place;
    const stage::Key* key;
    std::optional<std::string> written;
};

/// Draws a key's row: its name with a tooltip, a suitable control, and a button that removes the key. `typed` holds the
/// text of the control being edited.
std::optional<KeyEdit> draw_field(const EditSession& session, const TableRef& place, const stage::Key& key,
                                  std::string& typed);

} // namespace playground
