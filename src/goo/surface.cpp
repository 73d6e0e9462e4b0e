#include "goo/surface.h"

#include <bit>

#include "geometry/iso_surface.h"

namespace ooze {
namespace {

/// The particle count around each node, for positions measured in the field's cells.
SparseField count_at_nodes(std::span<const dvec3> positions) {
    SparseField counts;
    for (const dvec3& position : positions) {
        const dvec3 base = floor(position - 0.5);
        counts.add_stencil(base, stencil_weights(position - base));
    }
    return counts;
}

bool is_near_bulk(const SparseField& counts, ivec3 cell) {
    constexpr float kBulk = 0.9f * kParticlesPerCell; // a film reaches this count when about two cells thick
    for (int corner = 0; corner < 8; ++corner) {
        if (std::ranges::max(counts.corners_of(cell + 2 * tile_corner(corner) - 1)) >= kBulk) return true;
    }
    return false;
}

/// An octahedron of one particle's volume.
IndexedMesh drop_at(dvec3 center, double cell_size) {
    const double radius = cell_size * std::cbrt(0.75 / kParticlesPerCell);
    IndexedMesh drop;
    for (int tip = 0; tip < 6; ++tip)
        drop.positions.push_back(center + glm::dmat3(tip % 2 == 0 ? radius : -radius)[tip / 2]);
    for (uint32_t face = 0; face < 8; ++face) {
        const uint32_t x = face & 1, y = 2 + (face >> 1 & 1), z = 4 + (face >> 2);
        const bool is_mirrored = std::popcount(face) % 2 == 1;
        drop.indices.insert(drop.indices.end(), {x, is_mirrored ? z : y, is_mirrored ? y : z});
    }
    return drop;
}

/// A third of the vector area of the triangles around each vertex.
Vector<dvec3> vertex_areas(const IndexedMesh& mesh) {
    Vector<dvec3> areas(mesh.positions.size(), dvec3(0));
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t* corners = &mesh.indices[first];
        const dvec3 origin = mesh.positions[corners[0]];
        const dvec3 area = cross(mesh.positions[corners[1]] - origin, mesh.positions[corners[2]] - origin) / 6.0;
        for (int k = 0; k < 3; ++k) areas[corners[k]] += area;
    }
    return areas;
}

/// Moves every vertex outward by the same distance, so that the mesh gains `volume`.
void inflate(IndexedMesh& mesh, double volume) {
    const Vector<dvec3> areas = vertex_areas(mesh);
    double total = 0;
    for (const dvec3& area : areas) total += length(area);
    for (size_t i = 0; i < areas.size(); ++i) {
        if (areas[i] != dvec3(0)) mesh.positions[i] += normalize(areas[i]) * (volume / total);
    }
}

/// The volume that a blurred fill's isosurface lacks. A blur moves a surface in by its variance times the mean
/// curvature, whose integral is half the sum of each edge's length times its dihedral angle.
double volume_lost_to_blur(const IndexedMesh& mesh, double cell_size) {
    constexpr double kVariance = 1.0 / 4 + 1.0 / 6; // cells squared, of the B-spline and of linear interpolation
    const Vector<dvec3> areas = vertex_areas(mesh);
    double curvature = 0;
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t* corners = &mesh.indices[first];
        const auto at = [&](int k) { return mesh.positions[corners[k % 3]]; };
        const dvec3 normal = normalize(cross(at(1) - at(0), at(2) - at(0)));
        // Each face takes the part of an edge's angle from its own normal to the mean normal of the edge's ends.
        for (int k = 0; k < 3; ++k) {
            const dvec3 mean = areas[corners[k]] + areas[corners[(k + 1) % 3]], edge = at(k + 1) - at(k);
            curvature += length(edge) * std::atan2(dot(mean, cross(normalize(edge), normal)), dot(mean, normal)) / 2;
        }
    }
    return kVariance * cell_size * cell_size * curvature;
}

void append(const IndexedMesh& part, IndexedMesh& whole) {
    for (const uint32_t index : part.indices) whole.indices.push_back(index + uint32_t(whole.positions.size()));
    whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
}

} // namespace

IndexedMesh surface_of(std::span<const Particle> particles, double cell_size, double lent, bool has_spray) {
    static_assert(kParticlesPerCell == 8, "half a cell holds one");
    Vector<dvec3> positions(particles.size()), bulk, film;
    std::ranges::transform(particles, positions.begin(), lattice_position);
    SparseField counts = count_at_nodes(positions);
    for (const dvec3& position : positions)
        is_near_bulk(counts, floor(position)) ? bulk.push_back(position) : film.push_back(2.0 * position);
    if (!film.empty()) counts = count_at_nodes(bulk);
    IndexedMesh surface = counts.iso_surface(kParticlesPerCell / 2.0f, cell_size);

    // A lone particle that shares nodes with the bulk moves with the bulk, and would hover over it as a bead.
    // Its volume stays in the bulk.
    constexpr float kClinging = 0.02f * kParticlesPerCell;
    const SparseField in_bulk = std::exchange(counts, count_at_nodes(film));
    IndexedMesh drops;
    std::erase_if(film, [&](const dvec3& position) {
        const bool is_spray = counts.at(position) < 0.5f;
        if (is_spray && has_spray && in_bulk.at(position / 2.0) < kClinging)
            append(drop_at(position * (cell_size / 2), cell_size), drops);
        else if (is_spray)
            lent -= volume_of(1, cell_size);
        return is_spray;
    });
    if (!surface.indices.empty()) {
        const double volume = enclosed_volume(surface);
        const double wanted = volume + max(volume_lost_to_blur(surface, cell_size) - lent, -volume / 2);
        inflate(surface, wanted - volume);
        inflate(surface, wanted - enclosed_volume(surface)); // the area has changed on the way
    }
    append(drops, surface);
    // Nothing keeps a film's particles apart across the film, so their spacing does not give its thickness.
    counts = count_at_nodes(film);
    if (!film.empty()) append(counts.iso_surface(counts.level_reached_by(film.size()), cell_size / 2), surface);
    return surface;
}

} // namespace ooze
