#include "render/goo/picture.h"

#include "ooze_shaders.h"

namespace ooze::render {

Picture::Picture(gpu::Queue& queue, PassTimer& timer, Volume& volume, ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      volume_(volume),
      view_buffers_(view_buffers),
      outlooks_(queue),
      tiles_(queue),
      patches_(queue),
      splats_(queue),
      hits_(queue),
      shaded_(queue),
      molds_(queue),
      mold_values_(queue) {}

void Picture::draw(const RenderScene& subjects, const HostView& view) {
    const Arrangement arrangement = arrange(subjects, view);
    if (arrangement.layers.empty()) return;
    upload(arrangement, subjects, view);
    if (!volume_.update(subjects, view.eye)) return;
    for (const Layer& layer : arrangement.layers) draw_layer(layer, view);
}

void Picture::upload(const Arrangement& arrangement, const RenderScene& subjects, const HostView& view) {
    timer_.start("upload");
    view_buffers_.upload(view);
    patches_.assign(arrangement.patches);
    size_t pixels = 0;
    for (const Layer& layer : arrangement.layers) pixels = max(pixels, size_t(layer.groups.x) * kTileSize);
    hits_.reserve(pixels * sizeof(uvec2));
    shaded_.reserve(pixels * sizeof(uvec2));
    if (splats_.reserve(pixels * kSplatPlanes * sizeof(uint))) queue_.clear(splats_.id(), 0);
    outlooks_.reserve(pixels / kTileSize * sizeof(Outlook));
    if (tiles_.reserve((2 + pixels / kTileSize) * sizeof(ivec2))) queue_.clear(tiles_.id(), 0);
    if (view.def.debug == OOZE_DEBUG_NONE) return;
    Vector<MoldBlend> molds;
    molds.reserve(subjects.bodies.size());
    for (const Subject& subject : subjects.bodies) molds.push_back(subject.mold);
    molds_.assign(molds);
    mold_values_.assign(view.def.debug == OOZE_DEBUG_MOLD ? subjects.mold_values : std::span<const float>());
}

void Picture::draw_layer(const Layer& layer, const HostView& view) {
    const OozeViewDef& def = view.def;
    DrawConstants constants = volume_.constants(layer.first, layer.end);
    constants.plane_size = int(splats_.size() / (kSplatPlanes * sizeof(uint)));
    const int tiles = constants.tiles = layer.groups.x;
    constants.turn = turn_ ^= 1;
    const auto run = [&](const char* pass, const OozeGpuShader& shader, int groups, const gpu::Bindings& bindings) {
        if (pass != nullptr) timer_.start(pass);
        queue_.dispatch(shader, bindings + gpu::Bindings{patches_.read_at(kPatchesSlot)}, constants,
                        min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    };
    const gpu::Bindings traced = volume_.surface() + view_buffers_.camera(def.out_depth);
    const gpu::Binding splats = splats_.write_at(kSplatsSlot);
    const gpu::Bindings shading = {splats_.read_at(kSplatsSlot),
                                   hits_.read_at(kHitsSlot),
                                   shaded_.write_at(kShadedSlot),
                                   {kColorSlot, OOZE_GPU_SAMPLE_IMAGE, def.out_color}};
    const int fewer_groups = max(divide_up(tiles, kMostTilesInGroup), min(tiles, kGroupsToFillGpu));

    // These three run together.
    run("prepare", shaders::cull_comp, divide_up(tiles, kTileSize),
        traced + gpu::Bindings{volume_.eyes(), outlooks_.write_at(kOutlooksSlot)});
    volume_.place_bubbles();
    if (layer.groups.y > 0)
        run(nullptr, shaders::splat_comp, layer.groups.y, traced + gpu::Bindings{volume_.points(), splats});
    for (; constants.pass < layer.filter_passes; ++constants.pass)
        run("filter", shaders::narrow_range_comp, tiles, traced + gpu::Bindings{splats});
    run("surface", shaders::surface_comp, fewer_groups,
        traced + volume_.bubbles() +
            gpu::Bindings{volume_.points(), volume_.eyes(), volume_.flows(), splats, hits_.write_at(kHitsSlot),
                          outlooks_.read_at(kOutlooksSlot), tiles_.write_at(kTilesSlot), view_buffers_.motion(def)});
    if (def.debug == OOZE_DEBUG_NONE) {
        run("shade", layer.is_clear_and_marched ? shaders::shade_clear_comp : shaders::shade_comp, tiles,
            traced + shading + view_buffers_.lights(view) + volume_.bubbles() +
                gpu::Bindings{volume_.eyes(), tiles_.read_at(kTilesSlot), view_buffers_.sky(view)});
    } else {
        run("debug", shaders::debug_comp, tiles,
            traced + shading + volume_.raw() +
                gpu::Bindings{molds_.read_at(kMoldsSlot), mold_values_.read_at(kMoldValuesSlot)});
    }
    run("commit", shaders::commit_comp, min(tiles, kGroupsToFillGpu),
        {view_buffers_.constants(),
         tiles_.read_at(kTilesSlot),
         splats,
         hits_.read_at(kHitsSlot),
         shaded_.read_at(kShadedSlot),
         {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, def.out_color},
         {kOutDepthSlot, OOZE_GPU_WRITE_IMAGE, def.out_depth}});
}

} // namespace ooze::render
