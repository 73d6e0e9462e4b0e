#pragma once

#include "core/containers.h"
#include "core/id_pool.h"
#include "goo/presets.h"
#include "soft/rig.h"
#include "soft/solver.h"

namespace ooze {

/// A model, and all that is worked out once for its bodies.
struct SoftKind {
    int model;
    soft::Form form;
    soft::Rig rig;
    uint64_t last_made = 0; ///< when a body of it was, by the count of all bodies made

    void serialize(Archive& archive) {
        archive(model, form);
        archive.record(rig);
    }
};

/// What is drawn of a soft body.
struct SoftSkin {
    OozeSoftId id;
    const SoftKind* kind;
    Look look;
    vec4 color;
    bool is_visible;
    Vector<vec3> moves{}; ///< of its points in the last step, if that is to be drawn in part
};

/// A world's soft bodies, in the order added.
class Softs {
public:
    Softs(const OozeWorldDef& def, Models& models, Threads& threads) : models_(models), solver_(def, threads) {}

    OozeSoftId add(const OozeSoftDef& def);
    void remove(OozeSoftId id);
    void close_gaps();
    void translate(int index, dvec3 by);
    /// Of the kinds that no body has, it keeps those of models that the host holds, and a few boxes and balls.
    void free_unused_kinds(Cleanup cleanup);
    void mark_models();
    void step(const Level& level, bool keeps_moves);
    /// They are to be drawn at another time.
    void touch() { revision_ += solver_.substeps() > 0 ? 1 : 0; }
    void serialize(Archive& archive);

    bool has(OozeSoftId id) const { return ids_.has(id); }
    int index_of(OozeSoftId id) const { return ids_.place_of(id); }
    soft::Solver& solver() { return solver_; }
    const soft::Solver& solver() const { return solver_; }
    const SoftSkin& skin(int index) const { return skins_[index]; }
    /// Its model's vertices, from its body's origin.
    Vector<Vertex> carried(int index) const;
    const Vector<vec4>& rigs() const { return rigs_; }
    /// Changes whenever those do, but for what is appended.
    uint64_t rig_revision() const { return rig_revision_; }
    int live_count() const { return ids_.count(); }
    /// Changes whenever a point may have.
    uint64_t revision() const { return revision_; }

private:
    struct Choice {
        int drawn, simulated; ///< models, in the same units
        double scale;         ///< from those to metres
    };

    Choice models_for(const OozeSoftDef& def);
    /// With no sides, a ball.
    int primitive(vec3 sides, int divisions, float rounding);
    SoftKind& kind_for(const Choice& choice, int max_points);

    Models& models_;
    OrderedMap<std::array<float, 5>, int> primitives_;
    OrderedMap<std::array<int, 3>, SoftKind> kinds_;
    Vector<vec4> rigs_;
    soft::Solver solver_;
    Vector<SoftSkin> skins_;
    IdPool<OozeSoftId> ids_{"soft body"};
    uint64_t revision_ = 1, rig_revision_ = 0, bodies_made_ = 0;
};

} // namespace ooze
