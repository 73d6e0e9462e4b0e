// A 2D slime, in the pass that is defined above: SHADOW, THROUGH or BODY. It follows the library's own sprites: the
// image is a dome that absorbs, scatters and bends light. UV runs from 0 to 1 over the frame. With MESH, there is no
// image, and UV is the x and y of the normal of a goo's front.
shader_type canvas_item;
#if defined(SHADOW)
render_mode unshaded, blend_mul;
#elif defined(THROUGH)
render_mode unshaded;
uniform sampler2D screen : hint_screen_texture, filter_linear, repeat_disable;
#else
render_mode blend_add;
#endif

uniform sampler2D paints : filter_linear_mipmap, repeat_disable;
uniform sampler2D maps : filter_linear_mipmap, repeat_disable;
uniform sampler2D waves : filter_linear, repeat_disable;
uniform vec4 area; // of the frame in the sheet
uniform vec2 flip = vec2(1.0);
uniform bool ripples;
uniform bool is_crisp;
uniform bool is_linear; // the viewport holds light, and not sRGB
uniform float paint;
uniform vec3 absorption;
uniform float scattering;
uniform float ior;
uniform float roughness;
uniform float refraction;
uniform float gloss;
uniform vec3 emission;
uniform float drop_shadow;
uniform float caustics;
uniform vec3 toward_light; // x right, y up, z out of the screen
uniform float opacity = 1.0;
uniform vec4 flash;
uniform float mesh_width; // in the item's units

const float DEPTH = 1.4; // OOZE_SPRITE_DEPTH
const float AMBIENT = 0.5;
const float KEY = 0.75;

varying vec4 modulate;
varying vec2 in_frame;
#if defined(BODY)
varying vec3 lit_color;
varying vec2 lit_surface; // its thickness, and how much it gleams
#endif

struct Skin {
	vec3 paint;
	float alpha;
	vec2 slant; // its normal's x and y
	float thickness; // 1 at its thickest
	float dense; // the share that is solid paint
	float lightness;
};

