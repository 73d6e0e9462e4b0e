#include "stage/scene/events.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <set>

namespace stage {
namespace {

/// A scene's bodies of one kind.
struct BodyGroup {
    BodyKind kind;
    const char* noun;
    const std::vector<std::string>* names;
};

std::vector<BodyGroup> body_groups_of(const EventContext& context) {
    return {{BodyKind::kGoo, "goo that exists by then", &context.goo_names},
            {BodyKind::kSoft, "soft body", &context.soft_names},
            {BodyKind::kCrawler, "crawler", &context.crawler_names},
            {BodyKind::kSprite, "sprite", &context.sprite_names},
            {BodyKind::kEmitter, "particle system", &context.emitter_names},
            {BodyKind::kTap, "tap", &context.tap_names},
            {BodyKind::kCollider, "collider", &context.collider_names}};
}

const ActionInfo& info_of(Action action) { return all_actions()[size_t(action)]; }

std::vector<const char*> action_keys_where(const auto& is_wanted) {
    std::vector<const char*> keys;
    for (const ActionInfo& action : all_actions()) {
        if (is_wanted(action)) keys.push_back(action.key);
    }
    return keys;
}

/// The value of a key that holds a number, a vector or a colour. A missing optional key gives its likely value.
std::optional<glm::dvec4> numeric_value(const TableReader& table, const std::string& name) {
    const Key& key = section("event").key(name);
    if (key.type == KeyType::kColor) return table.color_with_alpha(name).value_or(vec4(1));
    if (key.type != KeyType::kNumber && key.type != KeyType::kWhole) return {};
    if (key.count == 1) return glm::dvec4(table.number(name).value_or(key.values[0]), 0, 0, 0);
    return glm::dvec4(table.vector(name).value_or(glm::make_vec3(key.values.data())), 0);
}

class EventReader {
public:
    explicit EventReader(const EventContext& context) : context_(context), groups_(body_groups_of(context)) {
        for (const SceneGoo& goo : context.goos) rigs_.push_back(goo.mesh.rig);
    }

    Event read(const TableReader& table, int step) {
        Event event{};
        event.source = table.source();
        event.step = step;
        event.action = find_action(table);
        event.key = info_of(event.action).key;
        const BodyGroup& group = find_group(table, info_of(event.action));
        event.kind = group.kind;
        event.body =
            !table.has("body") && group.names->size() == 1 ? 0 : find_body(table, "body", *group.names, group.noun);
        read_numbers(table, event);
        read_special_values(table, event);
        return event;
    }

private:
    /// The group of the body that the event names, or else the likeliest group for the action.
    const BodyGroup& find_group(const TableReader& table, const ActionInfo& action) const {
        const std::string name = table.text("body").value_or("");
        const BodyGroup* likeliest = nullptr;
        for (const BodyGroup& group : groups_) {
            const auto suits = [&](const ActionInfo& each) { return std::ranges::count(each.bodies, group.kind) > 0; };
            if (!name.empty() && std::ranges::count(*group.names, name) > 0) {
                if (suits(action)) return group;
                table.source().refuse(action.key, fmt::format("{} is not for a {}, which takes {}", action.key,
                                                              group.kind == BodyKind::kGoo ? "goo" : group.noun,
                                                              fmt::join(action_keys_where(suits), ", ")));
            }
            // A scene with a goo and a sprite means the sprite by `play`, and the goo by any other action.
            const bool is_better =
                likeliest == nullptr || ((likeliest->names->empty() || &action == &info_of(Action::kPlay)) &&
                                         !group.names->empty() && group.kind != BodyKind::kCollider);
            if (suits(action) && is_better) likeliest = &group;
        }
        return *likeliest;
    }

