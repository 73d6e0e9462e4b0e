#include "stage/events.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace stage {
namespace {

constexpr Range kPlace = {-1e7, 1e7}, kVelocity = {-1e4, 1e4};

/// In the order of Action.
constexpr std::array kActions = {"morph",   "move",     "jump",    "poke", "split", "merge", "turn",
                                 "impulse", "teleport", "gravity", "hold", "grab",  "drag",  "release",
                                 "target",  "path",     "stop",    "face", "speed"};

/// Keys that go with just one action.
constexpr std::array<std::pair<const char*, Action>, 6> kDetails = {{{"seconds", Action::kMorph},
                                                                     {"strength", Action::kPoke},
                                                                     {"into", Action::kSplit},
                                                                     {"through", Action::kSplit},
                                                                     {"within", Action::kTarget},
                                                                     {"normals", Action::kPath}}};

constexpr std::array kSoftActions = {Action::kJump, Action::kPoke, Action::kImpulse,
                                     Action::kGrab, Action::kDrag, Action::kRelease};

class EventReader {
public:
    explicit EventReader(const EventContext& context) : context_(context) {}

    Event read(TableReader& table, int step) {
        Event event{};
        event.source = table.source();
        event.step = step;
        event.action = find_action(table);
        event.key = kActions[size_t(event.action)];
        const auto collider = std::ranges::find(context_.collider_names, table.text("body").value_or("?"));
        if (event.action == Action::kMove && collider != context_.collider_names.end() && !collider->empty()) {
            event.action = Action::kMoveCollider;
            event.body = size_t(collider - context_.collider_names.begin());
        } else if (is_for_soft(table, event)) {
            event.is_for_soft = true;
            event.body = table.has("body") ? find_body(table, "body", context_.soft_names, "soft body") : 0;
        } else {
            const std::vector<std::string>& names = event.is_for_goo() ? context_.goo_names : context_.crawler_names;
            event.body =
                !table.has("body") && names.size() == 1
                    ? 0
                    : find_body(table, "body", names, event.is_for_goo() ? "goo that exists by then" : "crawler");
        }
        read_values(table, event);
        return event;
    }

private:
    bool is_for_soft(TableReader& table, const Event& event) const {
        const bool suits = std::ranges::count(kSoftActions, event.action) > 0;
        const std::optional<std::string> name = table.text("body");
        if (!name) return suits && context_.goo_names.empty() && context_.soft_names.size() == 1;
        if (std::ranges::count(context_.soft_names, *name) == 0)
            return suits && context_.goo_names.empty() && !context_.soft_names.empty();
        if (suits) return true;
        table.source().refuse(
            event.key, event.key + " is not for a soft body, which takes jump, poke, impulse, grab, drag and release");
    }

    static Action find_action(TableReader& table) {
        std::vector<const char*> found;
        std::ranges::copy_if(kActions, std::back_inserter(found), [&](const char* key) { return table.has(key); });
        for (const auto& detail : kDetails) table.has(detail.first);
        table.has("body");
        table.finish();
        if (found.size() != 1) {
            table.source().refuse(found.empty() ? "" : found[1],
                                  fmt::format("an event takes exactly one action of: {}", fmt::join(kActions, ", ")));
        }
        const auto action = Action(std::ranges::find(kActions, found[0]) - kActions.begin());
        for (const auto& [key, owner] : kDetails) {
            if (table.has(key) && owner != action)
                table.source().refuse(
                    key, fmt::format("{} goes with {}, not with {}", key, kActions[size_t(owner)], found[0]));
        }
        return action;
    }

    static size_t find_body(TableReader& table, const std::string& key, const std::vector<std::string>& names,
                            const char* kind) {
        const std::optional<std::string> name = table.text(key);
        const auto found = std::ranges::find(names, name.value_or(""));
        if (found != names.end()) return size_t(found - names.begin());
        table.source().refuse(
            key, fmt::format("{} is {} but must name a {}: {}", key, name ? '"' + *name + '"' : "missing", kind,
                             names.empty() ? "there is none" : fmt::to_string(fmt::join(names, ", "))));
    }

