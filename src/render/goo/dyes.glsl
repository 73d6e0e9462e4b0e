// The absorption of goo that has several colours. Cells. Include after bricks.glsl.

uniform sampler3D dye_atlas; // at nodes 0 to 4 of each block: the absorption times the fill, and the fill

vec3 absorption_at(vec3 point) {
    const float kTrace = 1e-3;
    vec3 texels = clamp(seek(point), 0.01, 3.99) + 0.5 + kFlowSide * brick_coordinates(block_of(cached_brick));
    vec4 dye = cached_brick == 0u ? vec4(0.0) : textureLod(dye_atlas, texels / vec3(textureSize(dye_atlas, 0)), 0.0);
    return (dye.xyz + kTrace * body.absorption) / (dye.w + kTrace);
}

// The mean absorption over the next `cells` of a ray.
vec3 absorption_along(vec3 point, vec3 direction, float cells) {
    const float kStride = 0.8, kMaxSamples = 32.0;
    if (body.dye_contrast == 0.0) return body.absorption;
    // The samples keep their spacing and the last is cut short, so that no band shows where their number changes.
    float length = min(cells, 1e4), stride = max(kStride, length / kMaxSamples);
    vec3 sum = vec3(0.0);
    for (float at = 0.0; at < length; at += stride) {
        float part = min(stride, length - at);
        sum += absorption_at(point + direction * (at + 0.5 * part)) * part;
    }
    return length > 0.0 ? sum / length : body.absorption;
}