    static Action find_action(const TableReader& table) {
        const auto found = action_keys_where([&](const ActionInfo& each) { return table.has(each.key); });
        if (found.size() != 1) {
            table.source().refuse(found.empty() ? "" : found[1],
                                  fmt::format("an event takes exactly one action of: {}",
                                              fmt::join(action_keys_where([](const auto&) { return true; }), ", ")));
        }
        for (const Key& key : section("event").keys) {
            const auto owners = action_keys_where(
                [&](const ActionInfo& each) { return std::ranges::count(each.details, key.name) > 0; });
            if (table.has(key.name) && !owners.empty() && std::ranges::count(owners, found[0]) == 0) {
                table.source().refuse(key.name, fmt::format("{} goes with {}, not with {}", key.name,
                                                            fmt::join(owners, " or "), found[0]));
            }
        }
        return Action(std::ranges::find(all_actions(), found[0], &ActionInfo::key) - all_actions().begin());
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

    static void require_direction(const TableReader& table, const Event& event) {
        if (length(event.value) < 1e-9)
            table.source().refuse(event.key, event.key + " is zero but must point somewhere, as in [1, 0, 0]");
    }

    void read_split(const TableReader& table, Event& event) {
        require_direction(table, event);
        event.through = table.vector("through");
        std::string unnamed;
        for (int n = 2; unnamed.empty() || context_.is_taken(unnamed); ++n)
            unnamed = fmt::format("{}-{}", context_.goo_names[event.body], n);
        event.other = context_.goo_names.size();
        rigs_.push_back(rigs_[event.body]);
        context_.goo_names.push_back(context_.claim_name(table, "into", unnamed));
    }

    void read_play(const TableReader& table, Event& event) const {
        if (event.kind == BodyKind::kSprite) {
            event.animation = read_animation(table, *context_.sprites[event.body].sheet);
            return;
        }
        if (table.has("fps")) table.source().refuse("fps", "fps is for a sprite; a goo's clip keeps its own times");
        event.clip = read_clip(table, event.key, rigs_[event.body]);
        event.clip.loops = *table.flag("loop");
    }

    static void read_numbers(const TableReader& table, Event& event) {
        if (section("event").key(event.key).type == KeyType::kFlag && !table.flag(event.key).value_or(false))
            table.source().refuse(event.key, event.key + " must be true");
        event.value = numeric_value(table, event.key).value_or(glm::dvec4(0));
        for (const std::string& detail : info_of(event.action).details) {
            if (const auto value = numeric_value(table, detail)) event.details[detail] = *value;
        }
    }

    /// For the actions that take more than numbers, or that depend on earlier events.
    void read_special_values(const TableReader& table, Event& event) {
        const std::string& key = event.key;
        event.hand = int(*table.number("hand"));
        if (event.hand != 0 && event.kind != BodyKind::kGoo)
            table.source().refuse("hand", "only goo has several hands");
        switch (event.action) {
            case Action::kMorph:
                event.shape = context_.read_shape(table, key);
                rigs_[event.body] = event.shape.mesh.rig;
                if (!table.has("seconds")) event.details["seconds"].x = 0; // the library chooses
                break;
            case Action::kTarget:
            case Action::kPath: event.goal = read_crawler_goal(table); break;
            case Action::kPlay: read_play(table, event); break;
            case Action::kLookAt: event.gaze = read_gaze(table, key); break;
            case Action::kFlip: event.value = glm::dvec4(read_flip(table), 0, 0); break;
            case Action::kSplit: read_split(table, event); break;
            case Action::kMerge:
                event.other = find_body(table, key, context_.goo_names, "goo that exists by then");
                if (event.other == event.body) table.source().refuse(key, "merge must name another goo than body");
                break;
            case Action::kSpit:
            case Action::kSwallow: event.other = find_body(table, key, context_.collider_names, "collider"); break;
            case Action::kTurn: require_direction(table, event); break;
            case Action::kTeleport:
                std::erase_if(grabbed_,
                              [&](const Grab& grab) { return grab == Grab(event.kind, event.body, get<2>(grab)); });
                break;
            case Action::kRelease: grabbed_.erase({event.kind, event.body, event.hand}); break;
            case Action::kGrab: grabbed_.insert({event.kind, event.body, event.hand}); break;
            case Action::kDrag:
                if (!grabbed_.contains({event.kind, event.body, event.hand}))
                    table.source().refuse(key, "drag needs an earlier grab of the same body");
                break;
            default: break;
        }
    }

    const EventContext& context_;
    std::vector<BodyGroup> groups_;
    using Grab = std::tuple<BodyKind, size_t, int>; ///< a body and a hand
    std::set<Grab> grabbed_;
    std::vector<std::shared_ptr<const Rig>> rigs_; ///< of the shape that each goo has so far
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
