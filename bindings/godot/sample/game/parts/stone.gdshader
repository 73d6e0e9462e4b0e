// Courses of stone in world space, so that blocks of any size match.
shader_type spatial;

uniform vec3 light : source_color;
uniform vec3 dark : source_color;
uniform vec3 mortar : source_color = vec3(0.3, 0.28, 0.25);
uniform vec2 block = vec2(0.5, 0.25);

varying vec3 place;
varying vec3 facing;

float hash(vec2 cell) {
	return fract(sin(dot(cell, vec2(127.1, 311.7))) * 43758.5453);
}

float noise(vec2 at) {
	vec2 cell = floor(at);
	vec2 part = smoothstep(0.0, 1.0, fract(at));
	return mix(mix(hash(cell), hash(cell + vec2(1.0, 0.0)), part.x),
		mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), part.x), part.y);
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(mat3(MODEL_MATRIX) * NORMAL);
}

void fragment() {
	vec2 flat_place = facing.y > 0.7 ? place.xz * vec2(0.9, 0.6) : facing.x > 0.7 ? place.zy : place.xy;
	vec2 at = flat_place / block + 0.04 * noise(9.0 * flat_place);
	at.x += hash(vec2(floor(at.y)));
	vec2 edges = (0.5 - abs(fract(at) - 0.5)) * block;
	float edge = min(edges.x, edges.y);
	float grain = 0.6 * noise(14.0 * flat_place) + 0.4 * noise(47.0 * flat_place);
	vec3 stone = mix(dark, light, hash(floor(at))) * (0.82 + 0.3 * grain) * mix(0.8, 1.0, smoothstep(0.0, 0.04, edge));
	ALBEDO = mix(mortar, stone, smoothstep(0.004, 0.008 + fwidth(edge), edge));
	ROUGHNESS = 0.9;
}
