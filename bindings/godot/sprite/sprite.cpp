#include "sprite/sprite.h"

#include "bind/settings.h"
#include "nodes/method_table.h"

namespace godot {
namespace {

constexpr float kPixelsPerMetre = 100; // as Godot's 2D gravity has it
constexpr float kTeleportHeights = 3;  // sprite heights per tick; a longer move is a teleport
constexpr int kWaveSide = 64;

dvec3 to_metres(vec2 pixels) { return {pixels.x / kPixelsPerMetre, -pixels.y / kPixelsPerMetre, 0}; }

bool is_crisp(const Variant& node) {
    constexpr int kInherited = 0;
    for (Variant item = node; item.is_a("CanvasItem"); item = item.call("get_parent")) {
        if (const int filter = item.get("texture_filter").integer(); filter != kInherited) return filter % 2 == 1;
    }
    const int filter = is_editor()
                           ? project_setting("rendering/textures/canvas_textures/default_texture_filter").integer()
                           : node.call("get_viewport").get("canvas_item_default_texture_filter").integer();
    return filter == 0 || filter == 3;
}

} // namespace

ClassInfo SpriteNode::declare() {
    ClassInfo type = {
        "OozeSprite2D",
        "AnimatedSprite2D",
        "AnimatedSprite2D",
        "An animated sprite that looks and moves like slime.",
        "Give the sprite [SpriteFrames] of any flat art, and move it like any node: it leans, squashes and ripples by "
        "itself. The sprite refracts what is behind it, is lit by [Light2D]s, and works on every renderer.",
        make_instance<SpriteNode>};
    add_group(type, OOZE_DEF_SPRITE, "Motion");
    add_group(type, OOZE_DEF_SPRITE, "Surface");
    type.add(
        {"toward_light", kVector2, vec2(-0.5f, -0.6f),
         "The direction of the sprite's built-in highlight, in addition to any [Light2D]. Zero is toward the viewer."});
    add_group(type, OOZE_DEF_SPRITE, "Shadow");
    type.method<SpriteNode>("poke", {{"point", kVector2}, {"strength", kFloat, Variant(1.0)}}, kBool,
                            "Starts a ripple at a global point, and returns whether the sprite covers that point.",
                            &SpriteNode::poke);
    type.method<SpriteNode>("flash", {{"color", kColor, Variant(Color{vec4(1)})}, {"seconds", kFloat, Variant(0.2)}},
                            kNothing, "Lights the sprite up in a colour, which fades over [param seconds].",
                            [](SpriteNode& sprite, Arguments given) {
                                sprite.flash_ = {vec3(given[0].as<Color>().linear()), 1};
                                sprite.flash_seconds_ = std::max(given[1].number(), 1e-3f);
                            });
    add_sprite_methods<SpriteNode>(type);
    type.method<SpriteNode>("is_rippling", {}, kBool,
                            "Whether the sprite has ripples. A still sprite costs almost nothing.",
                            [](SpriteNode& sprite) { return sprite.state_.rippling != 0; });
    type.signals.push_back({"melted", {}, "[method melt] has finished, and nothing of the sprite is left."});
    return type;
}

void SpriteNode::notify(int what) {
    if (what == kEnterTree) {
        sprite_world_ = SpriteWorld2D::shared(self().call("get_tree"));
        sprite_world_->sprites.insert(id());
        canvas_.emplace(sprite_world_->shaders(), self().call("get_canvas_item").rid());
        swap_watch_.emplace(self(), "sprite_frames_changed", [this](Arguments) { is_stale_ = true; });
        is_stale_ = true;
    } else if (what == kExitTree && sprite_world_) {
        tear_down();
        sprite_world_->sprites.erase(id());
        rendering_server().call("canvas_item_set_material", self().call("get_canvas_item"), Rid());
        canvas_.reset();
        swap_watch_.reset();
        frames_watch_.reset();
        sprite_world_.reset();
    } else if (what == kDraw && sprite_world_) {
        const CategoryTimer timer(TimeCategory::kPlugin);
        draw();
    }
}

void SpriteNode::changed(const PropertyInfo& property) {
    (property.group == "Motion" ? is_stale_ : is_look_stale_) = true;
    self().call("queue_redraw");
}

std::vector<std::string> SpriteNode::warnings() {
    std::vector<std::string> lines;
    if (!error_text_.empty()) lines.push_back("Ooze cannot create this sprite: " + error_text_ + ".");
    if (!self().get("material").is_null())
        lines.emplace_back("OozeSprite2D has its own shaders, so the material is not used.");
    return lines;
}

void SpriteNode::tear_down() {
    if (id_.generation != 0) sprite_world_->world().call(ooze_sprite_destroy, std::exchange(id_, {}));
    state_ = {};
}

void SpriteNode::build() {
    tear_down();
    const Variant frames = self().get("sprite_frames");
    frames_watch_.reset();
    if (!frames.is_null()) frames_watch_.emplace(frames, "changed", [this](Arguments) { is_stale_ = true; });
    const std::vector<Variant> textures = SpriteFramesAtlas::textures_of(frames);
    if (textures.empty()) return;
    sheet_ = sprite_world_->sheet_for(textures, is_centered_);
    OozeSpriteDef def = default_def(ooze_sprite_def_init);
    write_settings(*this, OOZE_DEF_SPRITE, OOZE_DEF_SPRITE, &def);
    def.sheet = sheet_->number;
    def.height = float(sheet_->cell.y) / kPixelsPerMetre;
    def.frame = std::max(sheet_->frame_of(current_texture()), 0);
    store(world_position_ = dvec3(0), def.position);
    sprite_world_->world().call(ooze_sprite_create, &def, &id_);
    position_ = self().get("global_position").as<vec2>();
    state_.frame = def.frame;
    is_look_stale_ = true;
    canvas_->set("paints", sheet_->paint);
    canvas_->set("maps", sheet_->maps);
    canvas_->set_waves({}, 0);
}

void SpriteNode::upload_look() {
    OozeSpriteDef def = default_def(ooze_sprite_def_init);
    write_settings(*this, OOZE_DEF_SPRITE, OOZE_DEF_SPRITE, &def);
    check(ooze_def_resolve(OOZE_DEF_SPRITE, &def));
    const auto toward = (*this)["toward_light"].as<vec2>();
    for (const auto& [uniform, value] : std::initializer_list<std::pair<const char*, Variant>>{
             {"paint", def.paint},
             {"absorption", load3(def.absorption)},
             {"scattering", def.scattering},
             {"ior", def.ior},
             {"roughness", def.roughness},
             {"refraction", def.refraction},
             {"gloss", def.gloss},
             {"emission", load3(def.emission)},
             {"drop_shadow", def.drop_shadow},
             {"caustics", def.caustics},
             {"toward_light", normalize(vec3(toward.x, -toward.y, 0.6f))}})
        canvas_->set(uniform, value);
}

Variant SpriteNode::current_texture() const {
    const Variant frames = self().get("sprite_frames"), animation = self().get("animation");
    if (frames.is_null() || !frames.call("has_animation", animation).is_true()) return {};
    return frames.call("get_frame_texture", animation, self().get("frame"));
}

bool SpriteNode::prepare() {
    const bool is_centered = self().get("centered").is_true();
    is_stale_ = std::exchange(is_centered_, is_centered) != is_centered || is_stale_;
    std::string error_text = is_stale_ || (is_look_stale_ && id_.generation != 0) ? "" : error_text_;
    try {
        if (std::exchange(is_stale_, false)) build();
        if (id_.generation != 0 && std::exchange(is_look_stale_, false)) upload_look();
    } catch (const GodotError& failure) {
        error_text = failure.what();
    }
    if (std::exchange(error_text_, error_text) != error_text) {
        self().call("update_configuration_warnings");
        if (!error_text.empty() && !is_editor()) report_error(self().call("get_path").text() + ": " + error_text);
    }
    const int frame = id_.generation != 0 ? sheet_->frame_of(current_texture()) : -1;
    if (frame < 0) return false;
    const OozeSpriteKey key = {frame, 1};
    if (std::exchange(state_.frame, frame) != frame) sprite_world_->world().call(ooze_sprite_play, id_, &key, 1, 0);
    sprite_world_->world().call(ooze_sprite_set_flip, id_, self().get("flip_h").integer(),
                                self().get("flip_v").integer());
    return true;
}

SharedWorld& SpriteNode::prepared_world() {
    if (!sprite_world_) throw GodotError("the node is not in the scene tree; add it first");
    if (!prepare()) throw GodotError("the sprite has no frame to show");
    return sprite_world_->world();
}

vec2 SpriteNode::center() const {
    return self().get("offset").as<vec2>() + (is_centered_ ? vec2(0) : 0.5f * vec2(sheet_->cell));
}

bool SpriteNode::poke(Arguments given) {
    SharedWorld& world = prepared_world();
    const dvec3 point = world_position_ + to_metres(self().call("to_local", given[0]).as<vec2>() - center());
    int32_t hit = 0;
    world.call(ooze_sprite_poke, id_, value_ptr(point), given[1].number(), &hit);
    return hit != 0;
}

void SpriteNode::before_step() {
    if (is_stale_) prepare();
    const auto transform = self().call("get_global_transform").as<Transform2D>();
    const vec2 moved = inverse(transform.axes) * (transform.origin - std::exchange(position_, transform.origin));
    if (id_.generation == 0 || moved == vec2(0) || !(length(moved) < kTeleportHeights * float(sheet_->cell.y))) return;
    world_position_ += to_metres(moved);
    sprite_world_->world().call(ooze_sprite_place, id_, value_ptr(world_position_), nullptr);
}

void SpriteNode::after_step(float seconds) {
    if (id_.generation == 0) return;
    const OozeSpriteState before =
        std::exchange(state_, sprite_world_->world().get<OozeSpriteState>(ooze_sprite_get_state, id_));
    const GodotAabb bounds =
        GodotAabb::between(glm::make_vec3(state_.min) - world_position_, glm::make_vec3(state_.max) - world_position_);
    const bool has_swayed =
        distance(bounds.position, drawn_bounds_.position) + distance(bounds.end(), drawn_bounds_.end()) >
        0.05f / kPixelsPerMetre;
    if (has_swayed || before.rippling != 0 || state_.rippling != 0 || flash_.a > 0 || before.melted != state_.melted) {
        drawn_bounds_ = bounds;
        self().call("queue_redraw");
    }
    flash_.a = std::max(flash_.a - seconds / flash_seconds_, 0.0f);
    // Deferred, since the handler is likely to free the sprite.
    if (state_.melted == 1 && before.melted < 1) self().call("call_deferred", "emit_signal", "melted");
}

void SpriteNode::before_frame() { canvas_->set_self_modulate(self().get("self_modulate").as<Color>()); }

void SpriteNode::upload_waves() {
    std::vector<float> heights;
    if (state_.rippling != 0) {
        const auto waves = sprite_world_->world().get<OozeSpriteWaves>(ooze_sprite_read_waves, id_);
        const float cells_per_metre = kPixelsPerMetre * kWaveSide / float(std::max(waves.width, waves.height));
        for (size_t i = 0; i < size_t(kWaveSide) * kWaveSide; ++i) {
            const size_t x = (2 * (i % kWaveSide) + 1) * waves.width / 2 / kWaveSide,
                         y = (2 * (i / kWaveSide) + 1) * waves.height / 2 / kWaveSide;
            heights.push_back(waves.heights[y * waves.width + x] * cells_per_metre);
        }
    }
    canvas_->set_waves(heights, kWaveSide);
}

SpriteCanvas::Mesh SpriteNode::read_mesh() {
    const auto skin = sprite_world_->world().get<OozeSkin>(ooze_sprite_read_skin, id_);
    SpriteCanvas::Mesh mesh = {.indices = {skin.indices, skin.indices + 3 * skin.triangle_count}};
    const vec2 middle = center();
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        const vec3 metres = glm::make_vec3(skin.positions + 3 * i) - world_position_;
        mesh.points.push_back(middle + kPixelsPerMetre * vec2(metres.x, -metres.y));
        mesh.uvs.push_back(glm::make_vec2(skin.uvs + 2 * i));
    }
    return mesh;
}

