// The light that one ray gets from one large particle. Needs particle_common.glsl and texels.glsl.
layout(std430) restrict readonly buffer FormVertices { Vertex vertices[]; };
layout(std430) restrict readonly buffer FormFaces { uvec4 faces[]; };

// A pixel's ray, in the particles' own axes. `direction` is scaled to advance one metre along the view axis.
struct ParticleRay {
    vec2 pixel;
    vec3 origin, direction;
    float origin_z, scene_z;
};

vec3 painted(vec2 uv, float footprint) {
    vec4 paint =
        paint_at(drawn_emitter.image, clamp(uv, 0.5 / drawn_emitter.image.size, 1.0 - 0.5 / drawn_emitter.image.size),
                 vec2(footprint));
    return paint.rgb * paint.a;
}

// `edge` is the distance to the face's nearest edge, in particle sizes. With no texture, the edges glow.
vec3 face_light(ParticleRay particle_ray, float along, vec2 uv, float edge, float footprint) {
    float edge_glow = max(1.0 - edge / (0.06 + footprint), 0.0);
    return visibility_at(particle_ray.origin_z + along, particle_ray.scene_z) *
           (drawn_emitter.image.levels > 0 ? painted(uv, footprint) : vec3(0.35 + edge_glow)) * float(along > 0.0);
}

// Sums the light of both faces that the ray crosses.
vec3 cube_light(ParticleRay particle_ray, vec3 center, float size, float footprint) {
    vec3 center_distances = (center - particle_ray.origin) / particle_ray.direction,
         half_spans = 0.5 * size / abs(particle_ray.direction);
    vec2 crossings = vec2(max_of(center_distances - half_spans), -max_of(-center_distances - half_spans));
    vec3 light = vec3(0.0);
    for (int i = 0; i < 2 && crossings.x < crossings.y; ++i) {
        vec3 at = (particle_ray.origin + particle_ray.direction * crossings[i] - center) / size, abs_at = abs(at);
        vec2 on_face = abs_at.x >= max(abs_at.y, abs_at.z) ? at.zy : abs_at.y >= abs_at.z ? at.xz : at.xy;
        light += face_light(particle_ray, crossings[i], vec2(0.5 + on_face.x, 0.5 - on_face.y),
                            0.5 - max(abs(on_face.x), abs(on_face.y)), footprint);
    }
    return light;
}

// Sums the light of every triangle that the ray crosses (Moller and Trumbore 1997).
vec3 model_light(ParticleRay particle_ray, vec3 center, float size, float footprint) {
    float scale = drawn_emitter.form_size / size;
    vec3 origin = (particle_ray.origin - center) * scale + drawn_emitter.form_center,
         direction = particle_ray.direction * scale, light = vec3(0.0);
    for (int i = drawn_emitter.first_face; i < drawn_emitter.first_face + drawn_emitter.faces; ++i) {
        uvec3 corners = drawn_emitter.first_vertex + faces[i].xyz;
        Vertex a = vertices[corners.x], b = vertices[corners.y], c = vertices[corners.z];
        vec3 ab = b.position - a.position, ac = c.position - a.position, area = cross(ab, ac),
             swept = cross(origin - a.position, direction);
        vec3 found = vec3(-dot(ac, swept), dot(ab, swept), -dot(origin - a.position, area)) / dot(direction, area);
        vec3 barycentric = vec3(1.0 - found.x - found.y, found.xy);
        if (!all(greaterThanEqual(barycentric, vec3(0.0)))) continue;
        vec3 heights = length(area) / vec3(distance(ab, ac), length(ac), length(ab));
        light += face_light(particle_ray, found.z, mat3x2(a.u, a.v, b.u, b.v, c.u, c.v) * barycentric,
                            -max_of(-barycentric * heights) / drawn_emitter.form_size, footprint);
    }
    return light;
}
