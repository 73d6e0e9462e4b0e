#pragma once

#include <functional>

#include "stage/run/extent.h"
#include "stage/scene/scene.h"

namespace stage {

/// The bones of a mesh's vertices, for a shape whose clips the scene plays, and otherwise nothing.
class ShapeRig {
public:
    ShapeRig(const Scene& scene, const Mesh& mesh);
    OozeRig view() const;

private:
    std::vector<uint32_t> bones_;
    std::vector<float> weights_;
    size_t bone_count_ = 0;
};

/// Plays the clips of a scene's goos, and aims their eyes. Goos are numbered as in the scene's goo_names. All of the
/// state follows from the scene's events, so a snapshot needs none of it.
class SceneCharacters {
public:
    void reset(const Scene& scene);
    /// Notes what an event on a goo changes.
    void note(const Event& event);
    /// Call before each step.
    void update(OozeWorld* world, std::span<const OozeGooId> goos, int step,
                const std::function<BodyExtent(const std::string& name)>& extent_of) const;

private:
    struct Character {
        const Rig* shape_rig; ///< of the shape that the goo has, or is morphing to
        ClipChoice animation;
        int first_step = 0;
        GazeTarget gaze;
    };

    std::vector<Character> characters_;
};

} // namespace stage
