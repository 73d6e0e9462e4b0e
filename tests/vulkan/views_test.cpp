// Several views of one step.
#include <gmock/gmock.h>

#include <deque>

#include "vulkan/screen.h"

namespace {

using namespace test;

struct Viewpoint {
    dvec3 eye;
    stage::Size size;
};

/// Wide, then tall and near, then small from behind; and the last has the eye of the first.
const std::array<Viewpoint, 4> kViewpoints = {
    {{{0.3, 1.2, 2}, {96, 40}}, {{0.1, 0.5, 1.3}, {43, 70}}, {{-1, 1.5, -1.5}, {33, 31}}, {{0.3, 1.2, 2}, {50, 50}}}};

class Views : public OnEngine {
protected:
    std::unique_ptr<Play> play_every_kind() const {
        auto play =
            std::make_unique<Play>(every_kind(folder_), stage::BackendOptions{OOZE_BACKEND_CPU, 1, &engine.runner()});
        play->step(10);
        return play;
    }

    std::deque<Screen> make_screens() const {
        std::deque<Screen> screens;
        for (const auto& [eye, size] : kViewpoints) screens.emplace_back(engine, eye, size);
        return screens;
    }

private:
    TempFolder folder_;
};

TEST_F(Views, in_one_command_buffer_are_each_as_if_drawn_alone) {
    const std::deque<Screen> together = make_screens(), apart = make_screens();
    const auto play = play_every_kind();
    OozeWorld* const world = play->simulation.world();
    std::vector<Still> stills;
    engine.frame([&] {
        for (const Screen& screen : together)
            stage::check(ooze_world_draw_shadows(world, &screen.view, 0, screen.view.color));
        for (const Screen& screen : together) stage::check(ooze_world_draw(world, &screen.view));
        for (const Screen& screen : together) stills.push_back(screen.take());
    });
    for (size_t view = 0; view < apart.size(); ++view) {
        // In a world of its own, whose commands the runner submits by itself.
        apart[view].draw(play_every_kind()->simulation.world());
        const Still alone = apart[view].take();
        engine.submit();
        engine.wait();
        EXPECT_GT(apart[view].covered(alone), int(kViewpoints[view].size.pixels()) / 20) << "view " << view;
        EXPECT_EQ(count_unlike(stills[view].pixels(), alone.pixels()), 0) << "view " << view;
    }
}

TEST_F(Views, of_several_sizes_take_turns_without_new_memory) {
    const std::deque<Screen> screens = make_screens();
    const auto play = play_every_kind();
    for (int frame = 0; frame < 5; ++frame) {
        if (frame == 2) spy.allocated = 0;
        engine.frame([&] {
            for (const Screen& screen : screens) screen.draw(play->simulation.world());
        });
        engine.wait();
    }
    EXPECT_EQ(spy.allocated, 0);
}

} // namespace
