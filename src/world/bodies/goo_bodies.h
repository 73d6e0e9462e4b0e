#pragma once

#include <memory>
#include <optional>

#include "core/containers.h"
#include "core/id_pool.h"
#include "geometry/models.h"
#include "goo/character/controls.h"
#include "goo/placing.h"
#include "goo/regroup.h"
#include "goo/solver.h"
#include "world/bodies/cohorts.h"
#include "world/bodies/disturbances.h"
#include "world/bodies/draw_layers.h"
#include "world/bodies/goo_limits.h"

namespace ooze {

/// The colours of a goo that has several. Its look's absorption is their mean. See dye.glsl.
struct Dyes {
    vec3 base{0};       ///< absorption per metre
    float contrast = 0; ///< 0 if the goo has one colour, and its particles' dyes mean nothing
    bool is_mean_stale = false;

    void serialize(Archive& archive) {
        archive("base", base);
        archive("contrast", contrast);
        archive("is_mean_stale", is_mean_stale);
    }
};

/// See painted_parts.h.
struct PaintedParts {
    int texture = 0;
    int mold = 0;                            ///< the number of the mold that the parts show on
    Box<float> bounds = {vec3(-1), vec3(1)}; ///< see painted_bounds()

    void serialize(Archive& archive) {
        archive("texture", texture);
        archive("mold", mold);
        archive("bounds", bounds);
    }
};

struct Goo {
    OozeGooId id;
    OozeGooDef def; ///< `volume` is kept current, and the pointers are cleared
    GooBody body;
    int particles;
    Look look;
    GooControls controls;
    std::optional<OozeGooId> merge_target; ///< the goo that this goo merges into on touch
    double pending_volume = 0;             ///< m^3 of growth not yet turned into particles
    double automatic_cell_size = 0;        ///< m, at full quality; 0 if the goo or its world sets the cell size
    double wanted_cell_size = 0;           ///< m; 0 unless the goo waits to be resampled for its quality
    Dyes dyes{};
    bool is_poured = false; ///< the goo began empty, and `def.volume` is the volume that its presets suit
    int pour_pause = 0;     ///< steps for which taps must wait, so that an edit can see all of the particles
    Cohorts cohorts{};      ///< kept only for goo with a lifetime
    PaintedParts painted{};
    int expression = 0;
    uint64_t revision = 1; ///< rises whenever a particle or its colour changes
    bool is_paused = false;
    DrawLayers draw_layers{};
    /// m/s, from kicks and jumps in the last steps, newest first. A state from the GPU does not show them yet.
    std::array<dvec3, 2> recent_kicks{};

    /// The textures are stored by their numbers, and are not checked.
    void serialize(Archive& archive, MoldLibrary& molds);
    /// Paused goo is on no layer, so that nothing meets it.
    Layers layers() const { return {is_paused ? 0 : def.layers, def.mask}; }
    vec3 absorption_of(const Particle& particle) const {
        return dyes.contrast > 0 ? max(dyes.base + dyes.contrast * unpack_dye(particle.dye), 0.0f) : look.absorption;
    }
    /// Stringy goo with no mold draws its strays back, and they are not shown meanwhile; see is_stray().
    bool makes_spray() const { return controls.hold() > 0 || stringiness_of(def) == 0; }
    bool has_paint() const { return def.face != 0 || def.pattern != 0 || painted.texture != 0; }
    bool has_face() const { return controls.eye_count() > 0 || def.face != 0; }
    double mass() const { return body.material.density * volume_of(particles, body.cell_size); }
};

/// Creates, commands, splits, merges and destroys a world's bodies of goo. Indices are the same as in the solver.
class GooBodies {
public:
    GooBodies(const OozeWorldDef& def, std::unique_ptr<GooSolver> solver, Models& models);

