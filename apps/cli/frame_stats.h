#pragma once

#include <map>

#include "cli/json_text.h"
#include "stage/run/simulation.h"

namespace cli {

/// Writes the lines of stats.jsonl. Each result is valid until the next call.
class FrameStats {
public:
    explicit FrameStats(const stage::Simulation& simulation);

    /// Call once after each step.
    std::string_view line_of_frame(double render_ms);
    /// The object `bodies` alone.
    std::string_view bodies();

private:
    /// What a soft body's drawn mesh measured when the body last had this state.
    struct SkinMeasures {
        OozeSoftState state;
        stage::BodyExtent extent;
        double volume;
    };

    void name(OozeBody body, const std::string& name);
    JsonText::Raw name_of(const OozeBody& body) const;
    void add_extent(const stage::BodyExtent& extent);
    void add_goo(size_t index);
    void add_soft(size_t index);
    void add_crawler(size_t index);
    void add_sprite(size_t index);
    void add_emitter(size_t index);
    void add_collider(size_t index);
    void add_bodies();
    void add_events();

    const stage::Simulation& simulation_;
    JsonText json_;
    std::vector<std::string> quoted_names_;                     ///< in the order of add_bodies()
    std::map<std::array<uint32_t, 3>, std::string> body_names_; ///< quoted
    std::vector<SkinMeasures> skins_;
};

} // namespace cli
