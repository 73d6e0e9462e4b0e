#pragma once

#include "playground/game.h"
#include "playground/ui/notices.h"

namespace playground {

/// The panel that shows frame costs and selects the debug view.
class CostPanel {
public:
    /// Call for every frame shown, even while the panel is closed.
    void note(const FrameCost& cost, double seconds);
    void draw(PlaygroundGame& game, Notices& notices, const std::string& device);
    double frames_per_second() const;

    bool is_open = false;

private:
    /// The times of recent frames, in milliseconds.
    struct Trace {
        std::vector<float> values;

        void add(double ms);
        float recent() const;
    };
    using Passes = std::vector<std::pair<std::string, Trace>>;

    static void record_passes(const std::vector<std::pair<std::string, double>>& times, Passes& passes);
    static void draw_trace(const std::string& name, const Trace& trace);

    Trace frame_, simulating_, painting_;
    Passes step_passes_, picture_passes_;
};

} // namespace playground