    OozeGooId add(const OozeGooDef& def, const Level& level);
    void remove(int index);
    void close_gaps();
    /// Splits a body by a plane through `point`, or through the body's centre if there is no point. Returns the half in
    /// front of the plane.
    OozeGooId split(int index, dvec3 normal, std::optional<dvec3> point, const Level& level);
    void merge_on_touch(int index, int other);
    void teleport(int index, dvec3 center, std::optional<dvec3> velocity, const Level& level);
    /// Moves a body instantly, keeping its velocity and its commands under way.
    void translate(int index, dvec3 by, const Level& level);
    /// Adds `volume` m^3 to a body. The volume may be negative. Particles come or go a layer at a time.
    void grow(int index, double volume);
    /// Changes a body's cell size, keeping its mass and momentum; on the GPU, two steps later. Returns false if the
    /// world has no room for the particles.
    bool resample(int index, double cell_size, const Level& level);
    void tune(int index, const OozeGooDef& def);
    /// See ooze_goo_redefine().
    void redefine(int index, const OozeGooDef& def, const Level& level);
    void set_layers(int index, Layers layers);
    void set_paused(int index, bool is_paused);
    /// See ooze_body_save() and ooze_body_load().
    void save_body(int index, Archive& archive);
    void load_body(int index, Archive& archive, const Level& level);
    /// Applies an impulse (N s), which wakes the body only if the impulse is strong.
    void nudge(int index, dvec3 impulse);
    /// Like nudge(), for a correction to the last step. A strong impulse is applied immediately if the solver allows.
    void correct(int index, dvec3 impulse);
    /// If `seconds` is 0, the duration is chosen to suit the body's size.
    void morph(int index, int shape, double seconds);
    /// Wakes whatever sleeps in the box.
    void disturb(const Box<double>& box) { disturbances_.add(box); }

    /// Also marks the textures that goo uses.
    void free_unused_molds(Cleanup cleanup);

    /// Makes an empty goo that began so suit a tap of this radius.
    void suit_tap(int index, double tap_radius);
    /// Adds particles of one colour. A goo that is empty needs at least kMinParticles.
    void pour(int index, Vector<Particle> particles, vec3 absorption);
    /// Keeps only these particles, in rising order, or none if they are too few.
    void keep(int index, std::span<const int> kept, const Level& level);
    /// Holds the goo at a tap's mouth during the next step.
    void add_nozzle(int index, const GooGrip& grip) { nozzles_.emplace_back(index, grip); }
    void paint(int index, dvec3 center, double radius, vec3 absorption);
    /// Waits for the GPU if the goo has several colours.
    vec3 absorption_near(int index, dvec3 point);
    double room_for_particles() const { return double(kMaxParticles - particles_); }

    /// Merges, grows, resamples and mixes, before a step. Both return whether a mold may have become unused.
    bool edit(const Level& level);
    bool step(const Probes& probes, bool profiling);

