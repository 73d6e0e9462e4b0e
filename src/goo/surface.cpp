#include "goo/surface.h"

#include <bit>

#include "goo/surface_field.h"

namespace ooze {
namespace {

/// Lengths are in cells from the field's origin, until finish().
class SurfaceMesher {
public:
    /// `goo_at` gives the fill of other bodies at a point, and may be empty.
    SurfaceMesher(const SurfaceField& field, std::function<float(vec3)> goo_at)
        : field_(field), goo_at_(std::move(goo_at)), mesh_(field.node_values().iso_surface(kSurfaceLevel, 1)) {
        // Marching tetrahedra leave slivers, whose normals are noisy. So the vertices are spread along the surface
        // first.
        Vector<vec3> points(mesh_.positions.begin(), mesh_.positions.end()), normals(points.size());
        std::ranges::transform(points, normals.begin(),
                               [&](vec3 point) { return normalize_or(vec3(linear_fill(point)), vec3(0)); });
        for (int round = 0; round < 2; ++round) {
            const Vector<vec3> means = means_around(points);
            for (size_t i = 0; i < points.size(); ++i)
                points[i] += limit_length(project_on_plane(means[i] - points[i], normals[i]), 0.3f);
        }
        vertices_.reserve(points.size());
        for (const vec3& point : points) vertices_.push_back(vertex_near(point));
        if (std::ranges::any_of(vertices_, [](const Vertex& vertex) { return vertex.thinness > 0; }))
            smooth_thin_parts();
    }

    /// Returns the drops' volume.
    double find_drops() {
        double volume = 0;
        for (const vec3& point : field_.points()) {
            const float radius = field_.is_deep(point) ? 0 : drop_radius_at(point);
            if (radius < 0.25f * kDropRadius) continue;
            drops_.emplace_back(point, radius);
            volume += 4 * kPi / 3 * radius * radius * radius;
        }
        return volume;
    }

    /// Moves the surface toward the one that holds `whole` less `lent`, by no more than the filters and the loan
    /// explain. So goo that is really compressed still shows as smaller.
    void fit(double whole, double lent) {
        const double volume = whole - lent, radius = ball_radius(max(whole, 1.0));
        const auto max_growth = float(min(1.2 / radius, 0.3) + min(lent / (4 * kPi * radius * radius), 0.3));
        const auto excess_at = [&](float amount) {
            const float everywhere = clamp(amount, -1.0f, 1.0f);
            return place(everywhere * max_growth, (amount - everywhere) * 6 * max_growth,
                         std::exp2(1.5f * everywhere)) -
                   volume;
        };
        float last = 0, amount = 0.3f;
        double last_excess = excess_at(last);
        for (int round = 0; round < 3; ++round) {
            const double excess = excess_at(amount);
            if (excess == last_excess) break;
            const double secant = amount - excess * (amount - last) / (excess - last_excess);
            last_excess = excess;
            last = std::exchange(amount, float(clamp(secant, -1.5, 1.0)));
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
        float thinness = 0;             ///< 1 where the surface stands for something thinner
        float contact = 0;              ///< 1 where another body is within kContactGap
        float chord = 0, thickness = 0; ///< across such a part: as the field has it, and in truth
        vec4 wall{0, 0, 0, 1e3f};       ///< see SurfaceField::wall_at()
    };

    vec4 linear_fill(vec3 point) const { return field_.linear_fill(point); }
#include "goo/drops.glsl"

    /// For each vertex, the mean of the values at its neighbours.
    Vector<vec3> means_around(std::span<const vec3> values) const {
        Vector<vec4> sums(values.size(), vec4(0));
        for (size_t first = 0; first < mesh_.indices.size(); first += 3) {
            const uint32_t* corners = &mesh_.indices[first];
            for (int k = 0; k < 3; ++k) sums[corners[k]] += vec4(values[corners[(k + 1) % 3]], 1);
        }
        Vector<vec3> means(values.size());
        std::ranges::transform(sums, means.begin(), [](vec4 sum) { return vec3(sum) / sum.w; });
        return means;
    }

    /// The measures across a film are noisy, and the grid makes the film's surface wavy, which would show in its
    /// caustic.
    void smooth_thin_parts() {
        Vector<vec3> measures, points, normals;
        for (const Vertex& vertex : vertices_) {
            measures.push_back(vec3(vertex.chord, vertex.thickness, 1) * vertex.thinness);
            points.push_back(vertex.point);
            normals.push_back(vertex.inward);
        }
        for (int round = 0; round < 8; ++round) measures = means_around(measures);
        // Taubin's (1995) steps of alternating sign smooth a surface without shrinking it.
        for (int round = 0; round < 16; ++round) {
            const Vector<vec3> means = means_around(points);
            for (size_t i = 0; i < points.size(); ++i)
                points[i] += (means[i] - points[i]) * (measures[i].z * (round % 2 == 0 ? 0.75f : -0.65f));
        }
        for (int round = 0; round < 2; ++round) normals = means_around(normals);
        for (size_t i = 0; i < vertices_.size(); ++i) {
            Vertex& vertex = vertices_[i];
            if (measures[i].z < 1e-4f) continue;
            vertex.thinness = measures[i].z;
            vertex.chord = measures[i].x / measures[i].z;
            vertex.thickness = measures[i].y / measures[i].z;
            vertex.wall.w += dot(points[i] - vertex.point, vec3(vertex.wall));
            vertex.point = points[i];
            // At a rim the mean normal is short, so the rim is drawn in less, and does not fold.
            vertex.inward = mix(vertex.inward, normals[i] * length(normals[i]), vertex.thinness);
        }
    }

    Vertex vertex_near(vec3 point) const {
        const SurfaceField::Sample sample = field_.cubic_at(point);
        Vertex vertex = {point, normalize_or(vec3(sample.field), vec3(0))};
        // One step of Newton's method, and one of the secant method.
        const float excess = sample.field.w - kSurfaceLevel;
        float move = clamp(-excess / max(length(vec3(sample.field)), 0.1f), -0.3f, 0.3f);
        const float change = field_.cubic_value(point + vertex.inward * move) - sample.field.w;
        if (change * move > 1e-8f) move = clamp(-excess * move / change, -0.35f, 0.35f);
        vertex.point += vertex.inward * move;
        if (goo_at_) vertex.contact = smoothstep(0.3f, 0.5f, goo_at_(vertex.point - vertex.inward * kContactGap));
        const float bulk = bulk_fill(sample.blurred, sample.sharp, field_.fill_scale());
        vertex.thinness = smoothstep(0.03f, 0.15f, sample.field.w - bulk);
        vertex.wall = field_.wall_at(vertex.point, vertex.inward).value_or(vertex.wall);
        if (vertex.thinness > 0) measure_across(vertex);
        return vertex;
    }

    /// The blurred fill at a thin part's crest gives its mass, and the Laplacian there tells a sheet from a strand or a
    /// blob.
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
        const float fill = max(crest.blurred, 1e-4f),
                    axes = (crest.sharp / fill - 1) * kVariance / (0.5f * kSurfaceVariance);
        const float sheet = std::sqrt(2 * float(kPi)) * fill, strand = 2 * std::sqrt(2 * fill),
                    blob = 2 * std::cbrt(3.76f * fill);
        vertex.thickness = std::sqrt(kVariance) *
                           mix(mix(sheet, strand, smoothstep(1.2f, 1.9f, axes)), blob, smoothstep(2.2f, 2.9f, axes));
    }

