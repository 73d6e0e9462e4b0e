// One invocation follows one pixel's ray through the sprites from front to back. Each sprite bends the ray, so each is
// seen through those in front, however many overlap. Needs kHasExtras: whether there are any drop shadows or strokes.
#include "render/lights.glsl"
#include "render/sky.glsl"
#include "render/sprites/sprite_surface.glsl"
#include "render/texels.glsl"

#include "render/bins.glsl"
#include "render/sprites/light.glsl"
#include "render/sprites/shadow.glsl"
uniform sampler2D behind;
layout(rgba16f) restrict writeonly uniform image2D out_color;
layout(r32f) restrict writeonly uniform image2D out_depth;
layout(rgba16f) restrict writeonly uniform image2D out_motion;

struct Crossing {
    vec2 spot;
    mat2 rates; // derivatives of `spot` per screen pixel
    float depth;
};

// Returns false if the ray misses the item's plane, or if the host's scene is in front of the plane.
bool find_crossing(int item, vec2 at, float scene_z, out Crossing crossing) {
    ivec4 pixels = items[item].pixels;
    if (at != clamp(at, pixels.xy, pixels.zw)) return false;
    vec4 mapped =
        mat3x4(items[item].mapping[0], items[item].mapping[1], items[item].mapping[2]) * vec3(at - pixels.xy, 1.0);
    crossing.spot = mapped.xy / mapped.z;
    crossing.depth = mapped.w;
    FOR_UNROLLED (axis, 2)
        crossing.rates[axis] = (items[item].mapping[axis].xy - crossing.spot * items[item].mapping[axis].z) / mapped.z;
    if (mapped.z <= 0.0 || mapped.w != clamp(mapped.w, 0.0, 1.0)) return false;
    float z = z_of(mapped.w);
    return z <= scene_z + view.pixel_size.x + view.pixel_size.y * z;
}

// A trail is a low ridge with a wavy edge, which narrows as it dries.
SpriteSurface stroke_surface(int item, vec2 spot) {
    vec4 stroke = items[item].stroke;
    float along = clamp(spot.x, 0.0, stroke.x), travelled = stroke.y + along;
    float freshness = max(mix(stroke.z, stroke.w, along / max(stroke.x, 1e-6)), 0.0);
    float width = (0.8 + 0.12 * sin(0.9 * travelled) + 0.08 * sin(2.2 * travelled)) * sqrt(sqrt(freshness));
    vec2 off = vec2(spot.x - along, spot.y) / max(width, 1e-3);
    vec2 forward = normalize(vec2(items[item].mapping[0].x, items[item].mapping[1].x));
    float pixel = length(items[item].mapping[0].xy);
    // The slant is in screen axes; the caller converts it to the card's.
    vec2 slant = mat2(forward, -forward.y, forward.x) * (0.8 * off + vec2(0.25 * cos(0.9 * travelled), 0.0));
    int card = items[item].card;
    return SpriteSurface(cards[card].body_color,
                         clamp((1.0 - length(off)) * width / pixel + 0.5, 0.0, 1.0) * smoothstep(0.0, 0.4, freshness),
                         slant / max(length(slant), 1.0), 0.6 * width * sqrt(max(1.0 - dot(off, off), 0.0)) + 0.05, 0.0,
                         vec2(0.0), 0.0);
}

// The part of `pixel`'s list that comes after `item`.
ivec2 list_after(int item, ivec2 pixel) {
    ivec2 list = list_at(pixel);
    while (list.x < list.y && bins[list.x] <= item) ++list.x;
    return list;
}

// The strokes of one trail form one film, so the thickest counts. Consumes the trail's remaining strokes from `list`.
bool find_trail(int item, inout ivec2 list, vec2 at, float scene_z, Crossing crossing, out SpriteSurface surface) {
    int card = items[item].card;
    surface = stroke_surface(item, crossing.spot);
    for (; list.x < list.y && items[bins[list.x]].card == card; ++list.x) {
        if (!find_crossing(bins[list.x], at, scene_z, crossing)) continue;
        SpriteSurface other = stroke_surface(bins[list.x], crossing.spot);
        if (other.alpha * other.thickness > surface.alpha * surface.thickness) surface = other;
    }
    vec2 right = to_clip(cards[card].right).xy - to_clip(vec3(0.0)).xy,
         up = to_clip(cards[card].up).xy - to_clip(vec3(0.0)).xy;
    surface.slant = surface.slant * mat2(normalize(right * view.size + 1e-9), normalize(up * view.size + 1e-9));
    return surface.alpha > 0.0;
}

