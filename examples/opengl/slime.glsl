// The example's shaders: a tiled floor under a sky, and the goo over those. ooze_goo.glsl comes before this text.
uniform vec3 center;          // the goo's, which the camera follows
uniform vec3 mean_absorption; // of the goo
uniform vec3 look;            // the goo's scattering, index of refraction and roughness
uniform sampler2D picture;

const vec3 kSun = vec3(-0.57, 0.72, 0.396), kSunlight = vec3(2.6, 2.35, 1.95), kAmbient = vec3(0.3, 0.36, 0.46);
const mat3 kCamera = mat3(1, 0, 0, 0, 0.954, -0.3, 0, 0.3, 0.954); // right, up and back
const vec2 kZoom = vec2(2.6 * 9.0 / 16.0, 2.6);

// Positions are from the goo's centre.
vec3 eye() { return vec3(0.0, 0.17 - 0.6 * center.y, 0.0) + 1.5 * kCamera[2]; }

vec4 project(vec3 position) {
    vec3 seen = (position - eye()) * kCamera;
    return vec4(seen.xy * kZoom, -seen.z - 0.2, -seen.z);
}

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
VARYING vec3 place, outward;
VARYING vec4 medium; // absorption and thickness

#if defined(VERTEX) && defined(BACKDROP)
void main() {
    gl_Position = vec4(ivec2(gl_VertexID, gl_VertexID >> 1) % 2 * 4 - 1, 0.9999, 1.0);
    outward = kCamera * vec3(gl_Position.xy / kZoom, -1.0);
}
#elif defined(VERTEX)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 absorption_and_thickness;

void main() {
    gl_Position = project(place = position);
    outward = normal;
    medium = absorption_and_thickness;
}
#else
out vec4 pixel;

vec3 sky(vec3 direction) {
    float clouds = smoothstep(0.2, 0.7, sin(5.0 * direction.x + 1.0) * sin(7.0 * direction.y) * cos(3.0 * direction.z));
    return mix(vec3(0.85, 0.9, 0.95), vec3(0.2, 0.4, 0.85), sqrt(max(direction.y, 0.0))) +
           2.5 * clouds * step(0.1, direction.y);
}

// The goo's shadow is that of a ball, which focuses the light that it lets through.
vec3 floor_at(vec3 position) {
    vec2 tile = (position.xz + center.xz) * 5.0, joint = abs(fract(tile) - 0.5);
    float shade = fract(sin(dot(floor(tile), vec2(12.9, 78.2))) * 437.5);
    float blur = 0.012 * length(position - eye());
    vec3 albedo = mix(vec3(0.3, 0.24, 0.2), mix(vec3(0.7, 0.56, 0.42), vec3(0.78, 0.74, 0.66), shade),
                      1.0 - smoothstep(0.47 - blur, 0.47 + blur, max(joint.x, joint.y)));
    float aside = length(cross(position, kSun)) / 0.23;
    vec3 through = exp(-0.4 * mean_absorption) * (0.3 + 2.6 * exp(-7.0 * aside * aside));
    vec3 sunlight = kSunlight * kSun.y / 3.14 * mix(through, vec3(1.0), smoothstep(0.85, 1.1, aside));
    return albedo * (sunlight + kAmbient * (1.0 - 0.5 * exp(-12.0 * dot(position, position))));
}

vec3 surroundings(vec3 from, vec3 direction) {
    float distance = (from.y + center.y) / -min(direction.y, -0.001);
    return mix(floor_at(from + direction * distance), sky(direction),
               direction.y > 0.0 ? 1.0 : 1.0 - exp(-0.008 * distance * distance));
}

void main() {
    vec3 normal = normalize(outward);
#ifdef BACKDROP
    vec3 color = surroundings(eye(), normal);
#else
    vec3 to_eye = normalize(eye() - place);
    normal = normalize(normal + to_eye * max(0.08 - dot(normal, to_eye), 0.0)); // at the outline, normals can face away
    vec4 behind = project(ooze_point_behind(place, normal, to_eye, medium.w, look.y, 0.1 * medium.w));
    vec3 seen = pow(texture(picture, clamp(0.5 + 0.5 * behind.xy / behind.w, 0.01, 0.99)).rgb, vec3(2.2));
    vec3 color = ooze_shade(normal, to_eye, medium.w, medium.rgb, look.x, vec3(0.0), look.y, seen,
                            surroundings(place, reflect(-to_eye, normal)), kAmbient);
    color += kSunlight * ooze_highlight(normal, to_eye, kSun, look.z, look.y);
#endif
    pixel = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
#endif