    bool has(OozeGooId id) const { return ids_.has(id); }
    int live_count() const { return ids_.count(); }
    int index_of(OozeGooId id) const { return ids_.dense_index_of(id); }
    /// The count includes the gaps that removals have left.
    int count() const { return int(goos_.size()); }
    Goo& operator[](int index) { return goos_[index]; }
    const Goo& operator[](int index) const { return goos_[index]; }
    dvec3 gravity() const { return gravity_; }
    GooSolver& solver() const { return *solver_; }
    MoldLibrary& molds() { return molds_; }
    GooCommands goo_commands(int index) const {
        return goos_[index].controls.goo_commands(goos_[index].body, gravity_);
    }
    /// These two are as of the solver's state(). The base is the point under the centre about which a body breathes.
    dvec3 center_of_eyes(int index) const;
    dvec3 base_of(int index) const;
    int steps_to_take(int wanted) { return solver_->steps_to_take(wanted); }
    dvec3 drift_of(int index) const { return solver_->drift_of(index); }
    /// The estimated displacement since the solver's state(), which allows for gravity and for walls.
    dvec3 unseen_drift_of(int index, const Probes& probes) const;
    /// Each box in the tree bounds a body's surface, both as last reported and after drift_of().
    const BoxTree& tree() const { return tree_; }
    /// Returns the split, merge and loss events since the last call.
    Vector<OozeEvent> take_events() { return std::exchange(pending_events_, {}); }
    void serialize(Archive& archive);
    /// The world's cell size, or else the coarsest automatic one, in metres.
    double cell_size() const;
    /// A body's cell size before any resampling, in metres.
    double full_cell_size(int index) const {
        return goos_[index].def.cell_size > 0 ? goos_[index].def.cell_size
                                              : max(cell_size_, goos_[index].automatic_cell_size);
    }
    /// Changes whenever any particle does.
    uint64_t revision() const { return revision_; }

private:
    /// Checks a definition's shape, gait and textures, and returns a goo with no id, size or particles.
    Goo make_goo(const OozeGooDef& def);
    PaintedParts paint_parts(const OozeGooDef& def, const Mold& mold);
    /// The part of redefine() that needs no asset. Returns false if the world has no room for the new cells.
    bool take_eyes_and_cells(int index, const OozeGooDef& def, const Level& level);
    OozeGooId add_empty(const OozeGooDef& def);
    /// Lets a body's controls see where it is, and reports its footfall.
    void prepare(int index, const Probes& probes);
    void note_kicks(int index, const GooCommands& commands);
    /// Gives an empty goo the presets, look and cells of a body with this volume.
    void suit_volume(Goo& goo, double volume);
    /// Another body's automatic cells if they suit this volume, or else those that give it so many particles.
    double choose_cell_size(double volume, double particles) const;
    double first_cell_size(const OozeGooDef& def) const;
    /// What a body's `automatic_cell_size` should be at this volume.
    double suited_cell_size(const Goo& goo, double volume) const;
    bool has_room_for_cells(const Goo& goo, double cell_size) const;
    /// Resamples a body whose cells are not those wanted, or else adds or removes some of its pending volume. A body
    /// that has no room to grow drops that volume.
    void resize_particles(int index, const Level& level);
    bool change_volume(Goo& goo, ParticleSet& particle_set, size_t wanted, const Level& level) const;
    /// Sets a body's size from its particles, and resolves its presets for the new size.
    void resize(Goo& goo, size_t particles, double cell_size, double density);
    void resize(Goo& goo, const ParticleSet& particle_set, double density) {
        resize(goo, particle_set.particles.size(), particle_set.cell_size, density);
    }
    /// Whether these are as many particles as the body has. If a tap has added some since, it is paused.
    bool is_whole(int index, const ParticleSet& recent);
    /// The change that gives the goo's dyes full contrast about `base`. Call recolor() next.
    Recoloring rebase(Goo& goo, vec3 base);
    void mix_colors(int index);
    /// Gives two bodies that are about to merge dyes about one base, if their colours differ.
    void share_dyes(int index, int other, ParticleSet& own, ParticleSet& theirs);
    void update_tree(int index);
    /// See GooSolver. Each recent particle is marked as a copy of itself.
    std::optional<ParticleSet> recent_particles(int index);
    ParticleSet estimate_particles(int index) const;
    Placement placement_after(int index, dvec3 move, const Level& level) const;
    /// A body's solver state, with the sockets at their rest positions in the mold.
    BodyState state_for(const Goo& goo, const Character& character) const;
    /// Gives the first of `sources` these particles, and the momentum of all the sources.
    void remake(ParticleSet after, double density, std::span<const EditSource> sources, const Level& level);
    void note_edit(int index);
    void note_change(Goo& goo) { goo.revision = ++revision_; }
    void report_lost(const Goo& goo, dvec3 position);
    /// Returns whether a body has fallen out of the level, and stops the body if so. An endless fall would need ever
    /// more substeps.
    bool stop_if_lost(int index, dvec3 gravity, const Level& level);
    void merge_touching(const Level& level);
    void merge(int index, int other, ParticleSet own, ParticleSet theirs, const Level& level);

    dvec3 gravity_;
    StepSettings settings_;
    uint32_t next_seed_;
    double cell_size_, fall_limit_;
    uint64_t revision_ = 1;
    int64_t particles_ = 0; ///< the total over all bodies
    Disturbances disturbances_;
    BoxTree tree_;

    Vector<std::pair<int, GooGrip>> nozzles_;
    Vector<OozeEvent> pending_events_;
    ScratchPool scratch_;
    Models& models_;
    MoldLibrary molds_;
    Vector<PosedBall> posed_balls_;
    std::unique_ptr<GooSolver> solver_;
    Vector<Goo> goos_;
    IdPool<OozeGooId> ids_{"goo"};
};

} // namespace ooze
