#include "world/softs.h"

#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>

#include "soft/primitives.h"

namespace ooze {

std::pair<int, double> Softs::model_for(const OozeSoftDef& def) {
    if (def.shape == OOZE_SOFT_MODEL) return {def.model, def.scale};
    const bool is_box = def.shape == OOZE_SOFT_BOX;
    const float size = is_box ? max_of(load3(def.box)) : def.sphere;
    const vec3 sides = is_box ? load3(def.box) / size : vec3(0);
    const int divisions = def.divisions > 0 ? def.divisions : is_box ? 1 : 4;
    if (is_box && !(-max_of(-sides) >= 1e-3f))
        throw Error(OOZE_BAD_ARGUMENT, "the box is flat, but its shortest side must be a thousandth of its longest or more", "box");
    const std::array key = {sides.x, sides.y, sides.z, float(divisions)};
    if (!primitives_.contains(key))
        primitives_.emplace(key, is_box ? soft::add_box(sides, divisions, models_) : soft::add_ball(divisions, models_));
    return {primitives_.at(key), double(size) * def.scale};
}

const SoftKind& Softs::kind_for(int model, int max_points) {
    if (const auto known = kinds_.find({model, max_points}); known != kinds_.end()) return known->second;
    const Model& mesh = models_.get(model);
    const std::span vertices = models_.vertices_of(mesh);
    soft::Patch patch;
    for (const Vertex& vertex : vertices) patch.points.push_back(vertex.position);
    for (const uvec4& triangle : models_.triangles_of(mesh)) patch.faces.emplace_back(triangle);
    soft::Form form = soft::make_form(std::move(patch), max_points);
    const soft::Rig rig = soft::add_rig(form, vertices, rigs_);
    return kinds_.emplace(std::pair(model, max_points), SoftKind{model, std::move(form), rig}).first->second;
}

OozeSoftId Softs::add(const OozeSoftDef& def) {
    constexpr int kMaxBodies = 60'000;
    constexpr double kDensity = 1000, kSmallest = 1e-3, kLargest = 1e3;
    if (solver_.count() >= kMaxBodies)
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("a world holds at most {} soft bodies", kMaxBodies));
    glm::quat turn(def.orientation[3], def.orientation[0], def.orientation[1], def.orientation[2]);
    if (length(turn) < 1e-3f) throw Error(OOZE_BAD_ARGUMENT, "orientation is zero but must be a unit quaternion", "orientation");
    turn = normalize(turn);
    const auto [model, scale] = model_for(def);
    const double size = scale * max_of(models_.get(model).bounds.size());
    if (!(size >= 0.999 * kSmallest && size <= kLargest)) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("the body is {:g} m long but must be from {:g} to {:g} m; change its scale", size, kSmallest, kLargest),
                    "scale");
    }
    const SoftKind& kind = kind_for(model, def.max_points);
    const double volume = max(kind.form.volume, 1e-3f) * size * size * size;
    const soft::Body::Settings settings = {
        .size = size,
        .mass = given_or(def.mass, kDensity * volume),
        .stiffness = def.stiffness,
        .spring_constant = def.spring_constant != OOZE_FROM_PRESET ? std::optional<double>(def.spring_constant) : std::nullopt,
        .damping = def.damping,
        .friction = def.friction};
    solver_.add({kind.form, settings, load3(def.position) + glm::dquat(turn) * kind.form.center * scale, turn, load3(def.velocity)});
    skins_.push_back({&kind, look_for(def, volume), vec4(load3(def.color), min(def.color[3], 1.0f)), def.visible != 0});
    ++revision_;
    return ids_.append();
}

void Softs::remove(OozeSoftId id) {
    solver_.remove(index_of(id));
    skins_.erase(skins_.begin() + index_of(id));
    ids_.erase(id);
    ++revision_;
}

void Softs::step(const Level& level) {
    solver_.step(level);
    revision_ += solver_.substeps() > 0 ? 1 : 0;
}

std::vector<Vertex> Softs::carried(int index) const {
    std::vector<vec3> points;
    for (const soft::Point& point : solver_[index].points()) points.push_back(point.position);
    const SoftKind& kind = *skins_[index].kind;
    return soft::carry(kind.rig, rigs_, models_.vertices_of(models_.get(kind.model)), points);
}

} // namespace ooze
