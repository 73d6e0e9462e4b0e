#pragma once

#include "render/picture.h"
#include "render/shadows.h"

namespace ooze {

/// Draws one world's goo over a host's picture. See ooze_world_draw() and its neighbours.
class Renderer {
public:
    explicit Renderer(gpu::Queue& queue) : queue_(queue) {}

    void draw_shadows(const Subjects& subjects, const OozeViewDef& view, uint32_t light, gpu::Id mask) {
        shadows_.draw(subjects, render::HostView(view), light, mask);
        finish();
    }

    void draw(const Subjects& subjects, const OozeViewDef& view) {
        picture_.draw(subjects, render::HostView(view));
        finish();
    }

    void set_profiling(bool on) { timer_.set_on(on); }
    const Profile& take_profile() { return timer_.take(); }

private:
    void finish() {
        timer_.stop();
        queue_.submit();
    }

    gpu::Queue& queue_;
    render::PassTimer timer_{queue_};
    render::Volume volume_{queue_, timer_};
    render::ViewBuffers view_buffers_{queue_};
    render::Picture picture_{queue_, timer_, volume_, view_buffers_};
    render::Shadows shadows_{queue_, timer_, volume_, view_buffers_};
};

} // namespace ooze
