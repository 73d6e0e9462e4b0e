// A host for the renderer alone: goo with an exact fill, over a scene that the test ray-traces.
#pragma once

#include <deque>

#include "goo/cpu/block_table.h"
#include "render/renderer.h"
#include "support/machine.h"

namespace test {

using namespace ooze;

inline constexpr int kSide = 81, kMiddle = 40; ///< pixels
inline constexpr double kIor = 1.33;
inline constexpr float kNowhere = std::numeric_limits<float>::infinity();
inline const Look kClear = {.ior = kIor}, kBlack = {.absorption = vec3(50), .ior = kIor};

/// For unpolarised light that meets a surface at this angle, by Fresnel's sine and tangent laws.
double reflectance(double angle, double ior = kIor);

/// Looks along -Z. A cell is a metre, and by default a pixel is half of one.
struct Lens {
    dvec3 eye{0, 0, 100};
    double height = kSide / 2.0; ///< of the picture; in perspective, at z = 0
    bool is_perspective = false;
    bool is_reversed = true;
    bool has_far_plane = true;
    bool is_flipped = false; ///< the first row is at the bottom
    vec2 jitter{0};
    double behind = 0; ///< how far an orthographic lens sees behind its eye

    glm::dmat4 clip_from_eye() const;
    /// The origin and direction of a pixel's ray.
    std::pair<dvec3, dvec3> ray(ivec2 pixel) const;
};

/// Each pixel's colour, then metres along the view axis or kNowhere.
struct Shot {
    std::vector<vec4> pixels;

    /// The pixel at an offset from the middle of the picture.
    vec4 at(int right, int up = 0) const { return pixels[(kMiddle - up) * kSide + kMiddle + right]; }
    int covered() const;
    vec3 sum() const;
};

/// The colour that a ray meets, then the distance to it or kNowhere.
using Scene = std::function<vec4(dvec3 origin, dvec3 direction)>;
using Distance = std::function<double(dvec3)>;

Distance sphere(double radius, dvec3 center = dvec3(0));
/// A slab through the origin, with its normal turned from +Z toward +X.
Distance slab(double thickness, double degrees = 0);
/// The plane at this z.
Scene wall(double z, std::function<vec3(dvec3)> paint);

class Studio {
public:
    /// Starts with nothing under a white sky.
    explicit Studio(const Lens& lens = {});

    /// The fill falls smoothly over four cells, within `reach` of the origin. Velocities are cells a step.
    void add(const Distance& distance, const Look& look, vec3 velocity = vec3(0), int reach = 24);
    /// Adds a body with the fill that the solver would compute from these particles.
    void add(const std::vector<dvec3>& particles, const Look& look);
    void set_sky(const std::function<vec3(dvec3)>& radiance);
    void set_probe(const std::function<vec3(dvec3)>& radiance, dvec3 position, const Box<double>& box);
    /// Gives every node a velocity, in cells a step.
    void set_flow(const std::function<dvec3(dvec3)>& velocity);
    void set_scene(const Scene& scene);
    void add_light(const OozeLight& light);
    /// Gives the last light the view of a lens on this scene.
    void add_shadow_map(const Lens& from, const Scene& scene);

    Shot draw();
    /// Draws a light's shadows into a mask that starts as all ones.
    Shot draw_shadows(uint32_t light = 0);
    /// Changes ambient light that starts as all ones.
    Shot draw_ambient();
    /// The motion vectors of the last draw(). Pixels with no goo hold 99.
    Shot motion();

    Lens lens;
    OozeViewDef view{};
    RenderScene subjects;
    bool is_in_place = false;

private:
    struct Target {
        gpu::Id color, depth;
    };

    Target make_target(ivec2 size, const std::vector<vec4>& pixels);
    Target trace(const Lens& from, const Scene& scene);
    Shot read(gpu::Id image);
    void add_body(const std::function<float(ivec3)>& fill, const Box<double>& bounds, const Look& look, vec3 velocity);
    void aim();

    gpu::Queue queue_{runner()};
    std::deque<gpu::Buffer> buffers_;
    std::deque<gpu::Image> images_;
    Scene scene_;
    struct {
        cpu::BlockTable blocks;
        Vector<uint> nodes;
        Vector<uvec2> flows;
    } fill_;
    std::vector<BodyState> states_;
    Vector<Particle> particles_;
    std::vector<OozeLight> lights_;
    OozeShadowView shadow_{};

public:
    Renderer renderer{queue_};
};

/// Eight particles in each cell of a solid.
std::vector<dvec3> particles_within(const Distance& distance, int reach);

} // namespace test
