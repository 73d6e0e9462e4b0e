#pragma once

#include "playground/game.h"
#include "playground/ui/brush_pad.h"
#include "playground/ui/field.h"
#include "playground/ui/notices.h"

namespace playground {

/// The panel that edits every key of the scene, one table at a time.
class TunePanel {
public:
    void draw(PlaygroundGame& game, Notices& notices);
    void show(const TableRef& place) { place_ = place; }
    /// Opens the panel, with the focus in the key filter.
    void find() { is_open = wants_filter_ = true; }

    bool is_open = false;

private:
    void draw_tables(PlaygroundGame& game);
    void draw_keys(PlaygroundGame& game, const TableRef& place);
    void draw_inner_table(PlaygroundGame& game, const TableRef& place, const stage::Key& key);
    void draw_presets(const PlaygroundGame& game, const stage::Key& key);
    void draw_new_action(const PlaygroundGame& game);
    bool is_listed(const PlaygroundGame& game, const TableRef& place, const stage::Key& key) const;

    TableRef place_ = {"goo"};
    std::string filter_, typed_;
    bool wants_filter_ = false;
    BrushPad brush_;
    /// An edit that is deferred until the panel has been drawn, since drawing must see one scene throughout.
    std::function<void(PlaygroundGame&)> change_;
};

} // namespace playground
