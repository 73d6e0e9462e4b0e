#include "render/goo/goo_volume.h"

#include "goo/bubble.h"

namespace ooze::render {
namespace {

/// Converts a body to cells. Their origin is a block near the body's centre, so that floats are precise anywhere.
DrawnBody drawn_body(const RenderGoo& goo, const Slab& slab, int body_index, dvec3 camera) {
    const auto cell = float(goo.cell_size);
    const dvec3 origin_block = floor(goo.bounds.center() / (4 * goo.cell_size));
    const Look& look = goo.look;
    return {.first_key = ivec4(ivec3(origin_block), body_index),
            .corner = mix(goo.base, origin_block * 4.0 * goo.cell_size, double(goo.breath)) - camera,
            .cell_size = cell * goo.breath,
            .radius = float(goo.radius / cell),
            .ior = look.ior,
            .eye_radius = float(goo.eye_radius / cell),
            .blink = goo.blink,
            .absorption = look.absorption * cell,
            .scattering = look.scattering * cell,
            .emission = look.emission * cell,
            .dispersion = look.dispersion,
            .up = goo.up,
            .roughness = look.roughness,
            .particles = goo.particles,
            .bubbles = look.bubbles,
            .margin = float(goo.margin() / cell),
            .is_asleep = int(goo.is_asleep),
            .seed = goo.seed,
            .fill_scale = goo.fill_scale,
            .slab_first = 4 * (slab.first - ivec3(origin_block)),
            .slab_size = slab.size,
            .to_slab = 4 * (slab.in_image - slab.first + ivec3(origin_block)),
            .lead = goo.lead,
            .base_absorption = goo.dyes.base * cell,
            .dye_contrast = goo.dyes.contrast * cell,
            .gaze = goo.gaze,
            .eye_color = goo.eye_color,
            .eye_count = goo.eye_count,
            .iris_color = goo.iris_color,
            .has_spray = int(goo.has_spray),
            .glitter = goo.glitter};
}

} // namespace

GooVolume::GooVolume(gpu::Queue& queue, PassTimer& timer)
    : queue_(queue),
      timer_(timer),
      brick_table_(queue),
      host_bodies_(queue),
      posed_bodies_(queue),
      eyes_(queue),
      bubbles_(queue),
      bubble_marks_(queue),
      atlas_(queue),
      velocity_atlas_(queue),
      slab_image_(queue) {}

bool GooVolume::update(const RenderScene& render_scene, dvec3 camera) {
    const bool fill_changed = std::exchange(revision_, render_scene.revision) != render_scene.revision;
    const auto clock = float(std::fmod(render_scene.seconds, kBubbleClockSteps * OOZE_STEP_SECONDS));
    const bool clock_changed = std::exchange(bubble_clock_, clock) != clock;
    const bool camera_moved = std::exchange(camera_, camera) != camera;
    const uint32_t old_table_mask = solver_buffers_.table_mask;
    if (fill_changed) solver_buffers_ = render_scene.fill();
    if (solver_buffers_.capacity == 0) return false;
    if (!fill_changed && !clock_changed && !camera_moved) return true;
    timer_.start("volume");
    if (fill_changed) slabs_ = lay_out_slabs(render_scene);
    upload(render_scene, camera);
    // Bubbles keep rising in sleeping goo.
    if (fill_changed || clock_changed) {
        bubbles_to_place_ = 0;
        for (const RenderGoo& goo : render_scene.bodies) bubbles_to_place_ = max(bubbles_to_place_, goo.look.bubbles);
        if (bubbles_to_place_ > 0) queue_.clear(bubble_marks_.id(), 0);
    }
    compute_poses();
    const bool is_rewound = std::ranges::any_of(render_scene.bodies, [](const RenderGoo& goo) { return goo.lead > 0; });
    const bool was_rewound = std::exchange(is_rewound_, is_rewound);
    if (!fill_changed && !(clock_changed && (is_rewound || was_rewound))) return true;
    if (is_rewound) rewind();
    make_bricks(old_table_mask == solver_buffers_.table_mask);
    make_slabs();
    if (fill_changed) make_dyes(render_scene);
    return true;
}

DrawConstants GooVolume::constants(int first, int end) const {
    return {.table_mask = solver_buffers_.table_mask,
            .block_capacity = solver_buffers_.capacity,
            .point_stride = solver_buffers_.point_size / int(sizeof(vec4)),
            .clock = bubble_clock_,
            .first = first,
            .end = end,
            .atlas_texel = 1 / float(max(atlas_layer_count_, 1) * kBrickSide),
            .slab_texel = 1 / float(max(slab_image_depth_, 1) * 4)};
}

void GooVolume::upload(const RenderScene& render_scene, dvec3 camera) {
    Vector<DrawnBody> bodies;
    bodies.reserve(render_scene.bodies.size());
    int bubbles = 0, marks = 0, eyes = 0;
    for (int body_index = 0; body_index < body_count(); ++body_index) {
        DrawnBody& body = bodies.emplace_back(
            drawn_body(render_scene.bodies[body_index], slabs_.of_bodies[body_index], body_index, camera));
        body.first_particle = solver_buffers_.first_points[body_index];
        body.first_eye = std::exchange(eyes, eyes + body.eye_count);
        body.first_bubble = std::exchange(bubbles, bubbles + body.bubbles);
        if (body.bubbles > 0)
            body.first_bubble_mark =
                std::exchange(marks, marks + kBubbleMarksAcross * kBubbleMarksAcross * kBubbleMarksAcross);
    }
    host_bodies_.assign(bodies);
    posed_bodies_.reserve(bodies.size() * sizeof(DrawnBody));
    eyes_.reserve(eyes * sizeof(Eye));
    bubbles_.reserve(bubbles * sizeof(vec4));
    bubble_marks_.reserve(marks * sizeof(uint));
}

void GooVolume::compute_poses() {
    queue_.dispatch(
        shaders::poses_comp,
        gpu::join(gpu::read_buffer(slot::states, solver_buffers_.states), host_bodies_.read_at(slot::given_bodies),
                  posed_bodies_.write_at(slot::bodies), eyes_.write_at(slot::eyes)),
        constants(0, body_count()), divide_up(body_count(), kTileSize));
}

void GooVolume::rewind() {
    rewound_nodes_.reserve(size_t(solver_buffers_.capacity) * kBlockNodes * sizeof(uint));
    queue_.dispatch(shaders::rewind_comp,
                    gpu::join(gpu::read_buffer(slot::table, solver_buffers_.table),
                              gpu::read_buffer(slot::keys, solver_buffers_.keys),
                              gpu::read_buffer(slot::nodes, solver_buffers_.nodes),
                              gpu::read_buffer(slot::flows, solver_buffers_.flows), bodies(),
                              rewound_nodes_.write_at(slot::rewound)),
                    constants(0, 0), min(solver_buffers_.capacity, kGroupsToFillGpu));
}

void GooVolume::make_bricks(bool has_old_bricks) {
    constexpr int kMaxGroups = 4096;
    const int layers = divide_up(solver_buffers_.capacity, kAtlasBricks * kAtlasBricks);
    if (layers > atlas_layer_count_) {
        atlas_.create(kAtlasBricks * kBrickSide, kAtlasBricks * kBrickSide, layers * kBrickSide, OOZE_GPU_RGBA16F);
        velocity_atlas_.create(kAtlasBricks * kFlowSide, kAtlasBricks * kFlowSide, layers * kFlowSide,
                               OOZE_GPU_RGBA16F);
        atlas_layer_count_ = layers;
        has_old_bricks = false;
    }
    brick_table_.reserve((solver_buffers_.table_mask + size_t(1)) * sizeof(uvec4));
    DrawConstants push_constants = constants(0, 0);
    push_constants.pass = int(has_old_bricks);
    queue_.dispatch(
        shaders::bricks_comp,
        gpu::join(gpu::read_buffer(slot::table, solver_buffers_.table),
                  gpu::read_buffer(slot::keys, solver_buffers_.keys),
                  gpu::read_buffer(slot::nodes, is_rewound_ ? rewound_nodes_.id() : solver_buffers_.nodes),
                  gpu::read_buffer(slot::flows, solver_buffers_.flows), host_bodies_.read_at(slot::given_bodies),
                  brick_table_.write_at(slot::entries), gpu::write_image(slot::atlas, atlas_.id()),
                  gpu::write_image(slot::flow_atlas, velocity_atlas_.id())),
        push_constants, min(solver_buffers_.capacity, kMaxGroups));
}

void GooVolume::make_slabs() {
    constexpr int kMaxGroups = 4096, kDepthStep = 16;
    // The image grows by several blocks at a time, so that it is seldom recreated.
    if (slabs_.depth >= slab_image_depth_ && slab_image_depth_ < kSlabImageBlocks) {
        slab_image_depth_ = min(kDepthStep * (slabs_.depth / kDepthStep + 1), kSlabImageBlocks);
        slab_image_.create(4 * kSlabImageBlocks, 4 * kSlabImageBlocks, 4 * slab_image_depth_, OOZE_GPU_R16F);
    }
    int max_blocks = 1;
    for (const Slab& slab : slabs_.of_bodies) max_blocks = max(max_blocks, slab.size.x * slab.size.y * slab.size.z);
    queue_.dispatch(shaders::slabs_comp, gpu::join(bricks(), gpu::write_image(slot::slabs, slab_image_.id())),
                    constants(0, body_count()), min(max_blocks, divide_up(kMaxGroups, body_count())), body_count());
}

void GooVolume::make_dyes(const RenderScene& render_scene) {
    if (dye_atlas_.id() == 0) dye_atlas_.create(1, 1, 2, OOZE_GPU_RGBA16F);
    if (std::ranges::none_of(render_scene.bodies, [](const RenderGoo& goo) { return goo.dyes.contrast > 0; })) return;
    if (std::exchange(dye_layer_count_, atlas_layer_count_) != atlas_layer_count_)
        dye_atlas_.create(kAtlasBricks * kFlowSide, kAtlasBricks * kFlowSide, atlas_layer_count_ * kFlowSide,
                          OOZE_GPU_RGBA16F);
    dye_sums_.reserve(size_t(solver_buffers_.capacity) * kBlockNodes * sizeof(uvec4));
    queue_.clear(dye_sums_.id(), 0);
    const auto run = [&](const auto& kernel, const auto& bindings, int body, int groups) {
        DrawConstants push_constants = constants(body, body + 1);
        push_constants.pass = solver_buffers_.first_dye;
        queue_.dispatch(kernel,
                        gpu::join(gpu::read_buffer(slot::table, solver_buffers_.table),
                                  gpu::read_buffer(slot::keys, solver_buffers_.keys),
                                  host_bodies_.read_at(slot::given_bodies), bindings),
                        push_constants, min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    };
    for (int body = 0; body < body_count(); ++body) {
        const RenderGoo& goo = render_scene.bodies[body];
        if (goo.dyes.contrast > 0 && goo.particles > 0)
            run(shaders::scatter_dyes_comp, gpu::join(points(), dye_sums_.write_at(slot::dye_sums)), body,
                divide_up(goo.particles, kTileSize));
    }
    run(shaders::dye_bricks_comp,
        gpu::join(dye_sums_.read_at(slot::dye_sums), gpu::write_image(slot::dye_atlas, dye_atlas_.id())), 0,
        solver_buffers_.capacity);
}

void GooVolume::place_bubbles() {
    const int max_bubbles = std::exchange(bubbles_to_place_, 0);
    if (max_bubbles == 0) return;
    queue_.dispatch(
        shaders::bubbles_comp,
        gpu::join(surface(), points(), bubbles_.write_at(slot::bubbles), bubble_marks_.write_at(slot::marks)),
        constants(0, body_count()), divide_up(max_bubbles, kTileSize), body_count());
}

} // namespace ooze::render
