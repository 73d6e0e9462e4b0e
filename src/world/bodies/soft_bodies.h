#pragma once

#include "core/containers.h"
#include "core/id_pool.h"
#include "goo/presets.h"
#include "soft/rig.h"
#include "soft/soft_solver.h"
#include "world/bodies/draw_layers.h"

namespace ooze {

/// A model, and the data computed once for all soft bodies of the model.
struct SoftBodyAsset {
    int model;
    soft::RestShape rest_shape;
    soft::SkinRig rig;
    uint64_t last_used = 0; ///< the value of the creation counter when the asset was last used

    /// The rig is a cache, which SoftBodies::serialize_rigs() stores.
    void serialize(Archive& archive) {
        archive("model", model);
        rest_shape.serialize(archive);
    }
};

/// The data for drawing one soft body.
struct SoftBodyVisual {
    OozeSoftId id;
    const SoftBodyAsset* kind;
    Look look;
    vec4 color;
    bool is_visible;
    Vector<vec3> moves{}; ///< each point's displacement in the last step, if drawing interpolates
    DrawLayers draw_layers{};
};

/// A world's soft bodies, in the order added.
class SoftBodies {
public:
    SoftBodies(const OozeWorldDef& def, Models& models, Threads& threads) : models_(models), solver_(def, threads) {}

    OozeSoftId add(const OozeSoftDef& def);
    void remove(OozeSoftId id);
    void close_gaps();
    void translate(int index, dvec3 by);
    /// Call before and after a body jumps to another place, or changes what it meets.
    void note_jump(int index);
    DrawLayers& draw_layers(int index) { return visuals_[index].draw_layers; }
    /// Frees the assets that no body uses, except those of models that the host holds, and a few boxes and spheres.
    void free_unused_soft_assets(Cleanup cleanup);
    void mark_models();
    void step(const Level& level, bool keeps_displacements);
    /// Call when the interpolation time changes, so that moving bodies are redrawn.
    void touch() { revision_ += solver_.substeps() > 0 ? 1 : 0; }
    void serialize(Archive& archive);

    bool has(OozeSoftId id) const { return ids_.has(id); }
    int index_of(OozeSoftId id) const { return ids_.dense_index_of(id); }
    soft::SoftSolver& solver() { return solver_; }
    const soft::SoftSolver& solver() const { return solver_; }
    const SoftBodyVisual& skin(int index) const { return visuals_[index]; }
    /// The deformed vertices of a body's model, relative to the body's origin.
    Vector<Vertex> carried(int index) const;
    const Vector<vec4>& rigs() const { return rigs_; }
    /// Changes whenever rigs() changes other than by appending.
    uint64_t rig_revision() const { return rig_revision_; }
    int live_count() const { return ids_.count(); }
    /// Changes whenever a point may have moved.
    uint64_t revision() const { return revision_; }

private:
    struct ModelChoice {
        int drawn, simulated; ///< model indices; both models use the same units
        double scale;         ///< metres per model unit
    };

    ModelChoice models_for(const OozeSoftDef& def);
    /// The model of a box, or of a sphere if `sides` is zero.
    int primitive(vec3 sides, int divisions, float rounding);
    SoftBodyAsset& asset_for(const ModelChoice& choice, int max_points);
    void serialize_rigs(Archive& archive);

    Models& models_;
    OrderedMap<std::array<float, 5>, int> primitives_;     ///< models, by sides, divisions and rounding
    OrderedMap<std::array<int, 3>, SoftBodyAsset> assets_; ///< by drawn model, simulated model and max_points
    Vector<vec4> rigs_;
    soft::SoftSolver solver_;
    Vector<SoftBodyVisual> visuals_;
    IdPool<OozeSoftId> ids_{"soft body"};
    uint64_t revision_ = 1, rig_revision_ = 0, created_count_ = 0;
};

} // namespace ooze
