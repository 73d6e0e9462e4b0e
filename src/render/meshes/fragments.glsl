// The buffer of rasterized fragments, for the pixels from draw.first_pixel to draw.end_pixel.
#include "render/view.glsl"

layout(std430) restrict buffer Fragments { Fragment fragments[]; };

int fragment_at(ivec2 pixel) {
    pixel -= draw.first_pixel;
    return pixel.y * (draw.end_pixel.x - draw.first_pixel.x) + pixel.x;
}

// Projects corners to the form that weights_at() takes.
mat3 in_picture(mat3 corners) {
    FOR_UNROLLED (i, 3) {
        vec4 clip = to_clip(corners[i]);
        corners[i] = vec3(0.5 * (clip.xy + clip.w) * view.size, clip.w);
    }
    return corners;
}

vec3 position_at(Ray ray, float z) {
    return ray.origin + ray.direction * ((z - dot(ray.origin, view.forward)) / dot(ray.direction, view.forward));
}
