#pragma once

#include <functional>

#include "goo/surface/surface_field.h"
#include "goo/surface/surface_mesh.h"

namespace ooze {

struct SurfaceOptions {
    const LevelProbe* level = nullptr; ///< the colliders that the goo wets
    double lent = 0;                   ///< m^3 that strings hold, by which the surface is drawn in
    bool has_spray = true;
    bool has_dyes = false;
    bool has_attributes = true; ///< without them, only the positions and the indices mean anything
    /// The fill of other bodies at a position. Where one touches the goo, the meshes overlap. May be empty.
    std::function<float(dvec3)> other_fill{};
};

/// Makes the closed mesh of the surface of surface_rules.glsl, and an octahedron for each drop. Where that surface
/// stands for a thinner film or strand, the mesh has the true thickness. Where it enters a collider, the mesh lies just
/// inside that. The mesher keeps its memory from one mesh to the next.
class SurfaceMesher {
public:
    explicit SurfaceMesher(Threads& threads) : threads_(threads) {}
    SurfaceMesher(const SurfaceMesher&) = delete;
    SurfaceMesher& operator=(const SurfaceMesher&) = delete;

    void build(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options, SurfaceMesh& mesh);

private:
    /// Lengths are in cells from the particles' origin.
    struct Vertex {
        vec3 point, inward;
        float thinness = 0;             ///< 1 where the surface stands for something thinner
        float contact = 0;              ///< 1 where another body is within kContactGap
        float chord = 0, thickness = 0; ///< across such a part: as the field has it, and in truth
        vec4 wall{0, 0, 0, 1e3f};       ///< see WettedFill::wall_at()
    };

    vec4 linear_fill(vec3 point) const { return {vec3(field_.cubic_at(point)), field_.linear_at(point)}; }
#include "goo/surface/drops.glsl"

    void find_vertices(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options,
                       SurfaceMesh& mesh);
    void average_neighbours(std::span<const uint32_t> indices, Vector<vec3>& values);
    Vertex vertex_near(vec3 point) const;
    void measure_across(Vertex& vertex) const;
    void smooth_thin_parts(std::span<const uint32_t> indices);
    double find_drops();
    void fit(double whole, double lent, SurfaceMesh& mesh);
    double place(float growth, float growth_by_walls, SurfaceMesh& mesh) const;
    void find_attributes(float cell_size, SurfaceMesh& mesh);
    void add_drops(float cell_size, SurfaceMesh& mesh) const;

    Threads& threads_;
    ParticleCells cells_;
    WettedFill fill_{cells_};
    SurfaceField field_;
    SparseField node_values_;
    Vector<vec3> points_, normals_, measures_, means_;
    Vector<vec4> sums_;
    Vector<Vertex> vertices_;
    Vector<std::pair<const Particle*, float>> drops_; ///< with their radii
    float thickness_factor_ = 1;
};

} // namespace ooze
