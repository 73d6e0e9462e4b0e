#pragma once

#include "core/archive.h"
#include "core/id_pool.h"
#include "sprite/actor.h"

namespace ooze {

/// A world's sprites, in the order added.
class Sprites {
public:
    Sprites(const OozeWorldDef& def, Threads& threads, gpu::Queue* queue);

    int add_sheet(const OozeSheetDef& def) { return sheets_.add(def, threads_); }
    void release_sheet(int number) { sheets_.release(number); }
    void free_unused_sheets(Cleanup cleanup);
    OozeSpriteId add(const OozeSpriteDef& def);
    void remove(OozeSpriteId id);
    void close_gaps();
    /// After a command that may have changed a sprite's outline or its place.
    void update_tree(OozeSpriteId id) { update_tree(ids_.place_of(id)); }
    void step(const Probes& probes, bool is_timed);
    /// See Mover::scale_glide().
    void scale_glides(double fraction);
    /// In steps; see Actor::drawn_pose().
    void set_lead(float lead);
    void serialize(Archive& archive);

    int live_count() const { return ids_.count(); }
    sprite::Actor& operator[](OozeSpriteId id) { return actors_[ids_.place_of(id)]; }
    const Vector<sprite::Actor>& all() const { return actors_; }
    OozeSpriteId id_of(size_t index) const { return actor_ids_[index]; }
    /// Holds the sprites that queries can meet.
    const BoxTree& tree() const { return tree_; }
    const sprite::Sheets& sheets() const { return sheets_; }
    sprite::Waves& waves() const { return *waves_; }
    /// How many had their waves updated in the last step.
    int rippling() const { return int(orders_.jobs.size()); }

    /// These two wait for a GPU. Metres, over its untrimmed frame, from the top row down.
    sprite::Grid<float> wave_heights(const sprite::Actor& actor) const;
    /// Its mesh's vertices, as places in its frame and then as they are moved there.
    Vector<std::pair<vec2, vec2>> mesh_of(const sprite::Actor& actor) const;

private:
    void update_tree(int index);
    void free_slot(sprite::Actor& actor);

    double gravity_;
    Threads& threads_;
    sprite::Sheets sheets_;
    std::unique_ptr<sprite::Waves> waves_;
    sprite::WaveOrders orders_;
    Vector<int> free_slots_;
    Vector<sprite::Actor> actors_;
    Vector<OozeSpriteId> actor_ids_;
    BoxTree tree_;
    IdPool<OozeSpriteId> ids_{"sprite"};
};

} // namespace ooze
