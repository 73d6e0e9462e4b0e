#include "render/goo/goo_volume.h"

#include "goo/bubble.h"

namespace ooze::render {
namespace {

DrawnBody drawn_body(const RenderGoo& goo, const Slab& slab, int number, dvec3 eye) {
    const auto cell = float(goo.cell_size);
    const dvec3 first = floor(goo.bounds.center() / (4 * goo.cell_size));
    const Look& look = goo.look;
    return {.first_key = ivec4(ivec3(first), number),
            .corner = first * 4.0 * goo.cell_size - eye,
            .cell_size = cell,
            .radius = float(goo.radius / cell),
            .ior = look.ior,
            .eye_radius = float(goo.eye_radius() / cell),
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
            .swell = goo.swell,
            .slab_first = 4 * (slab.first - ivec3(first)),
            .slab_size = slab.size,
            .to_slab = 4 * (slab.place - slab.first + ivec3(first)),
            .lead = goo.lead};
}

} // namespace

GooVolume::GooVolume(gpu::Queue& queue, PassTimer& timer)
    : queue_(queue),
      timer_(timer),
      entries_(queue),
      given_bodies_(queue),
      bodies_(queue),
      eyes_(queue),
      bubbles_(queue),
      marks_(queue),
      atlas_(queue),
      flow_atlas_(queue),
      slab_image_(queue) {}

bool GooVolume::update(const RenderScene& render_scene, dvec3 eye) {
    const bool has_moved = std::exchange(revision_, render_scene.revision) != render_scene.revision;
    const auto clock = float(std::fmod(render_scene.seconds, kBubbleClockSteps * OOZE_STEP_SECONDS));
    const bool has_aged = std::exchange(clock_, clock) != clock;
    const bool has_new_eye = std::exchange(eye_, eye) != eye;
    const uint32_t old_mask = fill_.table_mask;
    if (has_moved) fill_ = render_scene.fill();
    if (fill_.capacity == 0) return false;
    if (!has_moved && !has_aged && !has_new_eye) return true;
    timer_.start("volume");
    if (has_moved) slabs_ = lay_out_slabs(render_scene);
    upload(render_scene, eye);
    // Bubbles keep rising in sleeping goo.
    if (has_moved || has_aged) {
        bubbles_to_place_ = 0;
        for (const RenderGoo& goo : render_scene.bodies) bubbles_to_place_ = max(bubbles_to_place_, goo.look.bubbles);
        if (bubbles_to_place_ > 0) queue_.clear(marks_.id(), 0);
    }
    pose();
    if (!has_moved) return true;
    make_bricks(old_mask == fill_.table_mask);
    make_slabs();
    return true;
}

DrawConstants GooVolume::constants(int first, int end) const {
    return {.table_mask = fill_.table_mask,
            .block_capacity = fill_.capacity,
            .point_stride = fill_.point_size / int(sizeof(vec4)),
            .clock = clock_,
            .first = first,
            .end = end,
            .atlas_texel = 1 / float(max(atlas_layers_, 1) * kBrickSide),
            .slab_texel = 1 / float(max(slab_image_depth_, 1) * 4)};
}

void GooVolume::upload(const RenderScene& render_scene, dvec3 eye) {
    Vector<DrawnBody> bodies;
    bodies.reserve(render_scene.bodies.size());
    int particles = 0, bubbles = 0, marks = 0;
    for (int number = 0; number < count(); ++number) {
        DrawnBody& body =
            bodies.emplace_back(drawn_body(render_scene.bodies[number], slabs_.of_bodies[number], number, eye));
        body.first_particle = std::exchange(particles, particles + body.particles);
        body.first_bubble = std::exchange(bubbles, bubbles + body.bubbles);
        if (body.bubbles > 0)
            body.first_mark = std::exchange(marks, marks + kMarksAcross * kMarksAcross * kMarksAcross);
    }
    given_bodies_.assign(bodies);
    bodies_.reserve(bodies.size() * sizeof(DrawnBody));
    eyes_.reserve(2 * bodies.size() * sizeof(Eye));
    bubbles_.reserve(bubbles * sizeof(vec4));
    marks_.reserve(marks * sizeof(uint));
}

void GooVolume::pose() {
    queue_.dispatch(shaders::poses_comp,
                    gpu::join(gpu::read_buffer(slot::states, fill_.states), given_bodies_.read_at(slot::given_bodies),
                              bodies_.write_at(slot::bodies), eyes_.write_at(slot::eyes)),
                    constants(0, count()), divide_up(count(), kTileSize));
}

void GooVolume::make_bricks(bool has_old_ones) {
    constexpr int kMaxGroups = 4096;
    const int layers = divide_up(fill_.capacity, kAtlasBricks * kAtlasBricks);
    if (layers > atlas_layers_) {
        atlas_.create(kAtlasBricks * kBrickSide, kAtlasBricks * kBrickSide, layers * kBrickSide, OOZE_GPU_RGBA16F);
        flow_atlas_.create(kAtlasBricks * kFlowSide, kAtlasBricks * kFlowSide, layers * kFlowSide, OOZE_GPU_RGBA16F);
        atlas_layers_ = layers;
        has_old_ones = false;
    }
    entries_.reserve((fill_.table_mask + size_t(1)) * sizeof(uvec4));
    DrawConstants all = constants(0, 0);
    all.pass = int(has_old_ones);
    queue_.dispatch(
        shaders::bricks_comp,
        gpu::join(gpu::read_buffer(slot::table, fill_.table), gpu::read_buffer(slot::keys, fill_.keys),
                  gpu::read_buffer(slot::nodes, fill_.nodes), gpu::read_buffer(slot::flows, fill_.flows),
                  given_bodies_.read_at(slot::given_bodies), entries_.write_at(slot::entries),
                  gpu::write_image(slot::atlas, atlas_.id()), gpu::write_image(slot::flow_atlas, flow_atlas_.id())),
        all, min(fill_.capacity, kMaxGroups));
}

void GooVolume::make_slabs() {
    constexpr int kMaxGroups = 4096, kDepthStep = 16;
    if (slabs_.depth >= slab_image_depth_ && slab_image_depth_ < kSlabImageBlocks) {
        slab_image_depth_ = min(kDepthStep * (slabs_.depth / kDepthStep + 1), kSlabImageBlocks);
        slab_image_.create(4 * kSlabImageBlocks, 4 * kSlabImageBlocks, 4 * slab_image_depth_, OOZE_GPU_R16F);
    }
    int max_blocks = 1;
    for (const Slab& slab : slabs_.of_bodies) max_blocks = max(max_blocks, slab.size.x * slab.size.y * slab.size.z);
    queue_.dispatch(shaders::slabs_comp, gpu::join(bricks(), gpu::write_image(slot::slabs, slab_image_.id())),
                    constants(0, count()), min(max_blocks, divide_up(kMaxGroups, count())), count());
}

void GooVolume::place_bubbles() {
    const int maximum = std::exchange(bubbles_to_place_, 0);
    if (maximum == 0) return;
    queue_.dispatch(shaders::bubbles_comp,
                    gpu::join(surface(), points(), bubbles_.write_at(slot::bubbles), marks_.write_at(slot::marks)),
                    constants(0, count()), divide_up(maximum, kTileSize), count());
}

} // namespace ooze::render
