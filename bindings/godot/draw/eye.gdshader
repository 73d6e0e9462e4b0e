// A goo's eye, on a ball of radius 1. It is drawn after the picture is copied, or the goo would refract a second eye.
shader_type spatial;
render_mode depth_draw_always;

uniform vec3 white : source_color;
uniform vec3 iris : source_color;
uniform vec3 pupil; // and in z, the eye's openness

varying vec3 on_ball;

void vertex() { on_ball = VERTEX; }

void fragment() {
    vec2 from_pupil = on_ball.xy * vec2(1.0, pupil.z) - pupil.xy;
    float ring = on_ball.z > 0.0 ? length(from_pupil) : 1.0;
    float glint = (1.0 - smoothstep(0.15, 0.19, distance(from_pupil, vec2(-0.2, 0.24)))) * step(0.5, pupil.z);
    ALBEDO = mix(iris * smoothstep(0.25, 0.6, ring), white, smoothstep(0.63, 0.67, ring));
    EMISSION = vec3(glint);
    ROUGHNESS = 0.15;
    ALPHA = 1.0;
}
