#include "cli/event_log.h"

#include <bit>

namespace cli {

using Json = nlohmann::ordered_json;

EventLog::EventLog(const stage::Simulation& simulation) : simulation_(simulation) {
    for (const OozeSceneBody& body : simulation.named_bodies()) name(body.body, body.name);
}

void EventLog::name(OozeBody body, const std::string& name) {
    names_[std::bit_cast<std::array<uint32_t, 3>>(body)] = name;
}

Json EventLog::name_of(const OozeBody& body) const {
    const auto found = names_.find(std::bit_cast<std::array<uint32_t, 3>>(body));
    return found != names_.end() ? Json(found->second) : Json();
}

Json EventLog::take() {
    constexpr std::array kKinds = {"landed",  "touched", "split",         "merged", "reached", "pulled",
                                   "arrived", "blocked", "bubble_popped", "lost",   "footfall"};
    const std::vector<std::string>& goos = simulation_.scene().goo_names;
    for (size_t i = 0; i < goos.size(); ++i) name({OOZE_BODY_GOO, {.goo = simulation_.goo_id(i)}}, goos[i]);
    Json events = Json::array();
    for (const OozeEvent& event : simulation_.events()) {
        events.push_back({{"kind", kKinds.at(event.kind)},
                          {"body", name_of(event.body)},
                          {"other", name_of(event.other)},
                          {"point", event.point},
                          {"normal", event.normal},
                          {"speed", event.speed},
                          {"impulse", event.impulse},
                          {"size", event.size}});
    }
    return events;
}

} // namespace cli
