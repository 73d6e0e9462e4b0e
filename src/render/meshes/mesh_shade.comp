#version 450
// One invocation shades one pixel of a mesh. Light is refracted at the real near side, and crosses the real thickness.
// The far side is assumed to mirror the near side, as on a sphere.
#include "render/lights.glsl"
#include "render/meshes/faces.glsl"
#include "render/meshes/fragments.glsl"
#include "render/meshes/ripples.glsl"
#include "render/texels.glsl"
layout(std430) restrict readonly buffer DeformedMeshes { DeformedMesh deformed_meshes[]; };
layout(std430) restrict readonly buffer Resting { Vertex resting[]; };
layout(rgba16f) restrict writeonly uniform image2D out_motion;

float body_radius() { return mesh.radius; }
float body_grain() { return 0.1 * mesh.radius; }

#include "render/scene_trace.glsl"

struct MeshSurface {
    vec3 normal;
    vec4 paint;
    vec3 moved; // metres per step
};

// The change in a face's barycentric weights for a `move` in its plane.
vec3 weights_along(mat3 corners, vec3 move) {
    vec3 u = corners[1] - corners[0], v = corners[2] - corners[0], normal = cross(u, v);
    vec2 change = vec2(dot(move, cross(v, normal)), dot(move, cross(normal, u))) / max(dot(normal, normal), 1e-36);
    return vec3(-change.x - change.y, change);
}

MeshSurface mesh_surface_at(ivec2 pixel, ivec4 face, vec3 direction) {
    DeformedMesh deformed_mesh = deformed_meshes[mesh.deformed_mesh];
    mat3 corners = corners_of(face), projected = in_picture(corners), normals, positions, weights;
    mat3x2 uvs;
    FOR_UNROLLED (i, 3) {
        Vertex vertex = moved[mesh.first_moved + face[i]];
        normals[i] = vertex.normal;
        uvs[i] = vec2(vertex.u, vertex.v);
        positions[i] = resting[deformed_mesh.first_resting + face[i]].position;
        weights[i] = weights_at(projected, pixel + 0.5 + vec2(i == 1, i == 2));
        weights[i] /= dot(weights[i], vec3(1.0));
    }
    vec3 normal = normalize_or(normals * weights[0], -direction);
    // Flip a normal seen from inside an open mesh. At an outline a smooth normal may face away too, but by less.
    normal = facing(dot(normal, direction) > 0.5 ? -normal : normal, direction);

    CrawlerPose pose = deformed_mesh.pose;
    mat3 axes = mat3(cross(pose.up, pose.front), pose.up, pose.front);
    vec3 point = (positions * weights[0] - pose.model_base) * (pose.scale / pose.radius);
    vec3 drift = project_on_plane(direction, normal) * (mesh.wiggle / max(-dot(direction, normal), 0.25));
    float height = height_met(point, drift * axes, mesh.wiggle_phase);
    vec3 slope = axes * ripples_at(point - height * (drift * axes), mesh.wiggle_phase).xyz;

    vec2 uv = uvs * (weights[0] + weights_along(corners, -height * pose.radius * drift));
    vec2 footprint = max(abs(uvs * (weights[1] - weights[0])), abs(uvs * (weights[2] - weights[0])));
    ModelMaterial paint = paints[face.w];
    float along = max(dot(axes * point, pose.forward) + 1.0, 0.0) * pose.radius / (pose.edge + pose.radius);
    return MeshSurface(facing(normal - mesh.wiggle * project_on_plane(slope, normal), direction),
                       mix(paint.color * paint_at(paint.image, uv, footprint), vec4(mesh.coat.rgb, 1.0), mesh.coat.a),
                       mesh.change.xyz + cross(mesh.spin.xyz, corners * weights[0] - mesh.root) +
                           pose.forward * (mesh.change.w * along * along));
}

// The light seen through the goo, before absorption. `chord` is updated to the metres that the ray travelled inside.
vec3 seen_through(vec3 position, vec3 direction, vec3 normal, inout float chord) {
    vec3 bent = refract(direction, normal, 1.0 / mesh.ior), fringe = vec3(0.0);
    chord *= min(dot(bent, normal) / dot(direction, normal), 2.0);
    float blur = mesh.roughness * (mesh.ior - 1.0) * 0.75;
    SceneHit seen;
    FOR_ROLLED (leg, 2) {
        seen = trace_scene(position, bent, leg == 0 ? chord + body_grain() : kNever, leg == 0 ? 4 : 12);
        if (leg == 0 && seen.fraction > 0.0) chord = min(chord, seen.distance);
        if (leg == 1 || seen.fraction > 0.0) break;
        position += bent * chord;
        vec3 left = refract(bent, -reflect(normal, bent), mesh.ior);
        bent = left == vec3(0.0) ? bent : left;
        fringe = (bent - direction) * (0.5 * mesh.dispersion / max(mesh.ior - 1.0, 0.01));
        blur *= 1.9;
    }
    return color_of(seen, position, bent, fringe, blur);
}

