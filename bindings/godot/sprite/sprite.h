#pragma once

#include "bind/classes.h"
#include "sprite/canvas.h"

namespace godot {

/// OozeSprite2D. The library works in the node's own frame, with +Y up and a hundred pixels to the metre.
class Sprite : public Instance {
public:
    static Class declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    void before_step();
    void after_step(float seconds);
    /// For what Godot changes without having it drawn again.
    void before_frame();

protected:
    void changed(const Property& property) override;

private:
    /// Whether it has a frame to show. A failure is reported once.
    bool prepare();
    void build();
    void tear_down();
    World& ready_world();
    void show_look();
    void show_waves();
    void draw();
    SpriteCanvas::Mesh read_mesh();
    Value present_texture() const;
    /// Of its frame, in the node's pixels.
    vec2 center() const;
    bool poke(Arguments given);

    std::shared_ptr<SpriteWorld2D> sprite_world_;
    std::optional<Connection> frames_watch_, swap_watch_;
    std::optional<SpriteCanvas> canvas_;
    std::shared_ptr<const Sheet> sheet_;
    OozeSpriteId id_{};
    OozeSpriteState state_{};
    vec2 position_{0}; ///< global, at the last step
    dvec3 place_{0};
    Aabb drawn_;
    vec4 flash_{0};
    float flash_seconds_ = 1;
    bool is_stale_ = true, is_look_stale_ = false, is_centered_ = true;
    std::string problem_;
};

} // namespace godot
