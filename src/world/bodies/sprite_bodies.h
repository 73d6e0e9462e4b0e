#pragma once

#include "core/archive.h"
#include "core/id_pool.h"
#include "sprite/sprite_body.h"

namespace ooze {

/// A world's sprites, in the order added.
class SpriteBodies {
public:
    SpriteBodies(const OozeWorldDef& def, Threads& threads, gpu::Queue* queue);

    int add_sheet(const OozeSheetDef& def) { return sheets_.add(def, threads_); }
    void release_sheet(int number) { sheets_.release(number); }
    void free_unused_sheets(Cleanup cleanup);
    OozeSpriteId add(const OozeSpriteDef& def);
    void remove(OozeSpriteId id);
    void close_gaps();
    /// Call after a command that may have changed a sprite's outline or position.
    void update_tree(OozeSpriteId id) { update_tree(ids_.dense_index_of(id)); }
    void step(const Probes& probes, bool is_timed);
    /// See SpriteMover::scale_glide().
    void scale_glides(double fraction);
    /// `lead` is in steps; see the sprite's drawn_pose().
    void set_lead(float lead);
    void serialize(Archive& archive);

    int live_count() const { return ids_.count(); }
    sprite::SpriteBody& operator[](OozeSpriteId id) { return bodies_[ids_.dense_index_of(id)]; }
    const Vector<sprite::SpriteBody>& all() const { return bodies_; }
    OozeSpriteId id_of(size_t index) const { return body_ids_[index]; }
    /// The bounds of the sprites that queries can hit.
    const BoxTree& tree() const { return tree_; }
    const sprite::Sheets& sheets() const { return sheets_; }
    sprite::WaveSolver& waves() const { return *waves_; }
    /// The number of sprites whose waves were updated in the last step.
    int rippling() const { return int(wave_batch_.jobs.size()); }

    /// Wave heights in metres over the sprite's untrimmed frame, from the top row down. Waits for the GPU.
    sprite::PixelGrid<float> wave_heights(const sprite::SpriteBody& body) const;
    /// The rest and displaced position of each mesh vertex, in the sprite's frame. Waits for the GPU.
    Vector<std::pair<vec2, vec2>> mesh_of(const sprite::SpriteBody& body) const;

private:
    void update_tree(int index);
    void free_slot(sprite::SpriteBody& body);

    double gravity_;
    Threads& threads_;
    sprite::Sheets sheets_;
    std::unique_ptr<sprite::WaveSolver> waves_;
    sprite::WaveBatch wave_batch_;
    Vector<int> free_slots_;
    Vector<sprite::SpriteBody> bodies_;
    Vector<OozeSpriteId> body_ids_;
    BoxTree tree_;
    IdPool<OozeSpriteId> ids_{"sprite"};
};

} // namespace ooze