void SpriteNode::draw() {
    if (!prepare()) return canvas_->draw({}, {});
    upload_waves();
    canvas_->set("area", sheet_->area_of(state_.frame));
    canvas_->set("flip", 1.0f - 2.0f * vec2(self().get("flip_h").is_true(), self().get("flip_v").is_true()));
    canvas_->set("is_crisp", is_crisp(self()));
    canvas_->set("is_linear", self().call("get_viewport").get("use_hdr_2d"));
    canvas_->set("opacity", 1 - glm::smoothstep(0.7f, 1.0f, state_.melted));
    canvas_->set("flash", flash_);

    std::optional<Transform2D> shadow;
    if ((*this)["drop_shadow"].number() > 0) {
        const auto state = sprite_world_->world().get<OozeSpriteState>(ooze_sprite_get_state, id_);
        const vec2 foot = center() + vec2(0, kPixelsPerMetre * (world_position_.y - state.foot[1]));
        const glm::mat2 axes({1, 0}, (*this)["shadow_slant"].as<vec2>() * vec2(-1, 1));
        shadow = {axes, foot - axes * foot + (*this)["shadow_offset"].as<vec2>() * vec2(1, -1) * float(sheet_->cell.y)};
    }
    canvas_->draw(read_mesh(), shadow);
}

} // namespace godot