vec3 to_light(vec3 srgb) {
	return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_screen(vec3 light) {
	return is_linear ? light : mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

#if defined(MESH)
Skin skin_at(vec2 slant) {
	float facing = sqrt(max(1.0 - dot(slant, slant), 0.0));
	return Skin(vec3(1.0), smoothstep(0.0, 0.15, facing), slant, 0.3 + 0.7 * facing, 0.0, 1.0);
}
#else
Skin skin_at(vec2 uv) {
	vec2 size = vec2(textureSize(paints, 0));
	vec2 at = area.xy + uv * area.zw;
	if (is_crisp) {
		// Whole texels, with edges one pixel wide.
		vec2 seam = round(at * size);
		at = (seam + clamp((at * size - seam) / fwidth(at * size), -0.5, 0.5)) / size;
	}
	vec4 color = texture(paints, at);
	vec4 map = texture(maps, at);
	vec2 slant = map.xy * 2.0 - 1.0;
	if (ripples) {
		vec2 spot = (at - area.xy) / area.zw;
		vec2 cell = max(area.z * size.x, area.w * size.y) / (area.zw * size * 64.0);
		vec2 slope = 0.5 * vec2(
			texture(waves, spot + vec2(cell.x, 0.0)).r - texture(waves, spot - vec2(cell.x, 0.0)).r,
			texture(waves, spot - vec2(0.0, cell.y)).r - texture(waves, spot + vec2(0.0, cell.y)).r);
		float facing = sqrt(max(1.0 - dot(slant, slant), 0.0));
		slant = normalize(vec3(slant - slope * facing, facing + 1e-4)).xy;
	}
	float is_inside = float(all(lessThanEqual(abs(uv - 0.5), 0.5 + 1.0 / (area.zw * size))));
	return Skin(to_light(color.rgb), color.a * opacity * is_inside, slant * flip,
		min(-log(max(map.z, 1e-3)) / DEPTH, 1.2), 1.0 - smoothstep(0.04, 0.22, map.z), (map.w * 255.0 - 20.0) / 235.0);
}
#endif

// The share of light that its paint, its tint and its absorption let through a thickness.
vec3 stain_of(Skin skin, vec3 tint, float thickness) {
	vec3 color = mix(vec3(skin.lightness), skin.paint, paint) * (is_linear ? tint : to_light(tint));
	return exp(log(clamp(color, 4e-3, 1.0)) * (0.35 + 0.75 * thickness) - absorption * thickness);
}

vec3 normal_of(Skin skin) {
	return vec3(skin.slant, sqrt(max(1.0 - dot(skin.slant, skin.slant), 4e-4)));
}

// Schlick's approximation.
float mirrored(Skin skin) {
	float straight = pow((ior - 1.0) / (ior + 1.0), 2.0);
	return min(gloss * mix(straight, 1.0, pow(1.0 - normal_of(skin).z, 5.0)), 1.0);
}

// Sprites are small, so a light is given some width, or its highlight would be a speck.
float gleam(vec3 normal, vec3 toward) {
	float off = distance(normal, normalize(toward + vec3(0.0, 0.0, 1.0)));
	float core = 1.0 - smoothstep(0.1 - 0.5 * roughness, 0.135 + 2.0 * roughness, off);
	float halo = 1.0 / (1.0 + 30.0 * off * off);
	return 1.9 * core / (1.0 + 12.0 * roughness) + 0.16 * halo * halo;
}

// It gathers light on the side away from it, as a drop on a leaf does.
float focus(vec2 slant, float thickness, vec3 toward) {
	float far = max(-dot(slant, toward.xy), 0.0);
	return 1.5 * far * far * smoothstep(0.15, 0.55, thickness) * exp(-scattering * thickness) * min(refraction, 1.0);
}

float wrapped(vec3 normal, vec3 toward) {
	return 0.6 * max(dot(normal, toward) + 0.4, 0.0);
}

void vertex() {
	modulate = COLOR;
#if defined(MESH)
	in_frame = VERTEX / mesh_width;
#else
	in_frame = UV;
#endif
}

void fragment() {
	Skin skin = skin_at(UV);
	float alpha = skin.alpha * modulate.a;
	float clear = exp(-scattering * skin.thickness);
	vec3 stain = stain_of(skin, modulate.rgb, skin.thickness);
#if defined(SHADOW)
	// A dome bends light toward its middle.
	float gain = mix(1.0, 2.6 * pow(skin.thickness, 3.0), caustics * exp(-0.3 * scattering));
	vec3 through = stain * gain * pow(clear, 0.4) * (1.0 - 0.55 * skin.dense);
	COLOR = vec4(to_screen(mix(vec3(1.0), through, alpha * drop_shadow)), 1.0);
#elif defined(THROUGH)
	// That of a ray through a ball, to first order, taken from the frame to the screen.
	vec2 bend = skin.slant * flip * vec2(1.0, -1.0) * (0.35 * refraction * (1.0 / ior - 1.0) * (1.0 + skin.thickness));
	mat2 to_uv = mat2(dFdx(in_frame), dFdy(in_frame));
	vec2 shift = mat2(dFdx(SCREEN_UV), dFdy(SCREEN_UV)) * (inverse(to_uv) * clamp(bend, -0.24, 0.24));
	vec3 behind = texture(screen, SCREEN_UV + shift).rgb;
	vec3 kept = stain * (clear * (1.0 - skin.dense) * (1.0 - mirrored(skin)));
	COLOR = vec4(to_screen((is_linear ? behind : to_light(behind)) * kept), alpha);
#else
	vec3 normal = normal_of(skin);
	vec3 body = stain_of(skin, modulate.rgb, mix(skin.thickness, 0.85, smoothstep(1.0, 8.0, scattering)));
	vec3 matte = mix(body * (0.8 * (1.0 - clear)), 0.8 * skin.lightness * skin.paint * modulate.rgb, skin.dense);
	float shine = gloss * (1.0 - 0.7 * skin.dense);
	vec3 light = matte * (AMBIENT + KEY * wrapped(normal, toward_light)) + emission * skin.thickness;
	light += stain * (KEY * (1.0 - skin.dense) * focus(skin.slant, skin.thickness, toward_light));
	light = mix(light, vec3(AMBIENT * (1.4 + normal.y)), mirrored(skin)) + KEY * shine * gleam(normal, toward_light);
	// This is added to the other pass. In sRGB that would overshoot, so only what it adds to a mid grey is given.
	vec3 under = 0.25 * stain * (clear * (1.0 - skin.dense));
	COLOR = vec4(to_screen(under + light + flash.rgb * flash.a) - to_screen(under), alpha);
	NORMAL = normal * vec3(1.0, -1.0, 1.0);
	lit_color = to_screen(matte + 0.15 * stain * (1.0 - skin.dense));
	lit_surface = vec2(skin.thickness, shine);
#endif
}

#if defined(BODY)
void light() {
	// A light in the canvas's own plane, as Godot's are at first, would only graze it.
	vec3 toward = normalize(vec3(LIGHT_DIRECTION.x, -LIGHT_DIRECTION.y, max(LIGHT_DIRECTION.z, 0.6)));
	vec3 normal = NORMAL * vec3(1.0, -1.0, 1.0);
	vec3 answer = lit_color * (wrapped(normal, toward) + focus(normal.xy, lit_surface.x, toward));
	LIGHT = vec4(LIGHT_COLOR.rgb * LIGHT_ENERGY * (answer + 0.6 * lit_surface.y * gleam(normal, toward)), LIGHT_COLOR.a);
}
#endif
