#include "render/goo/ambient_pass.h"

#include <algorithm>

#include "core/error.h"
#include "render/bins.h"
#include "render/goo/patches.h"

namespace ooze::render {
namespace {

constexpr int kSlotSide = 18, kSlotsAcross = 4, kSlotsInLayer = kSlotsAcross * kSlotsAcross;
constexpr size_t kMaxSlots = 256;

struct Nearby {
    int body;
    double radius_in_pixels;
    Rect pixels;
};

/// The bodies whose surroundings are in view, or the largest of them in the picture.
Vector<Nearby> find_nearby(const RenderScene& render_scene, const HostView& view) {
    constexpr double kMinPixels = 2;
    Vector<Nearby> nearby;
    for (int body = 0; body < int(render_scene.bodies.size()); ++body) {
        const RenderGoo& goo = render_scene.bodies[body];
        if (goo.is_hidden) continue;
        const Nearby each = {body, goo.radius / view.pixel_size_at(goo.bounds.center()),
                             view.pixels_of(corners_of(goo.drawn_bounds().grown(kAmbientReach * goo.radius)))};
        if (!each.pixels.is_empty() && each.radius_in_pixels > kMinPixels) nearby.push_back(each);
    }
    if (nearby.size() <= kMaxSlots) return nearby;
    std::ranges::stable_sort(nearby, std::greater(), &Nearby::radius_in_pixels);
    nearby.resize(kMaxSlots);
    return nearby;
}

/// The length of goo, in cells, that dims the middle one of the three channels to 1/e.
float depth_of(const RenderGoo& goo) {
    const vec3 absorption = goo.look.absorption;
    const double middle = dot(absorption, vec3(1)) - max_of(absorption) + max_of(-absorption) + goo.look.scattering;
    return float(clamp(1 / max(middle, 1e-9), 0.3 * goo.radius, 1.2 * goo.radius) / goo.cell_size);
}

} // namespace

void AmbientPass::draw(const RenderScene& render_scene, const HostView& view, gpu::Id ambient) {
    if (ambient == 0) throw Error(OOZE_BAD_ARGUMENT, "ambient light needs an image");
    const Vector<Nearby> nearby = find_nearby(render_scene, view);
    if (nearby.empty() || !volume_.update(render_scene, view.eye)) return;
    if (nearby.size() > traced_.size()) {
        const int layers = divide_up(int(nearby.size()), kSlotsInLayer);
        grids_.create(kSlotsAcross * kSlotSide, kSlotsAcross * kSlotSide, layers * kSlotSide, OOZE_GPU_RGBA16F);
        traced_.assign(size_t(layers) * kSlotsInLayer, {});
    }
    Vector<AmbientOccluder> occluders;
    Vector<ivec4> rectangles;
    Rect all;
    int nodes = 0;
    for (const Nearby& each : nearby) {
        const RenderGoo& goo = render_scene.bodies[each.body];
        const int slot = int(occluders.size());
        const Traced wanted = {traced_shape_of(goo, view, render_scene.seconds, 1),
                               detail_of(goo, view) == kLowDetail ? 9 : kSlotSide, depth_of(goo)};
        const bool is_kept = std::exchange(traced_[slot], wanted) == wanted && wanted.shape != 0;
        if (!is_kept) nodes = max(nodes, wanted.side * wanted.side * wanted.side);
        occluders.push_back(
            {kSlotSide * ivec3(slot % kSlotsAcross, slot / kSlotsAcross % kSlotsAcross, slot / kSlotsInLayer),
             wanted.side, each.body, wanted.depth, int(is_kept)});
        rectangles.push_back(each.pixels.packed());
        all.include(each.pixels);
    }

    timer_.start("occlusion");
    view_buffers_.upload(view);
    occluders_.assign(occluders);
    bins_.assign(bin_by_pixel(rectangles, all));
    exchanges_.reserve(occluders.size() * sizeof(AmbientExchange));
    DrawConstants constants = volume_.constants(0, int(occluders.size()));
    constants.first_pixel = all.first;
    constants.end_pixel = all.end;
    const auto bindings = gpu::join(view_buffers_.camera(view.def.depth), occluders_.read_at(slot::occluders));
    queue_.dispatch(shaders::occlusion_comp,
                    gpu::join(bindings, volume_.surface(), view_buffers_.lights(view), view_buffers_.sky(view),
                              exchanges_.write_at(slot::exchanges), gpu::write_image(slot::occlusion, grids_.id())),
                    constants, 1 + divide_up(nodes, kTileSize / kLanesInNode), int(occluders.size()));
    timer_.start("ambient");
    queue_.dispatch(
        shaders::ambient_comp,
        gpu::join(bindings, volume_.surface(), bins_.read_at(slot::bins), exchanges_.read_at(slot::exchanges),
                  gpu::sample_image(slot::occlusion, grids_.id()), gpu::write_image(slot::ambient, ambient)),
        constants, divide_up(all.tiles().x, 2), divide_up(all.tiles().y, 2));
}

} // namespace ooze::render
