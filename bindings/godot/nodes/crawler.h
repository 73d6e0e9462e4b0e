#pragma once

#include "nodes/goo.h"

namespace godot {

/// The node OozeCrawler, which owns one of the library's crawlers and its trail.
class CrawlerNode : public SlimeNode {
public:
    static ClassInfo declare();

    OozeBody body() const override {
        return {id_.generation != 0 ? OOZE_BODY_CRAWLER : OOZE_BODY_NONE, {.crawler = id_}};
    }
    uint32_t layers() const override { return steered_goo() != nullptr ? 0 : BodyNode::layers(); }
    void follow_state() override;
    void handle_event(const OozeEvent& event, const Variant& other) override;

    bool is_running() const override {
        return SlimeNode::is_running() && (steered_goo() == nullptr || steered_goo()->is_running());
    }

    const NodeTrail& trail() const { return trail_; }

    /// Calls a library function with the world, the body's id and then `given`. Throws if the node has no body.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = prepared_world();
        ready.call(function, id_, given...);
    }
    /// The body's state after the last step. Throws if the node has no body.
    const OozeCrawlerState& state() {
        prepared_world();
        return state_;
    }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    uint64_t dependency_fingerprint() override;
    void update() override;
    void send_layers(uint32_t /*layers*/, uint32_t /*mask*/) override { rebuild(); }
    void on_node_moved(const Transform3D& before) override;
    void save_body(const Variant& state) override { state.call("set", "command", command_); }
    void load_body(const Variant& state) override;
    void update_fallback_meshes() override;

private:
    static void declare_methods(ClassInfo& type);

    GooNode* steered_goo() const { return find_as<GooNode>(self().call("get_parent")); }
    /// Replaces any earlier go_to, follow or stop. The command waits until the crawler has a body, because the level
    /// may be incomplete when scripts run _ready.
    void set_pending_command(Variant command);
    void send_command();
    /// Sends the crawler toward the node in its `target` property, if that node has moved.
    void follow_target();

    OozeCrawlerId id_{};
    OozeCrawlerState state_{};
    NodeTrail trail_;
    Variant command_; ///< a dictionary with a point or with points, an empty one to stop, or null
    std::optional<vec3> last_target_point_;
    int failed_revision_ = 0;     ///< the level's revision at the last failed build
    bool is_command_new_ = false; ///< `command_` has not been sent to the current body
    bool is_speed_dirty_ = false;
};

} // namespace godot
