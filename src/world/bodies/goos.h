#pragma once

#include <memory>
#include <optional>

#include "core/containers.h"
#include "core/id_pool.h"
#include "goo/character/controls.h"
#include "goo/regroup.h"
#include "goo/solver.h"
#include "world/bodies/disturbances.h"
#include "world/bodies/goo_limits.h"

namespace ooze {

struct Goo {
    OozeGooId id;
    OozeGooDef def; ///< with its present volume, and no mesh
    GooBody body;
    int particles;
    Look look;
    Controls controls;
    std::optional<OozeGooId> joins; ///< the goo that it is to merge into
    double unfed = 0;               ///< m^3 that it has yet to grow by

    double mass() const { return body.substance.density * particles * std::pow(body.cell_size, 3) / kParticlesPerCell; }
};

/// A world's bodies of goo as they are made, commanded, split, merged and destroyed. They are numbered as in the
/// solver.
class Goos {
public:
    Goos(const OozeWorldDef& def, std::unique_ptr<GooSolver> solver);

    OozeGooId add(const OozeGooDef& def, const Level& level);
    void remove(int index);
    void close_gaps();
    /// Returns the half in front of the plane, which passes through the centre if it has no point.
    OozeGooId split(int index, dvec3 normal, std::optional<dvec3> point);
    void merge_on_touch(int index, int other);
    void teleport(int index, dvec3 center, std::optional<dvec3> velocity, const Level& level);
    /// Moves it at once, with all that it is doing.
    void translate(int index, dvec3 by, const Level& level);
    /// By m^3, which may be negative.
    void grow(int index, double volume, const Level& level);
    /// Keeps its mass and momentum. False if the world has no room for the particles.
    bool resample(int index, double cell_size, const Level& level);
    void tune(int index, const OozeGooDef& def);
    void set_layers(int index, Layers layers);
    /// An impulse that wakes it only if it is strong.
    void nudge(int index, dvec3 impulse);
    /// The same for a correction to the last step. A strong one is applied at once where the solver allows that.
    void correct(int index, dvec3 impulse);
    /// 0 seconds suits the body's size.
    void morph(int index, int shape, double seconds);
    /// Wakes whatever sleeps in the box.
    void disturb(const Box<double>& box) { disturbances_.add(box); }

    void free_unused_molds(Cleanup cleanup);

    /// Returns whether a body has left a mold that others may not use: a morph or a merge has ended.
    bool step(const Level& level, bool profiling);

    bool has(OozeGooId id) const { return ids_.has(id); }
    int live_count() const { return ids_.count(); }
    int index_of(OozeGooId id) const { return ids_.place_of(id); }
    /// With the gaps that removals have left.
    int count() const { return int(goos_.size()); }
    Goo& operator[](int index) { return goos_[index]; }
    const Goo& operator[](int index) const { return goos_[index]; }
    dvec3 gravity() const { return gravity_; }
    GooSolver& solver() const { return *solver_; }
    Molds& molds() { return molds_; }
    Orders orders(int index) const { return goos_[index].controls.orders(goos_[index].body, gravity_); }
    /// How far it is likely to have gone since the solver's glimpse of it.
    dvec3 drift_of(int index) const {
        return solver_->settled_motion(index).velocity * (solver_->age(index) * OOZE_STEP_SECONDS);
    }
    /// Each body's box in it holds the body's surface, as last seen and as it has drifted since.
    const BoxTree& tree() const { return tree_; }
    /// Its splits, merges and losses since this was last called.
    Vector<OozeEvent> take_news() { return std::exchange(news_, {}); }
    void serialize(Archive& archive);
    /// Of goo with none of its own.
    double cell_size() const { return cell_size_; }
    /// Before any resampling.
    double full_cell_size(int index) const {
        return goos_[index].def.cell_size > 0 ? goos_[index].def.cell_size : cell_size_;
    }
    /// Changes whenever any particle does.
    uint64_t revision() const { return revision_; }

private:
    double room_for_particles() const { return double(kMaxParticles - particles_); }
    /// Gives a body the size of a cloud, and the presets that suit that size.
    void resize(Goo& goo, const Cloud& cloud, double density);
    void update_tree(int index);
    /// Waits for the solver.
    Cloud read(int index);
    /// With its sockets where its mold has them.
    BodyState state_for(const Goo& goo, const Character& character) const;
    void refill(int index, Cloud cloud, const Character& character);
    void tell_lost(const Goo& goo, dvec3 place);
    /// Whether it has fallen out of the level, where it would ask for ever more substeps. If so it is stopped.
    bool catch_if_lost(int index, dvec3 gravity, const Level& level);
    void merge_those_that_touch(const Level& level);
    void merge(int index, int other, const Cloud& own, const Cloud& theirs, const Level& level);

    dvec3 gravity_;
    StepSettings settings_;
    uint32_t next_seed_;
    double cell_size_, fall_limit_;
    uint64_t revision_ = 1;
    int64_t particles_ = 0; ///< of all bodies
    Disturbances disturbances_;
    BoxTree tree_;

    Vector<OozeEvent> news_;
    ScratchPool scratch_;
    Molds molds_;
    std::unique_ptr<GooSolver> solver_;
    Vector<Goo> goos_;
    IdPool<OozeGooId> ids_{"goo"};
};

} // namespace ooze
