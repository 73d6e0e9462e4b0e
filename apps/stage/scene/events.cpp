#include "stage/scene/events.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace stage {
namespace {

/// In the order of Action.
constexpr std::array kActions = {"morph",   "move",     "jump",    "poke",   "split", "merge", "turn",
                                 "impulse", "teleport", "gravity", "hold",   "grab",  "drag",  "release",
                                 "grow",    "swallow",  "spit",    "target", "path",  "stop",  "face",
                                 "speed",   "play",     "flip",    "tint",   "flash", "melt"};

/// Keys that go with only some actions.
const std::vector<std::pair<const char*, std::vector<std::string>>> kDetails = {
    {"seconds", {"morph", "flash"}}, {"strength", {"poke"}}, {"into", {"split"}}, {"through", {"split"}},
    {"within", {"target"}},          {"normals", {"path"}},  {"fps", {"play"}},   {"loop", {"play"}},
    {"velocity", {"spit"}}};

/// The bodies of one kind, and what they can be told.
struct Cast {
    BodyKind kind;
    const char* noun;
    const std::vector<std::string>* names;
    std::vector<std::string> actions;
};

std::vector<Cast> casts_of(const EventContext& context) {
    return {{BodyKind::kGoo,
             "goo that exists by then",
             &context.goo_names,
             {kActions.begin(), kActions.begin() + size_t(Action::kTarget)}},
            {BodyKind::kSoft, "soft body", &context.soft_names, {"jump", "poke", "impulse", "grab", "drag", "release"}},
            {BodyKind::kCrawler, "crawler", &context.crawler_names, {"target", "path", "stop", "face", "speed"}},
            {BodyKind::kSprite,
             "sprite",
             &context.sprite_names,
             {"move", "jump", "poke", "teleport", "play", "flip", "tint", "flash", "melt"}},
            {BodyKind::kEmitter, "particle system", &context.emitter_names, {"teleport", "stop"}},
            {BodyKind::kCollider, "collider", &context.collider_names, {"move", "impulse", "teleport"}}};
}

class EventReader {
public:
    explicit EventReader(const EventContext& context) : context_(context), casts_(casts_of(context)) {}

    Event read(const TableReader& table, int step) {
        Event event{};
        event.source = table.source();
        event.step = step;
        event.action = find_action(table);
        event.key = kActions[size_t(event.action)];
        const Cast& cast = find_cast(table, event.key);
        event.kind = cast.kind;
        event.body =
            !table.has("body") && cast.names->size() == 1 ? 0 : find_body(table, "body", *cast.names, cast.noun);
        read_values(table, event);
        return event;
    }

private:
    /// That of the body which is named, or else the likeliest for the action.
    const Cast& find_cast(const TableReader& table, const std::string& action) const {
        const std::string name = table.text("body").value_or("");
        const Cast* likeliest = nullptr;
        for (const Cast& cast : casts_) {
            const bool suits = std::ranges::count(cast.actions, action) > 0;
            if (!name.empty() && std::ranges::count(*cast.names, name) > 0) {
                if (suits) return cast;
                table.source().refuse(action, fmt::format("{} is not for a {}, which takes {}", action,
                                                          cast.kind == BodyKind::kGoo ? "goo" : cast.noun,
                                                          fmt::join(cast.actions, ", ")));
            }
            const bool is_better = likeliest == nullptr || (likeliest->names->empty() && !cast.names->empty());
            if (suits && is_better && cast.kind != BodyKind::kCollider) likeliest = &cast;
        }
        return *likeliest;
    }

    static Action find_action(const TableReader& table) {
        std::vector<const char*> found;
        std::ranges::copy_if(kActions, std::back_inserter(found), [&](const char* key) { return table.has(key); });
        if (found.size() != 1) {
            table.source().refuse(found.empty() ? "" : found[1],
                                  fmt::format("an event takes exactly one action of: {}", fmt::join(kActions, ", ")));
        }
        const auto action = Action(std::ranges::find(kActions, found[0]) - kActions.begin());
        for (const auto& [key, owners] : kDetails) {
            if (table.has(key) && std::ranges::count(owners, found[0]) == 0)
                table.source().refuse(
                    key, fmt::format("{} goes with {}, not with {}", key, fmt::join(owners, " or "), found[0]));
        }
        return action;
    }

