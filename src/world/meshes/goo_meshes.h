#pragma once

#include "goo/surface/surface_mesher.h"
#include "world/gooey/goo_strings.h"

namespace ooze {

/// A body's mesh as of its last step, without its strings.
struct GooMesh {
    SurfaceMesh surface;
    ParticleStamp stamp;
    uint64_t revision = 0; ///< differs for any other mesh of the world
    /// Some of the particles' positions, from the surface's origin. Each stays the same particle from step to step.
    Vector<vec3> sample_points;
};

/// Meshes each body at most once in a step, and only when it is asked for.
class GooMeshes {
public:
    GooMeshes(GooBodies& goos, const GooStrings& strings, const Probes& probes, Threads& threads)
        : goos_(goos), strings_(strings), probes_(probes), mesher_(threads) {}

    /// The mesh that goes with the solver's state(). Each result is valid until the next call.
    const GooMesh& shown(int index, OozeMeshDetail detail);
    /// The body's strings, as they were `lead` seconds ago.
    const SurfaceMesh& strings(int index, double lead);
    /// The body and its strings as they are now, of which only the positions and indices count. Waits for the GPU.
    const SurfaceMesh& exact(int index);

    /// Frees the meshes of the bodies that are gone.
    void forget_destroyed();

private:
    struct Entry {
        OozeGooId id{};
        std::array<GooMesh, 3> details; ///< by OozeMeshDetail
        SurfaceMesh waited;             ///< without attributes, at `waited_revision`
        uint64_t waited_revision = 0;
    };

    Entry& entry_of(int index);
    const SurfaceMesh& waited_for(int index);
    void build(int index, std::span<const Particle> particles, SurfaceOptions options, SurfaceMesh& mesh);
    void refresh(int index, GooMesh& mesh);

    GooBodies& goos_;
    const GooStrings& strings_;
    const Probes& probes_;
    SurfaceMesher mesher_;
    HashMap<uint32_t, Entry> entries_; ///< by an id's index
    SurfaceMesh tubes_, exact_;
    Vector<int> neighbours_;
    uint64_t revision_ = 0;
};

} // namespace ooze
