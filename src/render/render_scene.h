#pragma once

#include <functional>

#include "world/bodies/soft_bodies.h"
#include "world/bodies/sprite_bodies.h"
#include "world/bodies/trail_instances.h"
#include "world/bodies/world_emitters.h"
#include "world/gooey/goo_strings.h"
#include "world/meshes/goo_paint.h"

namespace ooze {

class World;

/// A body of goo as the renderer needs it. SI units.
struct RenderGoo {
    Box<double> bounds; ///< contains every particle
    double cell_size;
    double radius; ///< radius of the sphere with the body's volume
    Look look;
    int particles = 0;
    vec3 up{0, 1, 0};
    MoldBlend mold{};
    int eye_count = 0;
    double eye_radius = 0;
    vec3 eye_color{0}, iris_color{0};
    vec4 gaze{0};     ///< see gaze_of()
    float breath = 1; ///< factor on the size at which the body is drawn, about `base`
    dvec3 base{0};
    float blink = 0;
    bool is_asleep = false;
    uint32_t seed = 0;
    float fill_scale = 1;   ///< factor on the fill that restores the size that blurring takes from a round body
    float lead = 0;         ///< steps by which the simulation is ahead; the body is drawn moved back by as much
    dvec3 shift{0};         ///< approximate displacement due to `lead`
    bool is_hidden = false; ///< culled, drained, or not yet poured
    bool has_spray = true;
    Dyes dyes{};
    Vector<StringRing> rings{}; ///< of its strings
    std::optional<GooPaint> paint{};
    float glitter = 0;
    uint64_t still_shape = 0; ///< the same for as long as the body sleeps, and 0 while it is awake
    dvec3 center{0};          ///< of its mass, at the time that is drawn
    uint64_t identity = 0;    ///< the same for as long as the body's look and amount are; 0 if that is unknown

    /// The distance by which the surface and eyes may reach beyond the particles.
    double margin() const { return max(2 * cell_size, 2 * eye_radius); }
    Box<double> drawn_bounds() const {
        return bounds.grown(margin() + length(shift) + abs(breath - 1) * length(bounds.size()));
    }
};

/// A crawler's or soft body's model, with its deformation and look. SI units.
struct RenderMesh {
    dvec3 root;
    crawl::CrawlerPose pose; ///< a soft body uses only the size and axes
    const Model* model;
    Look look;
    Box<float> bounds;                    ///< relative to `root`
    Box<float> likely_bounds;             ///< tighter bounds, used for the shadow map
    vec4 change;                          ///< motion in one step: see Crawler::last_change()
    float wiggle = 0;                     ///< height of the ripples, in radii
    float wiggle_phase = 0;               ///< radians
    vec4 coat{0};                         ///< see OozeSoftDef::color
    const soft::SoftBody* body = nullptr; ///< null for a crawler, like `rig`
    const soft::SkinRig* rig = nullptr;
    std::span<const vec3> moves{}; ///< each point's motion in the last step, if the body is drawn back
    bool is_hidden = false;
};

struct RenderScene {
    Vector<RenderGoo> bodies;
    uint64_t revision = 0; ///< changes whenever the fill changes
    double seconds = 0;    ///< the simulated time that is drawn
    double lead = 0;       ///< seconds by which the world is ahead of the time that is drawn
    /// Called only if goo is in view, since building the fill may be costly.
    std::function<FillView()> fill;
    std::span<const float> mold_values;

    Vector<RenderMesh> meshes; ///< crawlers first
    const SoftBodies* softs = nullptr;
    std::span<const TrailInstance> trails;
    const Stains* stains = nullptr;
    const SpriteBodies* sprites = nullptr;
    const WorldEmitters* emitters = nullptr;
    const Models* models = nullptr; ///< goo with no paint needs neither `models` nor `probe`
    const LevelProbe* probe = nullptr;
};

/// A body is hidden if all of its layers for the pass are culled.
RenderScene render_scene_of(World& world, uint32_t DrawLayers::*pass = &DrawLayers::picture,
                            uint32_t culled_layers = 0);
/// Throws for a crawler that has no mesh.
RenderMesh render_mesh_of(World& world, const CrawlerBody& crawler_body);
RenderMesh render_mesh_of(World& world, int soft);
/// A scene with the world's time, models and level, but no bodies.
RenderScene empty_render_scene_of(World& world);

} // namespace ooze
