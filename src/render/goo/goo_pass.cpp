#include "render/goo/goo_pass.h"

namespace ooze::render {

GooPass::GooPass(gpu::Queue& queue, PassTimer& timer, GooVolume& volume, ModelBuffers& models,
                 ViewBuffers& view_buffers)
    : queue_(queue),
      timer_(timer),
      volume_(volume),
      models_(models),
      view_buffers_(view_buffers),
      tiles_(queue),
      patches_(queue),
      splats_(queue),
      hits_(queue),
      molds_(queue),
      mold_values_(queue) {}

void GooPass::draw(const RenderScene& render_scene, const HostView& view) {
    const PatchLayout patch_layout = arrange(render_scene, view);
    if (patch_layout.layers.empty()) return;
    upload(patch_layout, render_scene, view);
    if (!volume_.update(render_scene, view.eye)) return;
    for (const PatchLayer& layer : patch_layout.layers) draw_layer(patch_layout, layer, view);
}

void GooPass::upload(const PatchLayout& patch_layout, const RenderScene& render_scene, const HostView& view) {
    timer_.start("upload");
    view_buffers_.upload(view);
    patches_.assign(patch_layout.patches);
    if (!patch_layout.rings.empty() || rings_.id() == 0) rings_.assign(patch_layout.rings);
    if (!patch_layout.paints.empty()) {
        models_.update(*render_scene.models);
        paints_.assign(patch_layout.paints);
        posed_parts_.assign(patch_layout.posed_parts);
    }
    size_t pixels = 0;
    for (const PatchLayer& layer : patch_layout.layers) pixels = max(pixels, size_t(layer.groups.x) * kTileSize);
    const bool has_overlaps = std::ranges::any_of(patch_layout.layers, &PatchLayer::has_overlaps);
    const size_t ranks = has_overlaps ? size_t(view.def.width) * view.def.height : 0;
    if (pixels > plane_size_ || ranks > rank_count_) {
        if (pixels > plane_size_) plane_size_ = pixels + pixels / kTileSize / 4 * kTileSize;
        rank_count_ = max(rank_count_, ranks);
        hits_.resize(2 * plane_size_ * sizeof(uvec2));
        splats_.resize((kSplatPlanes * plane_size_ + rank_count_) * sizeof(uint));
        tiles_.resize(sizeof(ivec4) + plane_size_ / kTileSize * sizeof(TileRow));
        queue_.clear(splats_.id(), 0);
        queue_.clear(tiles_.id(), 0);
    }
    if (view.def.debug == OOZE_DEBUG_NONE) return;
    Vector<MoldBlend> molds;
    molds.reserve(render_scene.bodies.size());
    for (const RenderGoo& goo : render_scene.bodies) molds.push_back(goo.mold);
    molds_.assign(molds);
    mold_values_.assign(view.def.debug == OOZE_DEBUG_MOLD ? render_scene.mold_values : std::span<const float>());
}

void GooPass::draw_layer(const PatchLayout& patch_layout, const PatchLayer& layer, const HostView& view) {
    const OozeViewDef& def = view.def;
    DrawConstants constants = volume_.constants(layer.first, layer.end);
    constants.plane_size = int(plane_size_);
    const int tiles = constants.tiles = layer.groups.x;
    constants.parity = parity_ ^= 1;
    const auto run = [&](const char* pass, const auto& kernel, int groups, const auto& bindings) {
        if (pass != nullptr) timer_.start(pass);
        queue_.dispatch(kernel, gpu::join(bindings, patches_.read_at(slot::patches)), constants,
                        min(groups, kGroupsAcross), divide_up(groups, kGroupsAcross));
    };
    const auto trace_bindings = gpu::join(volume_.surface(), view_buffers_.camera(def.out_depth));
    const auto splats = splats_.write_at(slot::splats);
    const auto shade_bindings = gpu::join(splats_.read_at(slot::splats), hits_.write_at(slot::hits),
                                          gpu::sample_image(slot::scene_color, def.out_color));
    const int fewer_groups = max(divide_up(tiles, kMaxTilesInGroup), min(tiles, kGroupsToFillGpu));

    // The next three dispatches are independent, so the GPU can overlap them.
    run("prepare", shaders::cull_comp, divide_up(tiles, kTileSize),
        gpu::join(trace_bindings, volume_.eyes(), tiles_.write_at(slot::tiles)));
    volume_.place_bubbles();
    if (layer.groups.y > 0)
        run(nullptr, shaders::splat_comp, layer.groups.y,
            gpu::join(trace_bindings, volume_.points(), volume_.flows(), splats));
    const int first_ring = patch_layout.patches[layer.first].first_ring,
              end_ring = patch_layout.patches[layer.end - 1].end_ring;
    if (end_ring > first_ring) {
        const DrawConstants whole = constants;
        constants.first = first_ring;
        constants.end = end_ring;
        run("strings", shaders::strings_comp, (end_ring - first_ring) * kStringSlices,
            gpu::join(trace_bindings, rings_.read_at(slot::rings), splats));
        constants = whole;
    }
    for (; constants.pass < layer.filter_passes; ++constants.pass)
        run("filter", shaders::narrow_range_comp, tiles, gpu::join(trace_bindings, splats));
    run("surface", shaders::surface_comp, fewer_groups,
        gpu::join(trace_bindings, volume_.bubbles(), volume_.points(), volume_.eyes(), volume_.flows(), splats,
                  rings_.read_at(slot::rings), hits_.write_at(slot::hits), tiles_.write_at(slot::tiles),
                  view_buffers_.motion(def)));
    if (layer.has_overlaps) {
        run(nullptr, shaders::resolve_overlaps_comp, min(tiles, kGroupsToFillGpu),
            gpu::join(view_buffers_.constants(), tiles_.read_at(slot::tiles), hits_.write_at(slot::hits), splats,
                      view_buffers_.motion(def)));
    }
    if (def.debug == OOZE_DEBUG_NONE) {
        const auto lit_bindings =
            gpu::join(trace_bindings, shade_bindings, view_buffers_.lights(view), volume_.bubbles(), volume_.eyes(),
                      volume_.dyes(), volume_.flows(), view_buffers_.sky(view), view_buffers_.probe(view));
        const bool shares_rays = layer.is_large && def.quality == OOZE_DRAW_LOW && view.constants.jitter != vec2(0);
        if (layer.is_clear_and_marched && layer.is_large && def.quality != OOZE_DRAW_HIGH && !shares_rays) {
            run("coarse shade", shaders::shade_coarse_comp, divide_up(tiles, kCoarseTilesInGroup),
                gpu::join(lit_bindings, tiles_.write_at(slot::tiles)));
        }
        if (shares_rays) {
            run("shade", shaders::shade_shared_comp, divide_up(tiles, 4),
                gpu::join(lit_bindings, tiles_.read_at(slot::tiles)));
        } else if (layer.is_clear_and_marched && !layer.has_others) {
            run("shade", shaders::shade_clear_comp, tiles, gpu::join(lit_bindings, tiles_.read_at(slot::tiles)));
        } else {
            run("shade", shaders::shade_comp, tiles, gpu::join(lit_bindings, tiles_.read_at(slot::tiles)));
        }
        if (layer.has_paint) {
            run("paint", shaders::paint_comp, tiles,
                gpu::join(volume_.surface(), view_buffers_.camera(def.out_depth), view_buffers_.lights(view),
                          view_buffers_.sky(view), volume_.states(), paints_.read_at(slot::paints),
                          posed_parts_.read_at(slot::posed_parts), models_.texels.read_at(slot::texels),
                          tiles_.read_at(slot::tiles), hits_.write_at(slot::hits)));
        }
    } else {
        run("debug", shaders::debug_comp, tiles,
            gpu::join(trace_bindings, shade_bindings, volume_.raw(), molds_.read_at(slot::molds),
                      mold_values_.read_at(slot::mold_values)));
    }
    run("commit", shaders::commit_comp, min(tiles, kGroupsToFillGpu),
        gpu::join(view_buffers_.constants(), tiles_.read_at(slot::tiles), splats, hits_.read_at(slot::hits),
                  gpu::write_image(slot::out_color, def.out_color), gpu::write_image(slot::out_depth, def.out_depth)));
}

} // namespace ooze::render
