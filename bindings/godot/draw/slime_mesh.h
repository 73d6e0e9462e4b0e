#pragma once

#include "device/shared_world.h"

namespace godot {

/// Slime as a refracting mesh, for the renderers that have no compute shaders for Ooze's own drawing.
class SlimeMesh {
public:
    explicit SlimeMesh(Rid scenario);

    /// `face` and `pattern` are textures, or null.
    void show_goo(SharedWorld& world, OozeGooId goo, const Variant& face, const Variant& pattern);
    void show_eyes(std::span<const OozeEye> eyes);
    /// The skin is moved by `shift`. `look` has no presets left, `size` is the body's width in metres, and `coat` is
    /// linear.
    void show_skin(const OozeSkin& skin, vec3 shift, const OozeGooDef& look, float size, vec4 coat);
    /// See ooze_body_set_draw_layers().
    void set_layers(uint32_t picture, uint32_t shadow);
    /// `material` may be null.
    void set_finish(const Variant& material, float transparency);

    /// Frees the shaders, before Godot's servers end.
    static void shut_down();

private:
    struct Arrays {
        explicit Arrays(size_t vertices, size_t triangles);

        std::vector<vec3> positions, normals;
        std::array<std::vector<float>, 3> custom; ///< four numbers for each vertex; see slime.gdshader
        std::vector<int32_t> indices;
    };
    struct Eye {
        Variant material;
        OwnedRid instance;
    };

    void show(const Arrays& arrays, vec3 origin);
    void set_look(const auto& look);

    Rid scenario_;
    Variant mesh_, material_, shadow_material_, ball_;
    OwnedRid instance_, shadow_;
    std::vector<Eye> eyes_;
    uint32_t picture_layers_ = 1;
};

} // namespace godot
