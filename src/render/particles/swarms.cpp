#include "render/particles/swarms.h"

#include <algorithm>

#include "ooze_shaders.h"

namespace ooze::render {

using particles::Emitter, particles::Flock, particles::Seed;
#include "render/particles/particle_render_types.glsl"

namespace {

constexpr float kEndless = 1e30f;
constexpr int kBatch = 1 << 20; // particles, which bounds the memory for their blots

Swarm swarm_of(const Emitter& emitter, const RenderScene& subjects, const HostView& view) {
    const Models& models = *subjects.models;
    const OozeEmitterDef& def = emitter.def;
    const mat3 axes = mat3_cast(emitter.turn());
    Swarm swarm = {.flock = emitter.flock(subjects.lead),
                   .origin = emitter.origin() - view.eye,
                   .form = def.draw,
                   .form_axes = {vec4(axes[0], 0), vec4(axes[1], 0), vec4(axes[2], 0)},
                   .image = models.textures.get(def.texture)};
    if (def.draw != OOZE_DRAW_MODEL) return swarm;
    const Model& model = models.get(def.model);
    swarm.form_center = model.bounds.center();
    swarm.form_size = max_of(model.bounds.size());
    swarm.first_vertex = model.first_vertex;
    swarm.first_face = model.first_triangle;
    swarm.faces = model.triangles;
    if (def.texture == 0) swarm.image = models.paints()[models.triangles_of(model)[0].w].image;
    return swarm;
}

void put_inside(Swarm& swarm, const RenderScene& subjects, int goo, dvec3 origin, const HostView& view) {
    const Subject& body = subjects.bodies[goo];
    const dvec3 block = floor(origin / (4 * body.cell_size));
    swarm.first_key = ivec4(ivec3(block), 0);
    for (const Subject& earlier : std::span(subjects.bodies).first(goo)) swarm.first_key.w += earlier.particles;
    swarm.corner = block * 4.0 * body.cell_size - origin + body.shift;
    swarm.cell_size = float(body.cell_size);
    swarm.extinction = body.look.absorption + body.look.scattering;
    swarm.front_z = float(view.z_range_of(body.drawn_bounds()).first);
}

void lay_out_grids(Swarm& swarm, const Rect& pixels) {
    const ivec2 last = (pixels.end - pixels.first - 1) / kBlotTile;
    for (ivec2 cells(0); cells != ivec2(1); swarm.end_cell += cells.x * cells.y) {
        cells = (last >> swarm.grids) + 1;
        swarm.layouts[swarm.grids++] = {swarm.end_cell, cells.x, 0, 0};
    }
}

} // namespace

const gpu::Buffer& Swarms::seeds_of(const Emitters::Entry& entry) {
    Seeds& seeds = seeds_.try_emplace(entry.serial, queue_).first->second;
    const std::span ring(entry.emitter.seeds());
    const size_t in_step = entry.emitter.seeds_in_step();
    const int64_t now = entry.emitter.sowings();
    if (seeds.buffer.id() == 0 || now - seeds.sowings > 4) {
        seeds.buffer.assign(ring);
        seeds.sowings = now;
    }
    for (; seeds.sowings < now; ++seeds.sowings) {
        const size_t first = seeds.sowings * in_step % ring.size();
        queue_.upload(seeds.buffer.id(), first * sizeof(Seed), std::as_bytes(ring.subspan(first, in_step)));
    }
    return seeds.buffer;
}

void Swarms::draw(const RenderScene& subjects, const HostView& view, std::span<const Solid> solids, Turn turn) {
    if (subjects.emitters == nullptr) return;
    const auto& entries = subjects.emitters->all();
    std::erase_if(seeds_, [&](const auto& held) {
        return !std::ranges::binary_search(entries, held.first, {}, [](const auto& entry) { return entry->serial; });
    });
    for (const auto& entry : entries) {
        const Emitter& emitter = entry->emitter;
        Rect pixels = view.pixels_of(corners_of(emitter.bounds()));
        Swarm swarm = swarm_of(emitter, subjects, view);
        if (pixels.is_empty() || swarm.flock.count == 0) continue;
        pixels = {max(pixels.first - 2, 0),
                  min(pixels.end + 2, ivec2(view.constants.size))}; // for specks, which are spread

        const int goo = subjects.emitters->carrier_of(emitter);
        float split = kEndless;
        for (const Solid& solid : solids)
            split = goo < 0 && solid.pixels.overlaps(pixels) ? min(split, float(solid.z)) : split;
        swarm.z_range = turn == Turn::kBeforeSlime ? vec2(split, kEndless) : vec2(-kEndless, split);
        const auto [nearest, furthest] = view.z_range_of(emitter.bounds());
        if (nearest > swarm.z_range.y || furthest <= swarm.z_range.x ||
            (goo >= 0 && !volume_.update(subjects, view.eye)))
            continue;
        if (goo >= 0) put_inside(swarm, subjects, goo, emitter.origin(), view);
        lay_out_grids(swarm, pixels);

        timer_.start("upload");
        view_buffers_.upload(view);
        models_.update(*subjects.models);
        const gpu::Buffer& seeds = seeds_of(*entry);
        const gpu::Bindings sources = {seeds.read_at(kSeedsSlot),
                                       goo >= 0 ? volume_.points() : seeds.read_at(kPointsSlot)};
        swarm_.assign(std::span(&swarm, 1));
        for (int first = 0; first < swarm.flock.count; first += kBatch)
            launch({first, min(first + kBatch, swarm.flock.count)}, swarm, pixels, sources, view);
    }
}

void Swarms::launch(ivec2 ranks, const Swarm& swarm, const Rect& pixels, const gpu::Bindings& sources,
                    const HostView& view) {
    const int count = ranks.y - ranks.x;
    if (glow_.reserve(3 * sizeof(uint) * view.def.width * view.def.height)) queue_.clear(glow_.id(), 0);
    blots_.reserve(sizeof(LargeParticle) * count);
    order_.reserve(sizeof(ivec4) * count);
    cells_.reserve(sizeof(int) * (swarm.end_cell + 2));
    queue_.clear(cells_.id(), 0);
    const gpu::Bindings shared =
        view_buffers_.camera(view.def.out_depth) + gpu::Bindings{{kSwarmSlot, OOZE_GPU_UNIFORMS, swarm_.id()},
                                                                 glow_.write_at(kGlowSlot),
                                                                 blots_.write_at(kBlotsSlot),
                                                                 cells_.write_at(kCellsSlot),
                                                                 order_.write_at(kOrderSlot),
                                                                 models_.texels.read_at(kTexelsSlot)};
    DrawConstants constants = volume_.constants(ranks.x, ranks.y);
    constants.first_pixel = pixels.first;
    constants.end_pixel = pixels.end;
    const int groups = divide_up(count, kBlotGroup);
    timer_.start("motes");
    queue_.dispatch(shaders::motes_comp, shared + sources + gpu::Bindings{view_buffers_.sky(view)}, constants,
                    min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    timer_.start("filing");
    queue_.dispatch(shaders::cells_comp, shared, constants, 1);
    queue_.dispatch(shaders::file_comp, shared, constants, min(groups, kGroupsAcross));
    timer_.start("blots");
    const ivec2 tiles = (pixels.end - pixels.first + kBlotTile - 1) / kBlotTile;
    queue_.dispatch(swarm.form == kBillboard && swarm.image.levels == 0 ? shaders::round_large_particles_comp
                                                                        : shaders::large_particles_comp,
                    shared + gpu::Bindings{models_.vertices.read_at(kFormVerticesSlot),
                                           models_.triangles.read_at(kFormFacesSlot),
                                           {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, view.def.out_color}},
                    constants, tiles.x, tiles.y);
}

} // namespace ooze::render
