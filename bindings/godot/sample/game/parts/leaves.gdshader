// Ivy, cut out of a flat sheet.
shader_type spatial;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 at = vec2(place.x + place.z, place.y) * 9.0;
	float nearest = 9.0;
	float shade = 0.0;
	for (int i = 0; i < 9; i++) {
		vec2 cell = floor(at) + vec2(float(i % 3), float(i / 3)) - 1.0;
		vec2 jitter = fract(sin(vec2(dot(cell, vec2(127.1, 311.7)), dot(cell, vec2(269.5, 183.3)))) * 43758.5453);
		vec2 offset = at - cell - jitter;
		float away = length(offset) + 0.45 * abs(offset.x) * step(offset.y, 0.0);
		shade = away < nearest ? jitter.x : shade;
		nearest = min(nearest, away);
	}
	if (nearest > 0.62) {
		discard;
	}
	ALBEDO = mix(vec3(0.04, 0.17, 0.03), vec3(0.2, 0.42, 0.07), shade) * (1.15 - nearest);
	ROUGHNESS = 0.55;
}
