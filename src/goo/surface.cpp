#include "goo/surface.h"

#include <bit>

#include "goo/surface_field.h"

namespace ooze {
namespace {

/// Lengths are in cells from the field's origin, until finish().
class SurfaceMesher {
public:
    explicit SurfaceMesher(const SurfaceField& field) : field_(field), mesh_(field.node_values().iso_surface(kSurfaceLevel, 1)) {
        vertices_.reserve(mesh_.positions.size());
        for (const dvec3& position : mesh_.positions) vertices_.push_back(vertex_near(position));
    }

    /// Returns the drops' volume.
    double find_drops() {
        double volume = 0;
        for (const vec3& point : field_.points()) {
            const float radius = drop_radius_at(point);
            if (radius < 0.25f * kDropRadius) continue;
            drops_.emplace_back(point, radius);
            volume += 4 * kPi / 3 * radius * radius * radius;
        }
        return volume;
    }

    /// Moves the surface toward the one that holds `volume`, by no more than the filters can have moved it. So goo that is
    /// really compressed still shows as smaller.
    void fit(double volume) {
        const float max_growth = min(1.2f / float(ball_radius(max(volume, 1.0))), 0.3f);
        const auto excess_at = [&](float amount) { return place(amount * max_growth, std::exp2(1.5f * amount)) - volume; };
        float last = 0, amount = 0.3f;
        double last_excess = excess_at(last);
        for (int round = 0; round < 3; ++round) {
            const double excess = excess_at(amount);
            if (excess == last_excess) break;
            const double secant = amount - excess * (amount - last) / (excess - last_excess);
            last_excess = excess;
            last = std::exchange(amount, float(clamp(secant, -1.0, 1.0)));
        }
        excess_at(amount);
    }

    IndexedMesh finish(double cell_size) {
        for (const vec4& drop : drops_) add_octahedron(vec3(drop), drop.w * std::cbrt(kPi));
        for (dvec3& position : mesh_.positions) position = (position + field_.origin()) * cell_size;
        return std::move(mesh_);
    }

private:
    struct Vertex {
        vec3 point, inward;
        float thinness = 0;  ///< 1 where the surface stands for something thinner
        float chord = 0, thickness = 0; ///< across such a part: as the field has it, and in truth
        vec4 wall{0, 0, 0, 1e3f};       ///< see SurfaceField::wall_at()
    };

    vec4 linear_fill(vec3 point) const { return field_.linear_fill(point); }
#include "goo/drops.glsl"

    Vertex vertex_near(vec3 point) const {
        const SurfaceField::Sample sample = field_.cubic_at(point);
        const float slope = max(length(vec3(sample.field)), 0.1f);
        Vertex vertex = {point, normalize_or(vec3(sample.field), vec3(0))};
        const float move = clamp((kSurfaceLevel - sample.field.w) / slope, -0.15f, 0.15f);
        vertex.point += vertex.inward * move;
        const float bulk = bulk_fill(sample.blurred, sample.sharp, field_.fill_scale());
        vertex.thinness = smoothstep(0.03f, 0.15f, sample.field.w - bulk);
        vertex.wall = field_.wall_at(vertex.point, vertex.inward).value_or(vertex.wall);
        if (vertex.thinness > 0) measure_across(vertex);
        return vertex;
    }

    /// The blurred fill at a thin part's crest gives its mass, and the Laplacian there tells a sheet from a strand or a blob.
    void measure_across(Vertex& vertex) const {
        constexpr float kStride = 0.4f, kMaxChord = 3, kVariance = kNodeVariance + 1.0f / 6;
        float before = kSurfaceLevel;
        for (vertex.chord = kStride; vertex.chord < kMaxChord; vertex.chord += kStride) {
            const float value = field_.cubic_value(vertex.point + vertex.inward * vertex.chord);
            if (value < kSurfaceLevel && value < before) {
                vertex.chord -= kStride * min((kSurfaceLevel - value) / (before - value), 1.0f);
                break;
            }
            before = value;
        }
        vertex.thinness *= 1 - smoothstep(2.0f, kMaxChord, vertex.chord);
        const SurfaceField::Sample crest = field_.linear_at(vertex.point + vertex.inward * (vertex.chord / 2));
        const float fill = max(crest.blurred, 1e-4f), axes = (crest.sharp / fill - 1) * kVariance / (0.5f * kSurfaceVariance);
        const float sheet = std::sqrt(2 * float(kPi)) * fill, strand = 2 * std::sqrt(2 * fill), blob = 2 * std::cbrt(3.76f * fill);
        vertex.thickness = std::sqrt(kVariance) * mix(mix(sheet, strand, smoothstep(1.2f, 1.9f, axes)), blob, smoothstep(2.2f, 2.9f, axes));
    }

    /// Sets the mesh's positions, and returns its volume.
    double place(float growth, float thickness_factor) {
        constexpr float kFlattening = 0.02f; // of the depth in a collider, so that no triangle folds over
        for (size_t i = 0; i < vertices_.size(); ++i) {
            const Vertex& vertex = vertices_[i];
            const vec3 normal = vertex.wall;
            const float thickness = vertex.thickness * thickness_factor;
            // A film on a wall counts twice in the wetted fill.
            const bool lies_on_wall = dot(vertex.inward, normal) < -0.5f && vertex.wall.w < vertex.chord + 0.5f;
            const float excess = lies_on_wall ? vertex.wall.w - 0.5f * thickness : (vertex.chord - thickness) / 2;
            const vec3 move = vertex.inward * mix(-growth, max(excess, -0.3f), vertex.thinness);
            const float height = vertex.wall.w + dot(move, normal);
            mesh_.positions[i] = vertex.point + move - normal * (min(height, 0.0f) * (1 - kFlattening));
        }
        return enclosed_volume(mesh_);
    }

    void add_octahedron(dvec3 center, double radius) {
        const auto first = uint32_t(mesh_.positions.size());
        for (int tip = 0; tip < 6; ++tip) mesh_.positions.push_back(center + glm::dmat3(tip % 2 == 0 ? radius : -radius)[tip / 2]);
        for (uint32_t face = 0; face < 8; ++face) {
            const uint32_t x = first + (face & 1), y = first + 2 + (face >> 1 & 1), z = first + 4 + (face >> 2);
            const bool is_mirrored = std::popcount(face) % 2 == 1;
            mesh_.indices.insert(mesh_.indices.end(), {x, is_mirrored ? z : y, is_mirrored ? y : z});
        }
    }

    const SurfaceField& field_;
    IndexedMesh mesh_;
    Vector<Vertex> vertices_;
    Vector<vec4> drops_; ///< centres and radii
};

} // namespace

IndexedMesh surface_of(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options) {
    const SurfaceField field(particles, cell_size, options.level);
    SurfaceMesher mesher(field);
    const double in_drops = options.has_spray ? mesher.find_drops() : 0;
    mesher.fit(double(particles.size()) / kParticlesPerCell - in_drops - options.lent / std::pow(cell_size, 3));
    return mesher.finish(cell_size);
}

} // namespace ooze
