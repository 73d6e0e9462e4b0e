#pragma once

#include "bind/classes.h"
#include "sprite/sprite_world_2d.h"

namespace godot {

/// OozeSprite2D. The library works in the node's own frame, with +Y up and a hundred pixels to the metre.
class SpriteNode : public ExtensionInstance {
public:
    static ClassInfo declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    void before_step();
    void after_step(float seconds);
    /// Picks up the properties that Godot changes without a redraw.
    void before_frame();

    /// Calls a library function with the world, the body's id and then `given`.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = prepared_world();
        ready.call(function, id_, given...);
    }

protected:
    void changed(const PropertyInfo& property) override;

private:
    /// Rebuilds whatever is stale, and returns whether there is a frame to show. A failure is reported once.
    bool prepare();
    void build();
    void tear_down();
    SharedWorld& prepared_world();
    void upload_look();
    void upload_waves();
    void draw();
    SpriteCanvas::Mesh read_mesh();
    Variant current_texture() const;
    /// The centre of the sprite's frame, in the node's pixels.
    vec2 center() const;
    bool poke(Arguments given);

    std::shared_ptr<SpriteWorld2D> sprite_world_;
    std::optional<SignalConnection> frames_watch_, swap_watch_;
    std::optional<SpriteCanvas> canvas_;
    std::shared_ptr<const SpriteFramesAtlas> sheet_;
    OozeSpriteId id_{};
    OozeSpriteState state_{};
    vec2 position_{0};        ///< global position at the last step, pixels
    dvec3 world_position_{0}; ///< position in the library's world, m
    GodotAabb drawn_bounds_;
    vec4 flash_{0};
    float flash_seconds_ = 1;
    bool is_stale_ = true, is_look_stale_ = false, is_centered_ = true;
    std::string error_text_;
};

} // namespace godot