vec3 shade(vec3 position, vec3 direction, MeshSurface surface, float chord) {
    vec3 normal = surface.normal, gloss = vec3(0.0), diffuse = ambient_light(normal), through = diffuse;
    // Roughness grows with the pixel size, or a mesh a few pixels across would sparkle.
    float pixel = pixel_size_at(position) / mesh.radius,
          alpha_squared = min(kMinRoughnessSquared + mesh.roughness * mesh.roughness + pixel * pixel, 1.0);
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample = sample_light(light_rows[i].light, position, 0.15 * mesh.radius);
        gloss += ggx_specular(light_sample, direction, normal, 1.0 / mesh.ior, alpha_squared);
        float lit = dot(normal, light_sample.toward);
        diffuse += light_sample.irradiance * max(0.7 * lit + 0.3, 0.0) / kPi;
        through += light_sample.irradiance *
                   exp(-(mesh.absorption + 0.3 * mesh.scattering) * (0.5 * chord * (1.0 - 0.6 * lit))) *
                   (0.5 / kPi + henyey_greenstein(dot(direction, light_sample.toward)));
    }
    vec3 color = surface.paint.rgb * (diffuse + 0.5 * mesh.emission * mesh.radius);
    if (surface.paint.a < 1.0) {
        vec3 behind = seen_through(position, direction, normal, chord);
        vec3 extinction = mesh.absorption + mesh.scattering + 1e-4 / mesh.radius, passed = exp(-extinction * chord);
        vec3 glow = mix(through, diffuse, 1.0 - exp(-mesh.scattering * chord / 12.0));
        vec3 goo = behind * passed + (1.0 - passed) * (glow * mesh.scattering + mesh.emission) / extinction;
        color = mix(goo * surface.paint.rgb, color, surface.paint.a);
    }
    float reflected = fresnel(-dot(direction, normal), 1.0 / mesh.ior);
    return mix(color, sky_radiance(reflect(direction, normal), 2.0 * mesh.roughness), reflected) + gloss;
}

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, draw.end_pixel))) return;
    Fragment fragment = fragments[fragment_at(pixel)];
    if (fragment.nearness == 0u) return;
    float z = from_nearness(fragment.nearness);
    if (fragment.id == 0u || z >= z_of(texelFetch(scene_depth, pixel, 0).x)) {
        fragments[fragment_at(pixel)] = Fragment(0u, 0u, 0u);
        return;
    }
    choose_mesh(fragment.id - 1u, false);
    Ray ray = ray_through(pixel);
    vec3 position = position_at(ray, z);
    start_shading(pixel, position);
    MeshSurface surface =
        mesh_surface_at(pixel, faces[mesh.first_face + int(fragment.id - 1u - mesh.first_id)], ray.direction);
    // An open mesh may have no far side, and the nearest exit may then belong to another mesh.
    float chord = fragment.exit == 0u ? kNever : (from_nearness(fragment.exit) - z) / dot(ray.direction, view.forward);
    if (chord > 5.0 * max(mesh.radius, mesh.height)) chord = -mesh.radius * dot(ray.direction, surface.normal);

    vec3 color = view.debug == kShowNormals ? 0.5 + 0.5 * surface.normal
                 : view.debug == kShowThickness
                     ? vec3(0.5 * chord / mesh.radius)
                     : mix(view.fog_color, shade(position, ray.direction, surface, chord), fog_transmittance);
    uvec2 bits = pack_color(vec4(color, 1.0));
    fragments[fragment_at(pixel)] = Fragment(fragment.nearness, bits.x, bits.y);
    if (view.has_motion == 0) return;
    float clearness = (1.0 - surface.paint.a) * exp(-(mesh.scattering - max_of(-mesh.absorption)) * mesh.radius);
    imageStore(out_motion, pixel, motion_at(pixel, position, surface.moved * view.steps, 0.1 + 0.3 * clearness));
}
