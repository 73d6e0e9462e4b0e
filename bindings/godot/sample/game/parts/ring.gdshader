// A disc with a star in a ring, which glows as `lit` rises to 1.
shader_type spatial;

uniform vec3 glow : source_color;
instance uniform float lit;

varying vec2 place;

void vertex() {
	place = VERTEX.xz / 0.5;
}

void fragment() {
	float radius = length(place);
	float star = 0.45 + 0.17 * cos(5.0 * atan(place.y, place.x));
	float line = 1.0 - smoothstep(0.03, 0.05, min(abs(radius - 0.86), abs(radius - star)));
	ALBEDO = mix(vec3(0.07, 0.08, 0.1), glow, 0.6 * line);
	EMISSION = glow * (line * (0.1 + 4.0 * lit) + 0.15 * lit);
	ROUGHNESS = 0.5;
}
