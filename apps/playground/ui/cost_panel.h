#pragma once

#include "playground/game.h"
#include "playground/ui/notices.h"

namespace playground {

/// What each frame costs, and the debug views.
class CostPanel {
public:
    /// For each frame that it showed, whether it is open or not.
    void note(const FrameCost& cost, double seconds);
    void draw(Game& game, Notices& notices, const std::string& device);
    double frames_a_second() const;

    bool is_open = false;

private:
    /// Milliseconds, of the last frames.
    struct Trace {
        std::vector<float> values;

        void add(double ms);
        float recent() const;
    };
    using Passes = std::vector<std::pair<std::string, Trace>>;

    static void note_passes(const std::vector<std::pair<std::string, double>>& times, Passes& passes);
    static void draw_trace(const std::string& name, const Trace& trace);

    Trace frame_, simulating_, painting_;
    Passes step_passes_, picture_passes_;
};

} // namespace playground