void mark_front(ivec2 pixel, int card, float depth, vec3 position) {
    imageStore(out_depth, pixel, vec4(depth));
    float reactivity = cards[card].is_plain != 0 ? 0.0 : cards[card].first_wave >= 0 ? 0.8 : 0.4;
    if (view.has_motion != 0) imageStore(out_motion, pixel, motion_at(pixel, position, cards[card].moved, reactivity));
}

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, draw.end_pixel))) return;
    ivec2 list = list_at(pixel);
    if (list.x == list.y) return;
    float scene_z = z_of(texelFetch(scene_depth, pixel, 0).x), lens_z = 0.0;
    SpriteShading sum = SpriteShading(vec3(0.0), vec3(1.0));
    vec2 at = pixel + 0.5;
    bool has_front = false;
    while (list.x < list.y && max_of(sum.kept) > 4e-3) {
        // Bent rays have different lists. Each ray finds its next item first, so that all rays shade together.
        int item;
        Crossing crossing;
        bool is_found = false;
        while (!is_found && list.x < list.y) {
            item = bins[list.x++];
            is_found = find_crossing(item, at, scene_z, crossing);
        }
        if (!is_found) break;
        int card = items[item].card, kind = kHasExtras ? items[item].kind : kBody;
        float footprint = max(length(crossing.rates[0]), length(crossing.rates[1]));
        SpriteSurface surface, source;
        if (kind == kStroke ? !find_trail(item, list, at, scene_z, crossing, surface)
                            : !sample_surfaces(card, crossing.spot, footprint, kind == kDropShadow, surface, source))
            continue;
        if (kind == kDropShadow) {
            if (kHasExtras) // so that the unoptimised kernel has no texels either
                sum.kept *=
                    mix(vec3(1.0), shadow_of(card, crossing.spot, footprint, surface, source), cards[card].drop_shadow);
            continue;
        }

        vec3 position = from_screen(vec3(at / view.size, crossing.depth));
        SpriteShading layer = SpriteShading(surface.paint * cards[card].tint.rgb, vec3(0.0));
        if (cards[card].is_plain == 0) layer = shade(card, surface, position);
        float flash = kind == kBody ? cards[card].flash.a : 0.0, fog_transmittance = fog_transmittance_at(position);
        layer.added = mix(layer.added, cards[card].flash.rgb, flash);
        layer.kept *= 1.0 - flash;
        sum.added +=
            sum.kept * surface.alpha * mix(view.fog_color * (1.0 - layer.kept), layer.added, fog_transmittance);
        sum.kept *= mix(vec3(1.0), layer.kept, surface.alpha);
        if (kind != kBody) continue;

        if (!has_front && surface.alpha >= 0.5) {
            mark_front(pixel, card, crossing.depth, position);
            has_front = true;
        }
        // A soft edge refracts fully or not at all. A partial shift would smear a fringe of the background along the
        // way.
        if (cards[card].is_plain != 0 || surface.alpha < cards[card].min_alpha || determinant(crossing.rates) == 0.0)
            continue;
        vec2 bent = at + inverse(crossing.rates) * bend_of(card, surface) * cards[card].tint.a;
        bent = clamp(bent, draw.first_pixel + 0.5, draw.end_pixel - 0.5);
        if ((ivec2(bent) - draw.first_pixel) >> bins[0] != (ivec2(at) - draw.first_pixel) >> bins[0])
            list = list_after(item, ivec2(bent));
        at = bent;
        lens_z = z_of(crossing.depth);
    }
    if (sum.kept == vec3(1.0) && sum.added == vec3(0.0)) return;
    // An object in front of a sprite must not be seen through the sprite.
    if (z_of(texelFetch(scene_depth, ivec2(at), 0).x) < min(lens_z, scene_z) * 0.999) at = pixel + 0.5;
    vec3 color = sum.added + sum.kept * textureLod(behind, at / textureSize(behind, 0), 0.0).rgb;
    imageStore(out_color, pixel, vec4(clamp(color, 0.0, 6e4), 1.0));
}
