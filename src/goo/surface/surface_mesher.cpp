#include "goo/surface/surface_mesher.h"

#include <bit>

namespace ooze {

void SurfaceMesher::build(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options,
                          SurfaceMesh& mesh) {
    threads_.with_team([&] {
        find_vertices(particles, cell_size, options, mesh);
        drops_.clear();
        fit(double(particles.size()) / kParticlesPerCell - (options.has_spray ? find_drops() : 0),
            options.lent / std::pow(cell_size, 3), mesh);
        if (options.has_attributes) find_attributes(float(cell_size), mesh);
        for (SurfaceVertex& vertex : mesh.vertices) vertex.position *= float(cell_size);
        add_drops(float(cell_size), mesh);
    });
}

void SurfaceMesher::find_vertices(std::span<const Particle> particles, double cell_size, const SurfaceOptions& options,
                                  SurfaceMesh& mesh) {
    cells_.assign(particles, options.has_dyes);
    fill_.update(cell_size, options.level, threads_);
    field_.update(fill_, fill_scale_for(float(ball_radius(double(particles.size()) / kParticlesPerCell)), 0), threads_);
    field_.find_node_values(fill_, node_values_, threads_);
    node_values_.iso_surface(kSurfaceLevel, points_, mesh.indices);
    mesh.origin = cells_.origin() * cell_size;
    // Marching cubes leave slivers, whose normals are noisy. So the vertices are spread, and then put back on the
    // surface.
    average_neighbours(mesh.indices, means_ = points_);
    normals_.resize(points_.size());
    vertices_.resize(points_.size());
    fill_.for_each(threads_, int(points_.size()), [&](int i) {
        vertices_[i] = vertex_near(points_[i] + limit_length(0.9f * (means_[i] - points_[i]), 0.35f));
    });
    for (size_t i = 0; i < vertices_.size() && options.other_fill; ++i) {
        Vertex& vertex = vertices_[i];
        const dvec3 outside = mesh.origin + dvec3(vertex.point - vertex.inward * kContactGap) * cell_size;
        vertex.contact = smoothstep(0.3f, 0.5f, options.other_fill(outside));
    }
    if (std::ranges::any_of(vertices_, [](const Vertex& vertex) { return vertex.thinness > 0; }))
        smooth_thin_parts(mesh.indices);
}

/// Gives each vertex the mean of the values at its neighbours.
void SurfaceMesher::average_neighbours(std::span<const uint32_t> indices, Vector<vec3>& values) {
    sums_.assign(values.size(), vec4(0));
    for (size_t first = 0; first < indices.size(); first += 3) {
        const uint32_t* corners = &indices[first];
        FOR_UNROLLED (k, 3) sums_[corners[k]] += vec4(values[corners[(k + 1) % 3]], 1);
    }
    std::ranges::transform(sums_, values.begin(), [](vec4 sum) { return vec3(sum) * (1 / sum.w); });
}

SurfaceMesher::Vertex SurfaceMesher::vertex_near(vec3 point) const {
    const vec4 sample = field_.cubic_at(point);
    Vertex vertex = {point, normalize_or(vec3(sample), vec3(0))};
    // One step of Newton's method, and one of the secant method if that was long.
    const float excess = sample.w - kSurfaceLevel;
    float move = clamp(-excess / max(length(vec3(sample)), 0.1f), -0.4f, 0.4f);
    if (abs(move) > 0.15f) {
        const float change = field_.cubic_at(point + vertex.inward * move).w - sample.w;
        if (change * move > 1e-8f) move = clamp(-excess * move / change, -0.5f, 0.5f);
    }
    vertex.point += vertex.inward * move;
    vertex.thinness = smoothstep(0.03f, 0.15f, field_.lift_at(point));
    vertex.wall = fill_.wall_at(vertex.point, vertex.inward).value_or(vertex.wall);
    if (vertex.thinness > 0) measure_across(vertex);
    return vertex;
}

/// The blurred fill at a thin part's crest gives its mass, and the Laplacian there tells a sheet from a strand or a
/// blob.
void SurfaceMesher::measure_across(Vertex& vertex) const {
    constexpr float kStride = 0.4f, kMaxChord = 3, kVariance = kNodeVariance + 1.0f / 6;
    float before = kSurfaceLevel;
    for (vertex.chord = kStride; vertex.chord < kMaxChord; vertex.chord += kStride) {
        const float value = field_.cubic_at(vertex.point + vertex.inward * vertex.chord).w;
        if (value < kSurfaceLevel && value < before) {
            vertex.chord -= kStride * min((kSurfaceLevel - value) / (before - value), 1.0f);
            break;
        }
        before = value;
    }
    vertex.thinness *= 1 - smoothstep(2.0f, kMaxChord, vertex.chord);
    const vec2 crest = field_.fills_at(vertex.point + vertex.inward * (vertex.chord / 2));
    const float fill = max(crest.x, 1e-4f), axes = (crest.y / fill - 1) * kVariance / (0.5f * kSurfaceVariance);
    const float sheet = std::sqrt(2 * float(kPi)) * fill, strand = 2 * std::sqrt(2 * fill),
                blob = 2 * std::cbrt(3.76f * fill);
    vertex.thickness = std::sqrt(kVariance) *
                       mix(mix(sheet, strand, smoothstep(1.2f, 1.9f, axes)), blob, smoothstep(2.2f, 2.9f, axes));
}

/// The measures across a film are noisy, and the grid makes the film's surface wavy, which would show in its caustic.
void SurfaceMesher::smooth_thin_parts(std::span<const uint32_t> indices) {
    measures_.resize(vertices_.size());
    for (size_t i = 0; const Vertex& vertex : vertices_) {
        measures_[i] = vec3(vertex.chord, vertex.thickness, 1) * vertex.thinness;
        points_[i] = vertex.point;
        normals_[i++] = vertex.inward;
    }
    for (int round = 0; round < 3; ++round) average_neighbours(indices, measures_);
    // Taubin's (1995) steps of alternating sign smooth a surface without shrinking it.
    for (int round = 0; round < 6; ++round) {
        average_neighbours(indices, means_ = points_);
        for (size_t i = 0; i < points_.size(); ++i)
            points_[i] += (means_[i] - points_[i]) * (measures_[i].z * (round % 2 == 0 ? 0.65f : -0.65f));
    }
    average_neighbours(indices, normals_);
    for (size_t i = 0; i < vertices_.size(); ++i) {
        Vertex& vertex = vertices_[i];
        if (measures_[i].z < 1e-4f) continue;
        vertex.thinness = measures_[i].z;
        vertex.chord = measures_[i].x / measures_[i].z;
        vertex.thickness = measures_[i].y / measures_[i].z;
        vertex.wall.w += dot(points_[i] - vertex.point, vec3(vertex.wall));
        vertex.point = points_[i];
        // At a rim the mean normal is short, so the rim is drawn in less, and does not fold.
        vertex.inward = mix(vertex.inward, normals_[i] * length(normals_[i]), vertex.thinness);
    }
}

/// Returns the drops' volume.
double SurfaceMesher::find_drops() {
    // Any denser goo is lifted to a surface, which hides its drops.
    const auto is_sparse = [&](ivec3 node) { return field_.blurred_at(node) < 0.17f; };
    bool may_have_drops = false;
    cells_.for_each_node([&](ivec3 node) { may_have_drops = may_have_drops || is_sparse(node); });
    if (!may_have_drops) return 0;
    double volume = 0;
    for (const Particle& particle : cells_.particles()) {
        const vec3 point = cells_.point_of(particle);
        const float radius = is_sparse(floor_to_int(point + 0.5f)) ? drop_radius_at(point) : 0;
        if (radius < 0.25f * kDropRadius) continue;
        drops_.emplace_back(&particle, radius);
        volume += 4 * kPi / 3 * radius * radius * radius;
    }
    return volume;
}

/// Moves the surface toward the one that holds `whole` less `lent`, by no more than the filters and the loan explain.
/// So goo that is really compressed still shows as smaller.
void SurfaceMesher::fit(double whole, double lent, SurfaceMesh& mesh) {
    const double volume = whole - lent, radius = ball_radius(max(whole, 1.0));
    const auto max_growth = float(min(1.2 / radius, 0.3) + min(lent / (4 * kPi * radius * radius), 0.3));
    mesh.vertices.resize(vertices_.size());
    const auto excess_at = [&](float amount) {
        const float everywhere = clamp(amount, -1.0f, 1.0f);
        thickness_factor_ = std::exp2(1.5f * everywhere);
        return place(everywhere * max_growth, (amount - everywhere) * 6 * max_growth, mesh) - volume;
    };
    float last = 0, amount = 0.3f;
    double last_excess = excess_at(last);
    for (int round = 0; round < 4 && amount != last; ++round) {
        const double excess = excess_at(amount);
        if (excess == last_excess || abs(excess) < 5e-4 * volume) break;
        const double secant = amount - excess * (amount - last) / (excess - last_excess);
        last_excess = excess;
        last = std::exchange(amount, float(clamp(secant, -2.0, 1.0)));
    }
}

/// Sets the mesh's positions, and returns its volume.
double SurfaceMesher::place(float growth, float growth_by_walls, SurfaceMesh& mesh) const {
    constexpr float kFlattening = 0.02f; // of the depth in a collider, so that no triangle folds over
    for (size_t i = 0; i < vertices_.size(); ++i) {
        const Vertex& vertex = vertices_[i];
        const vec3 normal = vertex.wall;
        if (vertex.wall.w > 2.5f && vertex.thinness + vertex.contact == 0) {
            mesh.vertices[i].position = vertex.point - vertex.inward * growth;
            continue;
        }
        // Wetting can move the surface further than the filters do, near a collider but clear of it.
        const float by_wall = smoothstep(0.1f, 0.8f, vertex.wall.w) * (1 - smoothstep(1.5f, 2.5f, vertex.wall.w));
        const float thickness = vertex.thickness * thickness_factor_;
        // A film on a wall counts twice in the wetted fill.
        const bool lies_on_wall = dot(vertex.inward, normal) < -0.5f && vertex.wall.w < vertex.chord + 0.5f;
        const float excess = lies_on_wall ? vertex.wall.w - 0.5f * thickness : (vertex.chord - thickness) / 2;
        const vec3 move = vertex.inward * (mix(-growth - growth_by_walls * by_wall,
                                               clamp(excess, -0.3f, 0.42f * vertex.chord + (lies_on_wall ? 0.5f : 0)),
                                               vertex.thinness) -
                                           vertex.contact * 0.7f * kContactGap);
        const float height = vertex.wall.w + dot(move, normal);
        const float wetted =
            height - kWettingGap * (1 - smoothstep(kWettingGap, 4 * kWettingGap, height)) * (1 - vertex.thinness);
        mesh.vertices[i].position = vertex.point + move + normal * (max(wetted, kFlattening * wetted) - height);
    }
    return mesh.volume();
}

/// Leaves the positions in cells.
void SurfaceMesher::find_attributes(float cell_size, SurfaceMesh& mesh) {
    std::ranges::transform(vertices_, normals_.begin(), [](const Vertex& vertex) { return -vertex.inward; });
    means_ = normals_;
    average_neighbours(mesh.indices, means_);
    threads_.for_each(int(vertices_.size()), [&](int i) {
        const Vertex& vertex = vertices_[i];
        const vec3 position = mesh.vertices[i].position,
                   normal = normalize_or(normals_[i] + 2.0f * means_[i], {0, 1, 0});
        const float depth = vertex.thinness < 1 ? field_.depth_along(vertex.point, -normal) : 0;
        const float thickness = mix(depth, vertex.thickness * thickness_factor_, vertex.thinness);
        const vec3 inward = vertex.wall.w < 0 ? normalize_or(2.0f * vec3(vertex.wall) - normal, -normal) : -normal;
        const ParticleCells::Mean mean = cells_.mean_near(position + inward * min(thickness / 2, 0.7f));
        mesh.vertices[i] = {position, thickness * cell_size, normal, mean.velocity * cell_size, mean.dye};
    });
    // A ray that grazes the far side gives a depth unlike its neighbours', which would ripple the refraction.
    std::ranges::transform(mesh.vertices, means_.begin(),
                           [](const SurfaceVertex& vertex) { return vec3(vertex.thickness); });
    average_neighbours(mesh.indices, means_);
    for (size_t i = 0; i < means_.size(); ++i)
        mesh.vertices[i].thickness = mix(mesh.vertices[i].thickness, means_[i].x, 0.85f);
}

void SurfaceMesher::add_drops(float cell_size, SurfaceMesh& mesh) const {
    for (const auto& [particle, radius] : drops_) {
        const auto first = uint32_t(mesh.vertices.size());
        for (int tip = 0; tip < 6; ++tip) {
            const vec3 normal = mat3(tip % 2 == 0 ? 1 : -1)[tip / 2];
            mesh.vertices.push_back(
                {(cells_.point_of(*particle) + normal * (radius * float(std::cbrt(kPi)))) * cell_size,
                 2 * radius * cell_size, normal, velocity_of(*particle) * cell_size, unpack_dye(particle->dye)});
        }
        for (uint32_t face = 0; face < 8; ++face) {
            const uint32_t x = first + (face & 1), y = first + 2 + (face >> 1 & 1), z = first + 4 + (face >> 2);
            const bool is_mirrored = std::popcount(face) % 2 == 1;
            mesh.indices.insert(mesh.indices.end(), {x, is_mirrored ? z : y, is_mirrored ? y : z});
        }
    }
}

} // namespace ooze
