// What one ray sees of one large particle. Needs swarm.glsl and texels.glsl.
layout(std430, binding = kFormVerticesSlot) restrict readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = kFormFacesSlot) restrict readonly buffer Faces { uvec4 faces[]; };

// A pixel's ray, along the particles' own axes. It advances a metre along the view axis in each unit.
struct Sight {
    vec2 pixel;
    vec3 origin, direction;
    float origin_z, scene_z;
};

vec3 painted(vec2 uv, float footprint) {
    vec4 paint =
        paint_at(swarm.image, clamp(uv, 0.5 / swarm.image.size, 1.0 - 0.5 / swarm.image.size), vec2(footprint));
    return paint.rgb * paint.a;
}

// `edge` is the way to the nearest edge of a face, in particles' sizes. With no texture, those glow.
vec3 face_light(Sight sight, float along, vec2 uv, float edge, float footprint) {
    float near = max(1.0 - edge / (0.06 + footprint), 0.0);
    return unhidden(sight.origin_z + along, sight.scene_z) *
           (swarm.image.levels > 0 ? painted(uv, footprint) : vec3(0.35 + near)) * float(along > 0.0);
}

// Both of the faces that it crosses.
vec3 cube_light(Sight sight, vec3 center, float size, float footprint) {
    vec3 middles = (center - sight.origin) / sight.direction, halves = 0.5 * size / abs(sight.direction);
    vec2 crossings = vec2(max_of(middles - halves), -max_of(-middles - halves));
    vec3 light = vec3(0.0);
    for (int i = 0; i < 2 && crossings.x < crossings.y; ++i) {
        vec3 at = (sight.origin + sight.direction * crossings[i] - center) / size, far = abs(at);
        vec2 on_face = far.x >= max(far.y, far.z) ? at.zy : far.y >= far.z ? at.xz : at.xy;
        light += face_light(sight, crossings[i], vec2(0.5 + on_face.x, 0.5 - on_face.y),
                            0.5 - max(abs(on_face.x), abs(on_face.y)), footprint);
    }
    return light;
}

// Every triangle that it crosses (Moller and Trumbore 1997).
vec3 model_light(Sight sight, vec3 center, float size, float footprint) {
    float scale = swarm.form_size / size;
    vec3 origin = (sight.origin - center) * scale + swarm.form_center, direction = sight.direction * scale,
         light = vec3(0.0);
    for (int i = swarm.first_face; i < swarm.first_face + swarm.faces; ++i) {
        uvec3 corners = swarm.first_vertex + faces[i].xyz;
        Vertex a = vertices[corners.x], b = vertices[corners.y], c = vertices[corners.z];
        vec3 ab = b.position - a.position, ac = c.position - a.position, area = cross(ab, ac),
             swept = cross(origin - a.position, direction);
        vec3 found = vec3(-dot(ac, swept), dot(ab, swept), -dot(origin - a.position, area)) / dot(direction, area);
        vec3 shares = vec3(1.0 - found.x - found.y, found.xy);
        if (!all(greaterThanEqual(shares, vec3(0.0)))) continue;
        vec3 heights = length(area) / vec3(distance(ab, ac), length(ac), length(ab));
        light += face_light(sight, found.z, mat3x2(a.u, a.v, b.u, b.v, c.u, c.v) * shares,
                            -max_of(-shares * heights) / swarm.form_size, footprint);
    }
    return light;
}
