#include "world/bodies/soft_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "soft/primitives.h"

namespace ooze {

int SoftBodies::primitive(vec3 sides, int divisions, float rounding) {
    const std::array key = {sides.x, sides.y, sides.z, float(divisions), rounding};
    if (!primitives_.contains(key)) {
        primitives_.emplace(key, sides != vec3(0) ? soft::add_box(sides, divisions, rounding, models_)
                                                  : soft::add_ball(divisions, models_));
        models_.release(primitives_.at(key));
    }
    return primitives_.at(key);
}

SoftBodies::ModelChoice SoftBodies::models_for(const OozeSoftDef& def) {
    if (def.shape == OOZE_SOFT_MODEL) {
        models_.get_held(def.model);
        return {def.model, def.model, def.scale};
    }
    if (def.shape == OOZE_SOFT_SPHERE) {
        const int divisions = def.divisions > 0 ? def.divisions : 4;
        return {primitive(vec3(0), def.rounding > 0 ? 3 * divisions : divisions, 0), primitive(vec3(0), divisions, 0),
                double(def.sphere) * def.scale};
    }
    const float size = max_of(load3(def.box));
    const vec3 sides = load3(def.box) / size;
    if (!all(greaterThanEqual(sides, vec3(1e-3f))))
        throw Error(OOZE_BAD_ARGUMENT,
                    "the box is flat, but its shortest side must be a thousandth of its longest or more", "box");
    const int divisions = max(def.divisions, 1);
    return {primitive(sides, def.rounding > 0 ? 3 * divisions : divisions, def.rounding),
            primitive(sides, divisions, 0), double(size) * def.scale};
}

SoftBodyAsset& SoftBodies::asset_for(const ModelChoice& choice, int max_points) {
    const std::array key = {choice.drawn, choice.simulated, max_points};
    if (const auto known = assets_.find(key); known != assets_.end()) return known->second;
    const Model& mesh = models_.get(choice.simulated);
    soft::TriangleMesh patch;
    for (const Vertex& vertex : models_.vertices_of(mesh)) patch.points.push_back(vertex.position);
    for (const uvec4& triangle : models_.triangles_of(mesh)) patch.faces.emplace_back(triangle);
    soft::RestShape rest_shape = soft::make_rest_shape(std::move(patch), max_points);
    const soft::SkinRig rig = soft::add_rig(rest_shape, models_.vertices_of(models_.get(choice.drawn)), rigs_);
    return assets_.emplace(key, SoftBodyAsset{choice.drawn, std::move(rest_shape), rig}).first->second;
}

OozeSoftId SoftBodies::add(const OozeSoftDef& def) {
    constexpr int kMaxSofts = 60'000;
    constexpr double kDensity = 1000, kSmallest = 1e-3, kLargest = 1e3;
    if (ids_.count() >= kMaxSofts)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} soft bodies", kMaxSofts));
    glm::quat rotation(def.orientation[3], def.orientation[0], def.orientation[1], def.orientation[2]);
    if (length(rotation) < 1e-3f)
        throw Error(OOZE_BAD_ARGUMENT, "orientation is zero but must be a unit quaternion", "orientation");
    rotation = normalize(rotation);
    const ModelChoice choice = models_for(def);
    const double scale = choice.scale, size = scale * max_of(models_.get(choice.drawn).bounds.size());
    if (!(size >= 0.999 * kSmallest && size <= kLargest)) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("the body is {:g} m long but must be from {:g} to {:g} m; change its scale", size,
                                kSmallest, kLargest),
                    "scale");
    }
    SoftBodyAsset& asset = asset_for(choice, def.max_points);
    asset.last_used = ++created_count_;
    const double volume = max(asset.rest_shape.volume, 1e-3f) * size * size * size;
    const soft::SoftBody::Settings settings = {.size = size,
                                               .mass = given_or(def.mass, kDensity * volume),
                                               .stiffness = def.stiffness,
                                               .spring_constant = def.spring_constant != OOZE_FROM_PRESET
                                                                      ? std::optional<double>(def.spring_constant)
                                                                      : std::nullopt,
                                               .damping = def.damping,
                                               .friction = def.friction};
    solver_.add({asset.rest_shape, settings,
                 load3(def.position) + glm::dquat(rotation) * asset.rest_shape.center * scale, rotation,
                 load3(def.velocity)});
    solver_[solver_.count() - 1].layers = {def.layers, def.mask};
    visuals_.push_back({ids_.append(), &asset, look_for(def, volume), vec4(load3(def.color), min(def.color[3], 1.0f)),
                        def.visible != 0});
    ++revision_;
    return visuals_.back().id;
}

void SoftBodies::remove(OozeSoftId id) {
    solver_.remove(ids_.erase(id));
    if (ids_.is_mostly_gaps()) close_gaps();
}

void SoftBodies::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(visuals_);
    solver_.close_gaps(gaps);
    ++revision_;
}

void SoftBodies::translate(int index, dvec3 by) {
    solver_.translate(index, by);
    ++revision_;
}

void SoftBodies::note_jump(int index) {
    solver_.note_jump(index);
    visuals_[index].moves.clear();
    ++revision_;
}

