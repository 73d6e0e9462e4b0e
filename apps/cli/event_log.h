#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "stage/run/simulation.h"

namespace cli {

/// Converts a simulation's events to JSON, with the scene's names for the bodies.
class EventLog {
public:
    explicit EventLog(const stage::Simulation& simulation);

    /// The events of the last step. Call once after each step.
    nlohmann::ordered_json take();

private:
    void name(OozeBody body, const std::string& name);
    nlohmann::ordered_json name_of(const OozeBody& body) const;

    const stage::Simulation& simulation_;
    std::map<std::array<uint32_t, 3>, std::string> names_;
};

} // namespace cli
