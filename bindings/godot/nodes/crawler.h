#pragma once

#include "nodes/goo.h"

namespace godot {

/// OozeCrawler.
class CrawlerNode : public BodyNode {
public:
    static ClassInfo declare();

    OozeBody body() const override {
        return {id_.generation != 0 ? OOZE_BODY_CRAWLER : OOZE_BODY_NONE, {.crawler = id_}};
    }
    uint32_t layers() const override { return steered_goo() != nullptr ? 0 : BodyNode::layers(); }
    void follow_state() override;
    void handle_event(const OozeEvent& event, const Variant& other) override;

    const NodeTrail& trail() const { return trail_; }

    /// Calls a library function with the world, the body's id and then `given`.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = ready_world();
        ready.call(function, id_, given...);
    }
    const OozeCrawlerState& state() {
        ready_world();
        return state_;
    }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    uint64_t dependency_key() override;
    void update() override;
    void relocate() override;
    void update_fallback_meshes() override;

private:
    static void declare_methods(ClassInfo& type);

    GooNode* steered_goo() const { return find_as<GooNode>(self().call("get_parent")); }
    /// Commands are kept until the crawler has a body, since the level may be incomplete when scripts run _ready.
    void queue_command(std::function<void(SharedWorld&, OozeCrawlerId)> command);
    void follow_target();

    OozeCrawlerId id_{};
    OozeCrawlerState state_{};
    NodeTrail trail_;
    std::function<void(SharedWorld&, OozeCrawlerId)> command_;
    std::optional<vec3> last_target_point_;
    int failed_revision_ = 0; ///< the level's revision at the last failed build
    bool is_command_new_ = false, needs_speed_ = false;
};

} // namespace godot
