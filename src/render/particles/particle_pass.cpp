#include "render/particles/particle_pass.h"

#include <algorithm>

namespace ooze::render {

namespace {

constexpr float kFarZ = 1e30f;
constexpr int kParticlesPerDispatch = 1 << 20; // bounds the memory for large particles

DrawnEmitter drawn_emitter_of(const Emitter& emitter, const RenderScene& render_scene, const HostView& view) {
    const Models& models = *render_scene.models;
    const OozeEmitterDef& def = emitter.def;
    const mat3 axes = mat3_cast(emitter.turn());
    DrawnEmitter drawn_emitter = {.emitter_state = emitter.emitter_state(emitter.is_paused ? 0 : render_scene.lead),
                                  .origin = emitter.origin() - view.eye,
                                  .form = def.draw,
                                  .form_axes = {vec4(axes[0], 0), vec4(axes[1], 0), vec4(axes[2], 0)},
                                  .image = models.textures.get(def.texture)};
    if (def.draw != OOZE_DRAW_MODEL) return drawn_emitter;
    const Model& model = models.get(def.model);
    drawn_emitter.form_center = model.bounds.center();
    drawn_emitter.form_size = max_of(model.bounds.size());
    drawn_emitter.first_vertex = model.first_vertex;
    drawn_emitter.first_face = model.first_triangle;
    drawn_emitter.faces = model.triangles;
    if (def.texture == 0) drawn_emitter.image = models.paints()[models.triangles_of(model)[0].w].image;
    return drawn_emitter;
}

/// Sets the fields for an emitter whose particles are inside goo, which carries and tints them.
void set_carrier_goo(DrawnEmitter& drawn_emitter, const RenderScene& render_scene, int goo, dvec3 origin,
                     const HostView& view) {
    const RenderGoo& body = render_scene.bodies[goo];
    const dvec3 block = floor(origin / (4 * body.cell_size));
    drawn_emitter.first_key = ivec4(ivec3(block), 0);
    for (const RenderGoo& earlier : std::span(render_scene.bodies).first(goo))
        drawn_emitter.first_key.w += earlier.particles;
    drawn_emitter.corner = block * 4.0 * body.cell_size - origin + body.shift;
    drawn_emitter.cell_size = float(body.cell_size);
    drawn_emitter.extinction = body.look.absorption + body.look.scattering;
    drawn_emitter.front_z = float(view.z_range_of(body.drawn_bounds()).first);
}

/// Lays out the grids that large particles are binned in. Each has cells twice as large as the last, up to a single
/// cell.
void lay_out_grids(DrawnEmitter& drawn_emitter, const Rect& pixels) {
    const ivec2 last = (pixels.end - pixels.first - 1) / kParticleTileSide;
    for (ivec2 cells(0); cells != ivec2(1); drawn_emitter.end_cell += cells.x * cells.y) {
        cells = (last >> drawn_emitter.grids) + 1;
        drawn_emitter.layouts[drawn_emitter.grids++] = {drawn_emitter.end_cell, cells.x, 0, 0};
    }
}

} // namespace

const gpu::Buffer& ParticlePass::seeds_of(const WorldEmitters::Entry& entry) {
    Seeds& spawn_points = seeds_.try_emplace(entry.serial, queue_).first->second;
    const std::span ring(entry.emitter.spawn_points());
    const size_t points_per_step = entry.emitter.spawn_points_per_step();
    const int64_t now = entry.emitter.spawn_steps_recorded();
    // Only the new steps are uploaded, unless the GPU's copy of the ring is missing or far behind.
    if (spawn_points.buffer.id() == 0 || now - spawn_points.spawn_steps_recorded > 4) {
        spawn_points.buffer.assign(ring);
        spawn_points.spawn_steps_recorded = now;
    }
    for (; spawn_points.spawn_steps_recorded < now; ++spawn_points.spawn_steps_recorded) {
        const size_t first = spawn_points.spawn_steps_recorded * points_per_step % ring.size();
        queue_.upload(spawn_points.buffer.id(), first * sizeof(SpawnPoint),
                      std::as_bytes(ring.subspan(first, points_per_step)));
    }
    return spawn_points.buffer;
}

void ParticlePass::draw(const RenderScene& render_scene, const HostView& view, std::span<const DepthOccluder> solids,
                        Phase phase) {
    if (render_scene.emitters == nullptr) return;
    const auto& entries = render_scene.emitters->all();
    std::erase_if(seeds_, [&](const auto& held) {
        return !std::ranges::binary_search(entries, held.first, {}, [](const auto& entry) { return entry->serial; });
    });
    for (const auto& entry : entries) {
        const Emitter& emitter = entry->emitter;
        Rect pixels = view.pixels_of(corners_of(emitter.bounds()));
        DrawnEmitter drawn_emitter = drawn_emitter_of(emitter, render_scene, view);
        if (pixels.is_empty() || drawn_emitter.emitter_state.count == 0) continue;
        pixels = {max(pixels.first - 2, 0),
                  min(pixels.end + 2, ivec2(view.constants.size))}; // tiny particles are spread over extra pixels

        const int goo = render_scene.emitters->carrier_of(emitter);
        // Particles behind the nearest overlapping slime are drawn before slime, so that it refracts them.
        float split_z = kFarZ;
        for (const DepthOccluder& occluder : solids)
            split_z = goo < 0 && occluder.pixels.overlaps(pixels) ? min(split_z, float(occluder.z)) : split_z;
        drawn_emitter.z_range = phase == Phase::kBeforeSlime ? vec2(split_z, kFarZ) : vec2(-kFarZ, split_z);
        const auto [nearest, furthest] = view.z_range_of(emitter.bounds());
        if (nearest > drawn_emitter.z_range.y || furthest <= drawn_emitter.z_range.x ||
            (goo >= 0 && !volume_.update(render_scene, view.eye)))
            continue;
        if (goo >= 0) set_carrier_goo(drawn_emitter, render_scene, goo, emitter.origin(), view);
        lay_out_grids(drawn_emitter, pixels);

        timer_.start("upload");
        view_buffers_.upload(view);
        models_.update(*render_scene.models);
        const gpu::Buffer& spawn_points = seeds_of(*entry);
        const Sources sources = gpu::join(spawn_points.read_at(slot::seeds),
                                          goo >= 0 ? volume_.points() : spawn_points.read_at(slot::points));
        drawn_emitter_.assign(std::span(&drawn_emitter, 1));
        for (int first = 0; first < drawn_emitter.emitter_state.count; first += kParticlesPerDispatch)
            launch({first, min(first + kParticlesPerDispatch, drawn_emitter.emitter_state.count)}, drawn_emitter,
                   pixels, sources, view);
    }
}

void ParticlePass::launch(ivec2 ranks, const DrawnEmitter& drawn_emitter, const Rect& pixels, const Sources& sources,
                          const HostView& view) {
    const int count = ranks.y - ranks.x;
    if (glow_.reserve(3 * sizeof(uint) * view.def.width * view.def.height)) queue_.clear(glow_.id(), 0);
    large_particles_.reserve(sizeof(LargeParticle) * count);
    order_.reserve(sizeof(ivec4) * count);
    cells_.reserve(sizeof(int) * (drawn_emitter.end_cell + 2));
    queue_.clear(cells_.id(), 0);
    const auto shared =
        gpu::join(view_buffers_.camera(view.def.out_depth), gpu::uniforms(slot::emitter_buffer, drawn_emitter_.id()),
                  glow_.write_at(slot::glow), large_particles_.write_at(slot::large_particles),
                  order_.write_at(slot::order), models_.texels.read_at(slot::texels));
    const auto filing = gpu::join(shared, cells_.write_at(slot::cells));
    DrawConstants constants = volume_.constants(ranks.x, ranks.y);
    constants.first_pixel = pixels.first;
    constants.end_pixel = pixels.end;
    const int groups = divide_up(count, kParticleGroupSize);
    timer_.start("motes");
    queue_.dispatch(shaders::evaluate_particles_comp, gpu::join(filing, sources, view_buffers_.sky(view)), constants,
                    min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    timer_.start("filing");
    queue_.dispatch(shaders::sum_cell_counts_comp, filing, constants, 1);
    queue_.dispatch(shaders::bin_large_particles_comp, filing, constants, min(groups, kGroupsAcross));
    timer_.start("blots");
    const ivec2 tiles = (pixels.end - pixels.first + kParticleTileSide - 1) / kParticleTileSide;
    const auto composite = [&](const auto& kernel) {
        queue_.dispatch(
            kernel,
            gpu::join(shared, cells_.read_at(slot::cells), models_.vertices.read_at(slot::form_vertices),
                      models_.triangles.read_at(slot::form_faces), gpu::write_image(slot::picture, view.def.out_color)),
            constants, tiles.x, tiles.y);
    };
    if (drawn_emitter.form == kBillboard && drawn_emitter.image.levels == 0) {
        composite(shaders::round_large_particles_comp);
    } else {
        composite(shaders::large_particles_comp);
    }
}

} // namespace ooze::render