    static size_t find_body(const TableReader& table, const std::string& key, const std::vector<std::string>& names,
                            const char* kind) {
        const std::optional<std::string> name = table.text(key);
        const auto found = std::ranges::find(names, name.value_or(""));
        if (found != names.end()) return size_t(found - names.begin());
        table.source().refuse(
            key, fmt::format("{} is {} but must name a {}: {}", key, name ? '"' + *name + '"' : "missing", kind,
                             names.empty() ? "there is none" : fmt::to_string(fmt::join(names, ", "))));
    }

    static dvec3 direction(const TableReader& table, const std::string& key) {
        const dvec3 vector = table.vector(key).value_or(dvec3(0));
        if (length(vector) < 1e-9)
            table.source().refuse(key, key + " is zero but must point somewhere, as in [1, 0, 0]");
        return vector;
    }

    void read_split(const TableReader& table, Event& event) const {
        event.vector = direction(table, event.key);
        event.through = table.vector("through");
        std::string unnamed;
        for (int n = 2; unnamed.empty() || context_.is_taken(unnamed); ++n)
            unnamed = fmt::format("{}-{}", context_.goo_names[event.body], n);
        event.other = context_.goo_names.size();
        context_.goo_names.push_back(context_.claim_name(table, "into", unnamed));
    }

    void read_values(const TableReader& table, Event& event) {
        const std::string& key = event.key;
        switch (event.action) {
            case Action::kMorph:
                event.shape = context_.read_shape(table, key);
                event.number = table.number("seconds").value_or(0);
                return;
            case Action::kTarget:
            case Action::kPath: event.errand = read_errand(table); return;
            case Action::kPoke: event.number = *table.number("strength"); [[fallthrough]];
            case Action::kFace:
            case Action::kMove:
            case Action::kGravity:
            case Action::kImpulse: break;
            case Action::kSpeed:
            case Action::kMelt:
            case Action::kJump:
            case Action::kHold:
            case Action::kGrow: event.number = *table.number(key); return;
            case Action::kStop:
                if (!table.flag(key).value_or(false)) table.source().refuse(key, "stop must be true");
                return;
            case Action::kPlay: event.animation = read_animation(table, *context_.sprites[event.body].sheet); return;
            case Action::kFlip: event.vector = dvec3(read_flip(table), 0); return;
            case Action::kFlash: event.number = table.number("seconds").value_or(0.25); [[fallthrough]];
            case Action::kTint: event.color = table.color_with_alpha(key).value_or(vec4(1)); return;
            case Action::kSplit: return read_split(table, event);
            case Action::kMerge:
                event.other = find_body(table, key, context_.goo_names, "goo that exists by then");
                if (event.other == event.body) table.source().refuse(key, "merge must name another goo than body");
                return;
            case Action::kSpit: event.vector = *table.vector("velocity"); [[fallthrough]];
            case Action::kSwallow: event.other = find_body(table, key, context_.collider_names, "collider"); return;
            case Action::kTurn: event.vector = direction(table, key); return;
            case Action::kTeleport: grabbed_.erase({event.kind, event.body}); break;
            case Action::kGrab: grabbed_.insert({event.kind, event.body}); break;
            case Action::kDrag:
                if (!grabbed_.contains({event.kind, event.body}))
                    table.source().refuse(key, "drag needs an earlier grab of the same body");
                break;
            case Action::kRelease:
                if (!table.flag(key).value_or(false)) table.source().refuse(key, "release must be true");
                grabbed_.erase({event.kind, event.body});
                return;
        }
        event.vector = *table.vector(key);
    }

    const EventContext& context_;
    std::vector<Cast> casts_;
    std::set<std::pair<BodyKind, size_t>> grabbed_;
};

} // namespace

std::vector<Event> read_events(const std::vector<TableReader>& tables, const EventContext& context) {
    constexpr double kSlack = 1e-3; // steps; a time that was rounded still names its frame
    std::vector<std::pair<int, size_t>> order;
    for (const TableReader& table : tables) {
        const double time = *table.number("time");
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
