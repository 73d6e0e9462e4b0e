#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "stage/run/simulation.h"

namespace cli {

/// A simulation's events as JSON, with its bodies by name.
class EventLog {
public:
    explicit EventLog(const stage::Simulation& simulation);

    /// Those of the last step. Call it after each.
    nlohmann::ordered_json take();

private:
    void name(OozeBody body, const std::string& name);
    nlohmann::ordered_json name_of(const OozeBody& body) const;

    const stage::Simulation& simulation_;
    std::map<std::array<uint32_t, 3>, std::string> names_;
};

} // namespace cli
