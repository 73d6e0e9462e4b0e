#include "render/sprites/sprite_pass.h"

#include <algorithm>

#include "render/bins.h"
#include "render/copy.h"
#include "render/sprites/sprite_batch.h"

namespace ooze::render {
namespace {

using sprite::SpriteBody;

bool shows(const SpriteBody& actor) {
    return actor.def.visible != 0 && actor.opacity() > 0 && actor.frame().size.x > 0;
}

/// Cards that are parallel, as those of a 2D scene are, must be sorted across their planes, wherever the eye is.
dvec3 sorting_axis(const Vector<SpriteBody>& actors, const HostView& view) {
    const dvec3 forward = view.constants.forward;
    const dvec3 normal = std::ranges::max_element(actors, {}, [](const SpriteBody& actor) { return actor.def.height; })
                             ->resting_pose()
                             .normal();
    return abs(dot(normal, forward)) < 0.3 ? forward : normal * glm::sign(dot(normal, forward));
}

} // namespace

SpriteLayers find_visible_sprites(const RenderScene& render_scene, const HostView& view, Vector<DepthOccluder> solids) {
    if (render_scene.sprites == nullptr || render_scene.sprites->all().empty()) return {};
    const Vector<SpriteBody>& actors = render_scene.sprites->all();
    const dvec3 axis = sorting_axis(actors, view);
    Vector<std::pair<double, int>> order; // within one plane, the later sprite is on top
    for (int i = 0; i < int(actors.size()); ++i) {
        if (actors[i].def.visible != 0)
            order.emplace_back(std::round(1e6 * dot(actors[i].center() - actors[0].center(), axis)), -i);
    }
    std::ranges::sort(order);
    SpriteLayers layers;
    for (const auto& [distance, number] : order) {
        const SpriteBody& actor = actors[-number];
        const DepthOccluder own = {solids.empty() ? Rect{} : pixels_of(actor, view), view.z_of(actor.center())};
        const bool is_behind = std::ranges::any_of(
            solids, [&](const DepthOccluder& solid) { return solid.z < own.z && solid.pixels.overlaps(own.pixels); });
        (is_behind ? layers.behind : layers.before).push_back(&actor);
        // Any sprite behind this one must now be drawn early too.
        if (is_behind) solids.push_back({own.pixels, -std::numeric_limits<double>::max()});
    }
    return layers;
}

void SpritePass::upload(const SpriteBatch& batch, const RenderScene& render_scene, const HostView& view) {
    timer_.start("upload");
    view_buffers_.upload(view);
    models_.update(*render_scene.models);
    sheets_.catch_up(render_scene.sprites->sheets().texels(), render_scene.sprites->sheets().revision());
    cards_.assign(batch.cards);
    items_.assign(batch.items);
    bins_.assign(bin_by_pixel(batch.rectangles, batch.all));
}

void SpritePass::draw(const RenderScene& render_scene, const SpriteList& sprites, const HostView& view) {
    SpriteBatch batch(render_scene, view);
    // Trails lie under every body of their plane.
    for (auto first = sprites.begin(); first != sprites.end();) {
        const dvec3 center = (*first)->center(), normal = (*first)->resting_pose().normal();
        const auto end = std::find_if(first + 1, sprites.end(), [&](const SpriteBody* actor) {
            return actor->def.plain != 0 || abs(dot(actor->center() - center, normal)) > 1e-6;
        });
        for (const SpriteBody* actor : std::span(first, end)) {
            if (shows(*actor)) batch.add_body(*actor);
        }
        for (const SpriteBody* actor : std::span(std::exchange(first, end), end)) {
            if (!actor->trail.all().empty()) batch.add_trail(*actor);
        }
    }
    if (batch.items.empty()) return;

    const OozeViewDef& def = view.def;
    upload(batch, render_scene, view);
    if (const ivec2 needed = max(size_, ivec2(view.constants.size)); std::exchange(size_, needed) != needed) {
        behind_.create(size_.x, size_.y, 1, OOZE_GPU_RGBA16F);
        depth_behind_.create(size_.x, size_.y, 1, OOZE_GPU_R32F);
    }
    const bool has_extras = std::ranges::any_of(batch.items, [](const SpriteItem& item) { return item.kind != kBody; });
    timer_.start("sprites");
    // The copy has a border of one pixel, which filtering may read.
    copy_pixels(queue_, {def.out_color, def.out_depth}, {behind_.id(), depth_behind_.id()},
                {max(batch.all.first - 1, 0), batch.all.end + 1});
    const auto shade = [&](const auto& kernel) {
        queue_.dispatch(
            kernel,
            gpu::join(shared_bindings(render_scene, view), view_buffers_.camera(depth_behind_.id()),
                      gpu::sample_image(slot::behind, behind_.id()), gpu::write_image(slot::out_color, def.out_color),
                      gpu::write_image(slot::out_depth, def.out_depth), view_buffers_.motion(def),
                      view_buffers_.sky(view)),
            DrawConstants{.first_pixel = batch.all.first, .end_pixel = batch.all.end}, batch.all.tiles().x,
            batch.all.tiles().y);
    };
    if (has_extras) {
        shade(shaders::sprite_shade_comp);
    } else {
        shade(shaders::sprite_bodies_comp);
    }
}

void SpritePass::draw_shadows(const RenderScene& render_scene, const HostView& view, uint32_t light, gpu::Id mask) {
    if (render_scene.sprites == nullptr) return;
    SpriteBatch batch(render_scene, view);
    for (const SpriteBody& actor : render_scene.sprites->all()) {
        if (shows(actor) && actor.def.casts_shadow != 0) batch.add_cast_shadow(actor, view.lights[light]);
    }
    if (batch.items.empty()) return;
    upload(batch, render_scene, view);
    timer_.start("sprite shadows");
    queue_.dispatch(shaders::sprite_cast_comp,
                    gpu::join(shared_bindings(render_scene, view), view_buffers_.camera(view.def.depth),
                              gpu::write_image(slot::mask, mask)),
                    DrawConstants{.pass = int(light), .first_pixel = batch.all.first, .end_pixel = batch.all.end},
                    batch.all.tiles().x, batch.all.tiles().y);
}

} // namespace ooze::render
