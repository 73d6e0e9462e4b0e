// Shades the mesh of ooze_goo_write_mesh(). You may copy this file and change it, with no credit (CC0).
// Vectors are in any one space, lengths are in metres, and colours are linear.
//
// Draw goo after everything opaque. For each pixel, project ooze_point_behind() onto a copy of the picture so far, and
// pass the colour there to ooze_shade(). Add ooze_highlight() for each light.

// The length of the refracted ray in the goo, as if the goo were a ball that is `thickness` across.
float ooze_path(float3 normal, float3 to_eye, float thickness, float ior) {
    float facing = dot(normal, to_eye);
    return thickness * sqrt(max(1.0 - (1.0 - facing * facing) / (ior * ior), 0.0));
}

// A point on the ray that leaves that ball, `gap` metres on. A gap near a tenth of `thickness` suits goo on the ground.
float3 ooze_point_behind(float3 position, float3 normal, float3 to_eye, float thickness, float ior, float gap) {
    float3 inside = refract(-to_eye, normal, 1.0 / ior);
    // The ray bends again by as much as it did on entering.
    float3 leaving = reflect(to_eye, inside);
    return position + inside * ooze_path(normal, to_eye, thickness, ior) + leaving * gap;
}

// The fraction of the light that the surface reflects (Schlick 1994).
float ooze_fresnel(float cosine, float ior) {
    float head_on = (ior - 1.0) / (ior + 1.0);
    return lerp(head_on * head_on, 1.0, pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0));
}

// The light that comes out of the goo after `path` metres in it. `ambient` is the mean light around the goo.
float3 ooze_inside(float3 behind, float3 ambient, float path, float3 absorption, float scattering, float3 emission) {
    float3 extinction = absorption + scattering + 0.0001;
    float3 through = exp(-extinction * path);
    // The reflectance of a deep layer that scatters many times.
    float3 root = sqrt(absorption / extinction);
    float3 albedo = (1.0 - root) / (1.0 + 1.17 * root) * min(scattering, 1.0);
    return behind * through + (ambient * albedo + emission / extinction) * (1.0 - through);
}

// `reflected` is the light from the direction reflect(-to_eye, normal), as from a sky map.
float3 ooze_shade(float3 normal, float3 to_eye, float thickness, float3 absorption, float scattering, float3 emission, float ior,
                float3 behind, float3 reflected, float3 ambient) {
    float3 inside = ooze_inside(behind, ambient, ooze_path(normal, to_eye, thickness, ior), absorption, scattering, emission);
    return lerp(inside, reflected, ooze_fresnel(dot(normal, to_eye), ior));
}

// The factor on a light's irradiance for its glint, by the GGX distribution (Walter et al. 2007).
float ooze_highlight(float3 normal, float3 to_eye, float3 to_light, float roughness, float ior) {
    float3 halfway = normalize(to_eye + to_light);
    float width = max(roughness * roughness, 0.012);
    float cosine = dot(normal, halfway);
    float spread = width / (1.0 + cosine * cosine * (width * width - 1.0));
    float facing = max(dot(to_eye, halfway), 0.1);
    return spread * spread * ooze_fresnel(facing, ior) * max(dot(normal, to_light), 0.0) / (12.566 * facing * facing);
}
