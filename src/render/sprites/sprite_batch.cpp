#include "render/sprites/sprite_batch.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "sprite/looks.h"

namespace ooze::render {
namespace {

using glm::dmat3, glm::dmat4, glm::dvec2, glm::dvec4, sprite::SpriteBody, sprite::SpriteFrame, sprite::SpritePose;

/// The corners of the sprite's quad. The last four repeat the first four.
Corners corners_of(const SpriteBody& actor, const SpritePose& pose, float blur) {
    const SpriteFrame& frame = actor.frame();
    const float margin = 1 + blur + (actor.slot >= 0 ? sprite::kMaxVertexShift * frame.cell_size() : 0);
    const vec2 low = frame.corner - margin - pose.foot_pixel, size = vec2(frame.size) + 2 * margin;
    const vec2 melting(sprite::melted_width(pose.melt, 0), sprite::melted_height(pose.melt));
    Corners corners;
    for (int i = 0; i < 8; ++i) {
        const dvec2 spot = low + size * vec2(tile_corner(i));
        const double x = (i & 1) != 0 ? max(spot.x, spot.x * melting.x) : min(spot.x, spot.x * melting.x);
        corners[i] = pose.foot + pose.right * x + pose.up * (spot.y * melting.y);
    }
    return corners;
}

SpritePose drop_shadow_of(const SpriteBody& actor, SpritePose pose) {
    const SpritePose resting = actor.resting_pose();
    const dvec3 right = normalize(resting.right), up = normalize(resting.up);
    const float *offset = actor.def.shadow_offset, *slant = actor.def.shadow_slant;
    const auto slanted = [&](dvec3 v) { return v + (right * double(slant[0]) + up * (slant[1] - 1.0)) * dot(v, up); };
    pose.foot = actor.mover.ground() + slanted(pose.foot - actor.mover.ground()) +
                (right * double(offset[0]) + up * double(offset[1])) * actor.size().y;
    pose.right = slanted(pose.right);
    pose.up = slanted(pose.up);
    return pose;
}

/// From (world position - eye) to homogeneous pixels and clip depth.
dmat4 pixels_from_eye(const HostView& view) {
    const dvec2 half = dvec2(view.constants.size) / 2.0;
    return dmat4({half.x, 0, 0, 0}, {0, half.y, 0, 0}, {0, 0, 1, 0}, {half, 0, 1}) *
           dmat4(view.constants.clip_from_eye);
}

} // namespace

Rect pixels_of(const SpriteBody& actor, const HostView& view) {
    return view.pixels_of(corners_of(actor, actor.drawn_pose(), 0));
}

SpriteCard& SpriteBatch::add_card(const SpriteBody& actor, const SpritePose& pose) {
    const OozeSpriteDef& def = actor.def;
    const SpriteFrame& frame = actor.frame();
    const sprite::Look look = sprite::look_of(def);
    // A sprite is lit as if it faced the eye, so that its outline is its rim from any side.
    const vec3 front = -normalize_or(view_.constants.pixel_size.y > 0 ? vec3(actor.center() - view_.eye) : vec3(0),
                                     view_.constants.forward);
    const vec3 right = normalize_or(project_on_plane(normalize(pose.right), front), pose.normal()),
               up = cross(front, right);
    const double seconds = render_scene_.seconds;
    return cards.emplace_back(SpriteCard{.right = right,
                                         .melt = pose.melt,
                                         .up = dot(up, vec3(pose.up)) < 0 ? -up : up,
                                         .height = pose.height,
                                         .front = front,
                                         .radius = frame.radius,
                                         .to_texels = pose.foot_pixel - frame.corner,
                                         .size = frame.size,
                                         .first_texel = frame.first_texel,
                                         .levels = frame.levels,
                                         .is_crisp = int(actor.sheet().is_crisp),
                                         .is_plain = def.plain,
                                         .to_cells = frame.to_cells(pose.foot_pixel),
                                         .cell_size = frame.cell_size(),
                                         .first_wave = actor.slot >= 0 ? actor.slot * sprite::kWaveDisplaySize : -1,
                                         .tint = vec4(load3(def.tint), actor.opacity()),
                                         .flash = actor.flash(),
                                         .absorption = look.absorption,
                                         .scattering = look.scattering,
                                         .body_color = glm::convertSRGBToLinear(frame.body_color),
                                         .paint = look.paint,
                                         .emission = load3(def.emission),
                                         .ior = look.ior,
                                         .moved = actor.mover.velocity() * double(view_.def.seconds),
                                         .roughness = look.roughness,
                                         .refraction = def.refraction,
                                         .gloss = def.gloss,
                                         .caustics = def.caustics,
                                         .shadow_rim = def.shadow_rim,
                                         .scrolled = fract(dvec2(glm::make_vec2(def.caustic_scroll)) * seconds),
                                         .drop_shadow = def.drop_shadow,
                                         .caustic = render_scene_.models->textures.get(def.caustic_texture),
                                         .min_alpha = float(frame.min_alpha) / 255 * actor.opacity()});
}

void SpriteBatch::add_item(SpriteItem item, const Rect& pixels) {
    item.pixels = pixels.packed();
    item.card = int(cards.size()) - 1;
    items.push_back(item);
    rectangles.push_back(item.pixels);
    all.include(pixels);
}

void SpriteBatch::add_plane(const SpriteBody& actor, const SpritePose& pose, int kind) {
    const Rect pixels = view_.pixels_of(corners_of(actor, pose, kind == kBody ? 0 : 0.1f * actor.frame().radius));
    const glm::dmat3x4 projected =
        pixels_from_eye(view_) * glm::dmat3x4(dvec4(pose.right, 0), dvec4(pose.up, 0), dvec4(pose.foot - view_.eye, 1));
    dmat3 to_pixels;
    for (int i = 0; i < 3; ++i)
        to_pixels[i] = {dvec2(projected[i]) - dvec2(pixels.first) * projected[i].w, projected[i].w};
    // A plane seen edge on has no inverse mapping.
    if (pixels.is_empty() || !(abs(determinant(to_pixels)) > 1e-30)) return;
    const dmat3 to_spots = inverse(to_pixels);
    SpriteItem item = {.kind = kind};
    for (int i = 0; i < 3; ++i) item.mapping[i] = dvec4(to_spots[i], (projected * to_spots[i]).z);
    add_item(item, pixels);
}

void SpriteBatch::add_body(const SpriteBody& actor) {
    const SpritePose pose = actor.drawn_pose();
    add_card(actor, pose);
    add_plane(actor, pose, kBody);
    if (actor.def.drop_shadow > 0) add_plane(actor, drop_shadow_of(actor, pose), kDropShadow);
}

// A stroke is equally wide from any side, so it is laid out in screen space, whichever way the sprite went.
void SpriteBatch::add_trail(const SpriteBody& actor) {
    const double half_width = 0.5 * actor.def.trail_width * actor.size().y;
    SpriteCard& card = add_card(actor, actor.resting_pose());
    card.is_plain = 0;
    card.tint.a = actor.def.tint[3]; // a trail outlasts a sprite that has melted
    const dmat4 project = pixels_from_eye(view_);
    for (const sprite::TrailSegment& smear : actor.trail.all()) {
        const dvec4 from = project * dvec4(smear.start - view_.eye, 1), to = project * dvec4(smear.end - view_.eye, 1);
        if (min(from.w, to.w) <= 0) continue;
        const dvec3 start = dvec3(from) / from.w, stride = dvec3(to) / to.w - start;
        const double radius = half_width / view_.pixel_size_at((smear.start + smear.end) / 2.0);
        const dvec2 size = view_.constants.size;
        const Rect pixels = {clamp(dvec2(min(start, start + stride)) - radius - 1.0, dvec2(0), size),
                             clamp(dvec2(max(start, start + stride)) + radius + 2.0, dvec2(0), size)};
        if (pixels.is_empty()) continue;
        const double span = length(dvec2(stride));
        const dvec2 along = span > 1e-3 ? dvec2(stride) / span : dvec2(1, 0),
                    corner = dvec2(pixels.first) - dvec2(start);
        const double sinking = stride.z / max(span, radius);
        const dvec4 by_x(along.x / radius, -along.y / radius, 0, sinking * along.x),
            by_y(along.y / radius, along.x / radius, 0, sinking * along.y);
        add_item({.mapping = {by_x, by_y, by_x * corner.x + by_y * corner.y + dvec4(0, 0, 1, start.z)},
                  .stroke = vec4(span / radius, std::fmod(smear.distance / half_width, 20 * kPi),
                                 actor.trail.freshness_at(smear.start_step), actor.trail.freshness_at(smear.end_step)),
                  .kind = kStroke},
                 pixels);
    }
}

void SpriteBatch::add_cast_shadow(const SpriteBody& actor, const Light& light) {
    const SpritePose pose = actor.drawn_pose();
    const double reach = 5 * length(actor.size()) + 2 * distance(actor.mover.foot(), actor.mover.ground());
    Corners corners = corners_of(actor, pose, 0.3f * actor.frame().radius);
    const dvec3 lamp = view_.eye + dvec3(light.position);
    const double lamp_distance = max(distance(actor.center(), lamp), 0.01 * reach);
    for (dvec3& corner : std::span(corners).subspan(4))
        corner += reach * (light.is_sun != 0 ? dvec3(light.direction) : (corner - lamp) / lamp_distance);
    const Rect pixels = view_.pixels_of(corners);
    if (pixels.is_empty()) return;
    add_card(actor, pose).reach = float(reach);
    const dmat3 rows = transpose(inverse(dmat3(pose.right, pose.up, pose.normal())));
    SpriteItem item{};
    for (int i = 0; i < 3; ++i) item.mapping[i] = dvec4(rows[i], dot(rows[i], view_.eye - pose.foot));
    add_item(item, pixels);
}

} // namespace ooze::render
