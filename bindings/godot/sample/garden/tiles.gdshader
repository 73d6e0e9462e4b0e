// A chequer in world space, so that refraction has something to bend.
shader_type spatial;

uniform vec3 light : source_color;
uniform vec3 dark : source_color;
uniform float size = 0.4;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX - 0.01 * NORMAL, 1.0)).xyz / size;
}

void fragment() {
	vec3 cell = floor(place);
	ALBEDO = mix(light, dark, mod(cell.x + cell.y + cell.z, 2.0));
	ROUGHNESS = 0.85;
}