    static dvec3 direction(TableReader& table, const std::string& key) {
        const dvec3 vector = table.vector(key, kPlace).value_or(dvec3(0));
        if (length(vector) < 1e-9)
            table.source().refuse(key, key + " is zero but must point somewhere, as in [1, 0, 0]");
        return vector;
    }

    void read_split(TableReader& table, Event& event) const {
        event.vector = direction(table, event.key);
        event.through = table.vector("through", kPlace);
        std::string unnamed;
        for (int n = 2; unnamed.empty() || context_.is_taken(unnamed); ++n)
            unnamed = fmt::format("{}-{}", context_.goo_names[event.body], n);
        event.other = context_.goo_names.size();
        context_.goo_names.push_back(context_.claim_name(table, "into", unnamed));
    }

    void read_values(TableReader& table, Event& event) {
        const std::string& key = event.key;
        const auto vector = [&](Range range) { event.vector = table.vector(key, range).value_or(dvec3(0)); };
        switch (event.action) {
            case Action::kMorph:
                event.shape = context_.read_shape(table, key);
                event.number = table.number("seconds", {1e-3, 1e6}).value_or(0);
                return;
            case Action::kTarget:
            case Action::kPath: event.errand = read_errand(table); return;
            case Action::kFace: return vector(kPlace);
            case Action::kSpeed: event.number = table.number(key, {0, 1e3}).value_or(0); return;
            case Action::kStop:
                if (!table.flag(key).value_or(false)) table.source().refuse(key, "stop must be true");
                return;
            case Action::kMoveCollider:
            case Action::kMove:
            case Action::kGravity: return vector(kVelocity);
            case Action::kImpulse: return vector({-1e15, 1e15});
            case Action::kJump: event.number = table.number(key, {0, kVelocity.max}).value_or(0); return;
            case Action::kHold: event.number = table.number(key, {0, 2}).value_or(0); return;
            case Action::kPoke: event.number = table.number("strength", {0, 100}).value_or(1); return vector(kPlace);
            case Action::kSplit: return read_split(table, event);
            case Action::kMerge:
                event.other = find_body(table, key, context_.goo_names, "goo that exists by then");
                if (event.other == event.body) table.source().refuse(key, "merge must name another goo than body");
                return;
            case Action::kTurn: event.vector = direction(table, key); return;
            case Action::kTeleport: grabbed_.erase({event.is_for_soft, event.body}); return vector(kPlace);
            case Action::kGrab: grabbed_.insert({event.is_for_soft, event.body}); return vector(kPlace);
            case Action::kDrag:
                if (!grabbed_.contains({event.is_for_soft, event.body}))
                    table.source().refuse(key, "drag needs an earlier grab of the same body");
                return vector(kPlace);
            case Action::kRelease:
                if (!table.flag(key).value_or(false)) table.source().refuse(key, "release must be true");
                grabbed_.erase({event.is_for_soft, event.body});
        }
    }

    const EventContext& context_;
    std::set<std::pair<bool, size_t>> grabbed_; ///< whether it is soft, and its number
};

} // namespace

std::vector<Event> read_events(std::vector<TableReader> tables, const EventContext& context) {
    constexpr double kSlack = 1e-3; // steps; a time that was rounded still names its frame
    std::vector<std::pair<int, size_t>> order;
    for (TableReader& table : tables) {
        const double time = table.number("time", {0, 1e7}).value_or(0);
        order.emplace_back(int(std::ceil(time / OOZE_STEP_SECONDS - kSlack)), order.size());
    }
    std::ranges::sort(order);
    EventReader reader(context);
    std::vector<Event> events;
    events.reserve(order.size());
    for (const auto& [step, index] : order) events.push_back(reader.read(tables[index], step));
    return events;
}

} // namespace stage
