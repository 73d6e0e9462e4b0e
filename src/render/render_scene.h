#pragma once

#include <functional>

#include "world/bodies/emitters.h"
#include "world/bodies/softs.h"
#include "world/bodies/sprites.h"
#include "world/bodies/trails.h"

namespace ooze {

class World;

/// A body of goo as the renderer needs it. SI units.
struct Subject {
    Box<double> bounds; ///< of its particles, or larger
    double cell_size;
    double radius; ///< of the ball with its volume
    Look look;
    int particles = 0;
    vec3 up{0, 1, 0};
    MoldBlend mold{};
    bool has_eyes = false;
    float blink = 0;
    bool is_asleep = false;
    uint32_t seed = 0;
    float swell = 1; ///< a factor on the fill, which gives back what blurring takes from a round body
    float lead = 0;  ///< steps by which it is drawn back along its way
    dvec3 shift{0};  ///< roughly how far that takes it

    double eye_radius() const { return has_eyes ? 0.19 * radius : 0; }
    /// By which its surface and eyes may reach beyond its particles.
    double margin() const { return max(2 * cell_size, 2 * eye_radius()); }
    Box<double> drawn_bounds() const { return bounds.grown(margin() + length(shift)); }
};

/// A model, as it is deformed and how it looks.
struct MeshSubject {
    dvec3 root;
    crawl::Pose pose; ///< of a soft body, only its size and axes
    const Model* model;
    Look look;
    Box<float> bounds;                ///< from its root
    Box<float> likely_bounds;         ///< which hold its shadow's source
    vec4 change;                      ///< in a step: see Crawler::last_change()
    float wiggle = 0;                 ///< radii
    float wiggle_phase = 0;           ///< radians
    vec4 coat{0};                     ///< see OozeSoftDef::color
    const soft::Body* body = nullptr; ///< null for a crawler, and so is the next
    const soft::Rig* rig = nullptr;
    std::span<const vec3> moves{}; ///< of its points in the last step, if they are drawn back
};

struct RenderScene {
    Vector<Subject> bodies;
    uint64_t revision = 0; ///< while it stays the same, so does the fill
    double seconds = 0;    ///< the time that is drawn
    double lead = 0;       ///< seconds by which the world is ahead of that
    /// Called only if something is in view, since it may take work.
    std::function<FillView()> fill;
    std::span<const float> mold_values;

    Vector<MeshSubject> meshes; ///< crawlers first
    const Softs* softs = nullptr;
    std::span<const Spoor> trails;
    const Sprites* sprites = nullptr;
    const Emitters* emitters = nullptr;
    const Models* models = nullptr; ///< these two are not needed by goo
    const Probe* probe = nullptr;
};

RenderScene subjects_of(World& world);
/// Throws for a crawler that has no mesh.
MeshSubject subject_of(World& world, const CrawlerBody& hunter);
MeshSubject subject_of(World& world, int soft);
/// With no bodies.
RenderScene scenery_of(World& world);

} // namespace ooze
