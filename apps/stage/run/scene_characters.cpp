#include "stage/run/scene_characters.h"

#include "stage/import/rig.h"

namespace stage {

ShapeRig::ShapeRig(const Scene& scene, const Mesh& mesh) {
    if (!mesh.rig || !scene.plays_clips_of(mesh.rig)) return;
    mesh.rig->list_bones(bones_, weights_);
    bone_count_ = mesh.rig->nodes.size();
}

OozeRig ShapeRig::view() const {
    return bone_count_ > 0 ? OozeRig{bones_.data(), weights_.data(), bone_count_} : OozeRig{};
}

void SceneCharacters::reset(const Scene& scene) {
    characters_.assign(std::max(scene.goo_names.size(), scene.goos.size()), {});
    for (size_t i = 0; i < scene.goos.size(); ++i)
        characters_[i] = {scene.goos[i].mesh.rig.get(), scene.goos[i].animation, 0, scene.goos[i].gaze};
}

void SceneCharacters::note(const Event& event) {
    Character& character = characters_[event.body];
    if (event.action == Action::kMorph) character.shape_rig = event.shape.mesh.rig.get();
    if (event.action == Action::kSplit) characters_[event.other] = character;
    if (event.action == Action::kLookAt) character.gaze = event.gaze;
    if (event.action != Action::kPlay) return;
    character.animation = event.clip;
    character.first_step = event.step;
}

void SceneCharacters::update(OozeWorld* world, std::span<const OozeGooId> goos, int step,
                             const std::function<BodyExtent(const std::string& name)>& extent_of) const {
    constexpr double kMaxCoordinate = 1e7; // m; a collider may drift beyond the library's range
    for (size_t i = 0; i < characters_.size(); ++i) {
        if (ooze_goo_exists(world, goos[i]) == 0) continue;
        const auto& [shape_rig, animation, first_step, gaze] = characters_[i];
        const std::optional<dvec3> target =
            gaze.body.empty() ? gaze.point : clamp(extent_of(gaze.body).center, -kMaxCoordinate, kMaxCoordinate);
        check(ooze_goo_look_at(world, goos[i], target ? &target->x : nullptr));
        if (!animation.rig || animation.rig.get() != shape_rig) continue;
        const Rig::Clip& clip = shape_rig->clips[animation.clip];
        const double seconds = (step + 1 - first_step) * OOZE_STEP_SECONDS;
        const std::vector<glm::mat4> matrices = shape_rig->bone_matrices(shape_rig->sample(
            clip, animation.loops && clip.duration > 0 ? std::fmod(seconds, clip.duration) : seconds));
        // The playground can morph a goo behind the scene's back, and then the goo takes no pose.
        const OozeResult result = ooze_goo_pose(world, goos[i], &matrices[0][0].x, matrices.size());
        if (result != OOZE_BAD_ARGUMENT) check(result);
    }
}

} // namespace stage