void SoftBodies::free_unused_soft_assets(Cleanup cleanup) {
    constexpr size_t kSpareAssets = 8; // kept so that throwing boxes does not rebuild their springs each time
    OrderedSet<const SoftBodyAsset*> kept;
    for (const SoftBodyVisual& skin : visuals_) kept.insert(skin.kind);
    OrderedSet<int> primitive_models;
    for (const auto& [key, model] : primitives_) primitive_models.insert(model);
    Vector<const SoftBodyAsset*> spares;
    for (const auto& [key, asset] : assets_) {
        if (models_.is_held(asset.model)) kept.insert(&asset);
        if (primitive_models.contains(asset.model) && !kept.contains(&asset)) spares.push_back(&asset);
    }
    std::ranges::stable_sort(spares, std::greater(), &SoftBodyAsset::last_used);
    spares.resize(cleanup == Cleanup::kFull ? 0 : min(spares.size(), kSpareAssets));
    kept.insert(spares.begin(), spares.end());
    std::erase_if(assets_, [&](const auto& entry) { return !kept.contains(&entry.second); });

    // Drop the primitive models and the rigs that no remaining asset uses.
    OrderedSet<int> used_models;
    Compaction compaction;
    for (const auto& [key, asset] : assets_) {
        used_models.insert({key[0], key[1]});
        compaction.keep(asset.rig.first,
                        asset.rig.springs + int(asset.rest_shape.network.springs.size()) - asset.rig.first);
    }
    std::erase_if(primitives_, [&](const auto& entry) { return !used_models.contains(entry.second); });
    if (!compaction.apply(rigs_, cleanup)) return;
    for (auto& [key, asset] : assets_) {
        const int shift = compaction.new_index(asset.rig.first) - asset.rig.first;
        for (int* offset : {&asset.rig.first, &asset.rig.bindings, &asset.rig.springs}) *offset += shift;
    }
    ++rig_revision_;
    ++revision_;
}

void SoftBodies::mark_models() {
    for (const auto& [key, asset] : assets_) {
        models_.mark_used(key[0]);
        models_.mark_used(key[1]);
    }
}

void SoftBodies::step(const Level& level, bool keeps_displacements) {
    // A displacement is built in two halves: minus the position before the step, plus the position after the step.
    Vector<dvec3> origins(keeps_displacements ? visuals_.size() : 0);
    for (size_t i = 0; i < visuals_.size(); ++i) {
        const soft::SoftBody& body = solver_[int(i)];
        revision_ += visuals_[i].moves.empty() ? 0 : 1;
        visuals_[i].moves.clear();
        if (!keeps_displacements || body.is_asleep) continue;
        origins[i] = body.origin();
        for (const soft::MassPoint& point : body.points()) visuals_[i].moves.push_back(-point.position);
    }
    solver_.step(level);
    for (size_t i = 0; i < origins.size(); ++i) {
        const soft::SoftBody& body = solver_[int(i)];
        for (size_t k = 0; vec3 & move : visuals_[i].moves)
            move += body.points()[k++].position + vec3(body.origin() - origins[i]);
    }
    touch();
}

void SoftBodies::serialize_rigs(Archive& archive) {
    Vector<SoftBodyAsset*> assets;
    for (auto& [key, asset] : assets_) assets.push_back(&asset);
    const bool has_rigs = archive.cache("rigs", layout_hash<1, soft::SkinRig>(), [&] {
        archive("entries", rigs_);
        archive.each_existing("assets", assets, [&](SoftBodyAsset* asset) { serialize_fields(archive, asset->rig); });
    });
    for (SoftBodyAsset* asset : assets) {
        const Model& model = models_.get(asset->model);
        if (!has_rigs) asset->rig = soft::add_rig(asset->rest_shape, models_.vertices_of(model), rigs_);
        const soft::SkinRig& rig = asset->rig;
        archive.expect(rig.first >= 0 && rig.first <= rig.bindings &&
                       rig.springs == rig.bindings + 2 * int64_t(model.vertices) &&
                       is_within(rig.springs, std::ssize(asset->rest_shape.network.springs), rigs_.size()));
    }
}

void SoftBodies::serialize(Archive& archive) {
    archive("primitives", primitives_);
    archive("assets", assets_);
    serialize_rigs(archive);
    archive("ids", ids_);
    OrderedMap<const SoftBodyAsset*, std::array<int, 3>> keys;
    for (const auto& [key, asset] : assets_) keys[&asset] = key;
    archive.each("visuals", visuals_, [&](SoftBodyVisual& visual) {
        const auto asset = assets_.find(archive.pass("asset", keys[visual.kind]));
        archive.expect(asset != assets_.end());
        visual.kind = &asset->second;
        archive("id", visual.id);
        archive("look", visual.look);
        archive("color", visual.color);
        archive("is_visible", visual.is_visible);
        archive("draw_layers", visual.draw_layers);
        if (!archive.is_loading()) return;
        archive.expect(ids_.is_at(visual.id, solver_.count()));
        solver_.add({visual.kind->rest_shape, {.size = 1, .mass = 1}, dvec3(0), {1, 0, 0, 0}, vec3(0)});
    });
    archive.expect(solver_.count() == ids_.count());
    archive("solver", solver_);
}

Vector<Vertex> SoftBodies::carried(int index) const {
    Vector<vec3> points;
    for (const soft::MassPoint& point : solver_[index].points()) points.push_back(point.position);
    const SoftBodyAsset& asset = *visuals_[index].kind;
    return soft::carry(asset.rig, rigs_, models_.vertices_of(models_.get(asset.model)), points);
}

} // namespace ooze
