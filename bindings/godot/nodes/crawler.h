#pragma once

#include "nodes/goo.h"

namespace godot {

/// OozeCrawler.
class Crawler : public Member {
public:
    static Class declare();

    OozeBody body() const override {
        return {id_.generation != 0 ? OOZE_BODY_CRAWLER : OOZE_BODY_NONE, {.crawler = id_}};
    }
    uint32_t layers() const override { return steered() != nullptr ? 0 : Member::layers(); }
    void follow_state() override;
    void hear(const OozeEvent& event, const Value& other) override;

    const Trail& trail() const { return trail_; }

protected:
    void changed(const Property& property) override;
    void build() override;
    void tear_down() override;
    uint64_t footing() override;
    void update() override;
    void relocate() override;
    void draw_stand_in() override;

private:
    static void declare_methods(Class& type);

    Goo* steered() const { return find_as<Goo>(self().call("get_parent")); }
    /// Orders are kept until it has a body, since a level may not be whole when scripts get ready.
    void give_order(std::function<void(World&, OozeCrawlerId)> order);
    void chase();
    const OozeCrawlerState& state() {
        ready_world();
        return state_;
    }

    OozeCrawlerId id_{};
    OozeCrawlerState state_{};
    Trail trail_;
    std::function<void(World&, OozeCrawlerId)> order_;
    std::optional<vec3> chased_;
    int failed_at_ = 0; ///< the level's revision
    bool is_order_new_ = false, needs_speed_ = false;
};

} // namespace godot
