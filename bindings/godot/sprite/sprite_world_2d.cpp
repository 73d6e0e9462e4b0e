#include "sprite/sprite_world_2d.h"

#include "sprite/sprite.h"

namespace godot {
namespace {

OozeWorldDef sprite_world_def() {
    OozeWorldDef def = default_def(ooze_world_def_init);
    def.floor = 0;
    def.max_steps = 16;
    return def;
}

} // namespace

std::shared_ptr<SpriteWorld2D> SpriteWorld2D::shared(const Variant& tree) {
    static std::weak_ptr<SpriteWorld2D> current;
    std::shared_ptr<SpriteWorld2D> found = current.lock();
    if (!found) current = found = std::make_shared<SpriteWorld2D>(tree);
    return found;
}

SpriteWorld2D::SpriteWorld2D(const Variant& tree)
    : world_(sprite_world_def()),
      ticks_(
          tree, "physics_frame", [this](Arguments) { tick(); }, true),
      frames_(rendering_server(), "frame_pre_draw", [this](Arguments) { prepare_frame(); }) {}

std::shared_ptr<const SpriteFramesAtlas> SpriteWorld2D::sheet_for(const std::vector<Variant>& textures,
                                                                  bool is_centered) {
    std::vector<ObjectId> key = {ObjectId(is_centered)};
    for (const Variant& texture : textures) key.push_back(texture.id());
    if (const auto known = sheets_.find(key); known != sheets_.end()) return known->second;
    release_sheets();
    return sheets_.emplace(key, std::make_shared<SpriteFramesAtlas>(world_, textures, is_centered)).first->second;
}

void SpriteWorld2D::release_sheets() {
    std::erase_if(sheets_, [&](const auto& entry) {
        const auto& [key, sheet] = entry;
        const auto is_freed = [](ObjectId texture) { return Variant::object(texture).is_null(); };
        if (sheet.use_count() > 1 || std::none_of(key.begin() + 1, key.end(), is_freed)) return false;
        world_.call(ooze_world_release_sheet, sheet->number);
        return true;
    });
}

void SpriteWorld2D::prepare_frame() {
    const CategoryTimer timer(TimeCategory::kPlugin);
    for (const ObjectId id : sprites) static_cast<SpriteNode*>(ExtensionInstance::find(id))->before_frame();
}

void SpriteWorld2D::tick() {
    const CategoryTimer timer(TimeCategory::kPlugin);
    std::vector<SpriteNode*> running;
    for (const ObjectId id : sprites) {
        auto* sprite = static_cast<SpriteNode*>(ExtensionInstance::find(id));
        if (sprite->self().call("can_process").is_true()) running.push_back(sprite);
    }
    if (running.empty() || is_editor()) return;
    const auto seconds = running[0]->self().call("get_physics_process_delta_time").as<double>();
    for (SpriteNode* sprite : running) guarded([&] { sprite->before_step(); });
    world_.call(ooze_world_step, seconds);
    for (SpriteNode* sprite : running) guarded([&] { sprite->after_step(float(seconds)); });
}

} // namespace godot