    /// Sets the mesh's positions, and returns its volume.
    double place(float growth, float growth_by_walls, float thickness_factor) {
        constexpr float kFlattening = 0.02f; // of the depth in a collider, so that no triangle folds over
        for (size_t i = 0; i < vertices_.size(); ++i) {
            const Vertex& vertex = vertices_[i];
            const vec3 normal = vertex.wall;
            // Wetting can move the surface further than the filters do, near a collider but clear of it.
            const float by_wall = smoothstep(0.1f, 0.8f, vertex.wall.w) * (1 - smoothstep(1.5f, 2.5f, vertex.wall.w));
            const float thickness = vertex.thickness * thickness_factor;
            // A film on a wall counts twice in the wetted fill.
            const bool lies_on_wall = dot(vertex.inward, normal) < -0.5f && vertex.wall.w < vertex.chord + 0.5f;
            const float excess = lies_on_wall ? vertex.wall.w - 0.5f * thickness : (vertex.chord - thickness) / 2;
            const vec3 move =
                vertex.inward *
                (mix(-growth - growth_by_walls * by_wall,
                     clamp(excess, -0.3f, 0.42f * vertex.chord + (lies_on_wall ? 0.5f : 0)), vertex.thinness) -
                 vertex.contact * 0.7f * kContactGap);
            const float height = vertex.wall.w + dot(move, normal);
            const float wetted =
                height - kWettingGap * (1 - smoothstep(kWettingGap, 4 * kWettingGap, height)) * (1 - vertex.thinness);
            mesh_.positions[i] = vertex.point + move + normal * (max(wetted, kFlattening * wetted) - height);
        }
        return enclosed_volume(mesh_);
    }

    void add_octahedron(dvec3 center, double radius) {
        const auto first = uint32_t(mesh_.positions.size());
        for (int tip = 0; tip < 6; ++tip)
            mesh_.positions.push_back(center + glm::dmat3(tip % 2 == 0 ? radius : -radius)[tip / 2]);
        for (uint32_t face = 0; face < 8; ++face) {
            const uint32_t x = first + (face & 1), y = first + 2 + (face >> 1 & 1), z = first + 4 + (face >> 2);
            const bool is_mirrored = std::popcount(face) % 2 == 1;
            mesh_.indices.insert(mesh_.indices.end(), {x, is_mirrored ? z : y, is_mirrored ? y : z});
        }
    }

    const SurfaceField& field_;
    std::function<float(vec3)> goo_at_;
    IndexedMesh mesh_;
    Vector<Vertex> vertices_;
    Vector<vec4> drops_; ///< centres and radii
};

} // namespace

IndexedMesh surface_of(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options) {
    const SurfaceField field(particles, cell_size, options.level);
    std::function<float(vec3)> goo_at;
    if (options.other_fill)
        goo_at = [&](vec3 point) { return options.other_fill((field.origin() + dvec3(point)) * cell_size); };
    SurfaceMesher mesher(field, goo_at);
    const double in_drops = options.has_spray ? mesher.find_drops() : 0;
    mesher.fit(double(particles.size()) / kParticlesPerCell - in_drops, options.lent / std::pow(cell_size, 3));
    return mesher.finish(cell_size);
}

} // namespace ooze
