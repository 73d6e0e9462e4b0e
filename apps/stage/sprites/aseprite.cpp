// Aseprite gives a tag as a range of its own timeline. Ignore Empty, Split Layers and Split Tags all change which
// frames the sheet lists, so the frames' names lead back to the timeline. By default a name is "TITLE (LAYER) #TAG
// FRAME.aseprite", where the layer and the tag are there only if they were split.
#include "stage/sprites/aseprite.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace stage {
namespace {

/// One frame of the sprite with all its layers.
struct TimelineFrame {
    int region;
    std::string name; ///< the frame's name without the layer's name
    std::string refusal{};
};
using Timeline = std::vector<TimelineFrame>;

bool is_default_name(std::string_view name) { return name.ends_with(".aseprite") || name.ends_with(".ase"); }

/// Null for a mode that is not supported. The formulas are those of W3C Compositing and Blending Level 1.
BlendMode blend_mode_called(const std::string& name) {
    static const std::map<std::string, BlendMode> modes = {
        {"normal", [](float, float s) { return s; }},
        {"multiply", [](float b, float s) { return b * s; }},
        {"screen", [](float b, float s) { return b + s - b * s; }},
        {"overlay", [](float b, float s) { return b <= 0.5f ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s); }},
        {"hard_light", [](float b, float s) { return s <= 0.5f ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s); }},
        {"darken", [](float b, float s) { return std::min(b, s); }},
        {"lighten", [](float b, float s) { return std::max(b, s); }},
        {"difference", [](float b, float s) { return std::abs(b - s); }},
        {"exclusion", [](float b, float s) { return b + s - 2 * b * s; }},
        {"addition", [](float b, float s) { return std::min(b + s, 1.0f); }},
        {"subtract", [](float b, float s) { return std::max(b - s, 0.0f); }}};
    const auto found = modes.find(name);
    return found != modes.end() ? found->second : nullptr;
}

/// The layers that default names give in brackets, in the order of the sheet.
std::vector<AsepriteMeta::Layer> layers_in_names(const std::vector<AtlasRegion>& regions) {
    std::vector<AsepriteMeta::Layer> layers;
    for (const AtlasRegion& region : regions) {
        const size_t open = region.name.rfind(" ("), close = region.name.rfind(')');
        if (!is_default_name(region.name) || close == std::string::npos || open > close) return {};
        const std::string name = region.name.substr(open + 2, close - open - 2);
        if (std::ranges::count(layers, name, &AsepriteMeta::Layer::name) == 0) layers.push_back({name, "normal"});
    }
    return layers;
}

/// None if the name does not have that layer as a word of its own.
std::optional<std::string> name_without_layer(std::string name, const std::string& layer) {
    const std::string word = is_default_name(name) ? " (" + layer + ")" : layer;
    const size_t at = name.rfind(word);
    if (at == std::string::npos || word.empty()) return {};
    const bool is_in_word =
        (at > 0 && std::isalpha(uint8_t(name[at - 1])) != 0) || std::isalpha(uint8_t(name[at + word.size()])) != 0;
    return is_in_word && !is_default_name(name) ? std::nullopt : std::optional(name.erase(at, word.size()));
}

/// For each name without its layer: the layers that have it, from the bottom up, with their regions.
using LayerStacks = std::map<std::string, std::map<size_t, size_t>>;

/// Empty unless the regions are of two layers or more.
LayerStacks find_split_layers(const std::vector<AtlasRegion>& regions, const std::vector<AsepriteMeta::Layer>& layers) {
    LayerStacks stacks;
    std::set<size_t> used;
    for (size_t region = 0; region < regions.size(); ++region) {
        std::optional<std::pair<std::string, size_t>> best; // the longest match, for layers such as "arm" and "arm 2"
        for (size_t layer = 0; layer < layers.size(); ++layer) {
            const std::optional<std::string> rest = name_without_layer(regions[region].name, layers[layer].name);
            if (rest && (!best || rest->size() < best->first.size())) best = {*rest, layer};
        }
        if (!best || !stacks[best->first].emplace(best->second, region).second) return {};
        used.insert(best->second);
    }
    return used.size() > 1 ? stacks : LayerStacks();
}

TimelineFrame add_composite(AtlasFile& atlas, const std::string& name, const std::map<size_t, size_t>& stack,
                            const std::vector<AsepriteMeta::Layer>& layers) {
    const AtlasRegion& bottom = atlas.regions[stack.begin()->second];
    AtlasRegion composite = {
        .name = name, .offset = bottom.offset, .source_size = bottom.source_size, .seconds = bottom.seconds};
    TimelineFrame frame = {int(atlas.regions.size()), name};
    glm::ivec2 end = bottom.offset;
    for (const auto& [layer, region] : stack) {
        const AtlasRegion& part = atlas.regions[region];
        composite.offset = min(composite.offset, part.offset);
        end = max(end, part.offset + part.upright_size());
        if (const BlendMode blend = blend_mode_called(layers[layer].blend_mode)) {
            composite.layers.push_back({region, blend});
        } else {
            composite.layers.push_back({region, blend_mode_called("normal")});
            frame.refusal =
                fmt::format(R"(the layer "{}" has the blend mode {}, which Ooze lacks; export without Split Layers)",
                            layers[layer].name, layers[layer].blend_mode);
        }
    }
    composite.size = end - composite.offset;
    atlas.regions.push_back(std::move(composite));
    return frame;
}

Timeline make_timeline(AtlasFile& atlas, const AsepriteMeta& meta) {
    const std::vector<AsepriteMeta::Layer> layers = meta.layers.empty() ? layers_in_names(atlas.regions) : meta.layers;
    const LayerStacks stacks = find_split_layers(atlas.regions, layers);
    Timeline timeline;
    if (stacks.empty()) {
        for (const AtlasRegion& region : atlas.regions) timeline.push_back({int(timeline.size()), region.name});
        return timeline;
    }
    // Any layer may lack a frame, so the order comes from the numbers, within each prefix in the order of the sheet.
    std::map<std::string_view, size_t> first_regions;
    for (const auto& [name, stack] : stacks) {
        size_t& first = first_regions.try_emplace(NumberedName(name).prefix, SIZE_MAX).first->second;
        first = std::min(first, stack.begin()->second);
    }
    std::map<std::tuple<size_t, int, std::string_view>, const LayerStacks::value_type*> ordered;
    for (const auto& entry : stacks) {
        const NumberedName name(entry.first);
        ordered[{first_regions[name.prefix], name.number.value_or(0), entry.first}] = &entry;
    }
    for (const auto& [order, entry] : ordered)
        timeline.push_back(add_composite(atlas, entry->first, entry->second, layers));
    return timeline;
}

/// The parts of a default name.
struct DefaultName {
    explicit DefaultName(std::string_view name) : title(frame_stem(name)) {
        const size_t space = title.find_last_not_of("0123456789");
        if (space != std::string_view::npos && title[space] == ' ' && space + 1 < title.size()) {
            number = NumberedName(name).number.value_or(0);
            title = title.substr(0, space);
        }
        if (const size_t mark = title.rfind(" #"); mark != std::string_view::npos) {
            tag = title.substr(mark + 2);
            title = title.substr(0, mark);
        }
    }

    std::string_view title, tag;
    int number = 0;
};

Timeline frames_where(const Timeline& timeline, const auto& is_wanted) {
    Timeline found;
    std::ranges::copy_if(timeline, std::back_inserter(found),
                         [&](const TimelineFrame& frame) { return is_wanted(frame.name); });
    return found;
}

/// Finds the frames of each tag.
class TagFinder {
public:
    TagFinder(const Timeline& timeline, const AsepriteMeta& meta) : timeline_(timeline), meta_(meta) {
        const auto has_default_name = [](const TimelineFrame& frame) { return is_default_name(frame.name); };
        has_default_names_ = std::ranges::all_of(timeline, has_default_name);
        overruns_ = std::ranges::any_of(meta.tags, [&](const auto& tag) { return tag.to >= int(timeline.size()); });
        for (const TimelineFrame& frame : timeline) {
            const DefaultName name(frame.name);
            if (titles_.empty() || titles_.back() != name.title) titles_.push_back(name.title);
            has_split_tags_ = has_split_tags_ ||
                              std::ranges::any_of(meta.tags, [&](const auto& tag) { return tag.tag.name == name.tag; });
        }
        // Each sprite's tags are listed by their first frames, the longer first. So a step back starts the next sprite.
        for (size_t i = 0; i < meta.tags.size(); ++i) {
            const auto order = [&](size_t tag) { return std::pair(meta.tags[tag].from, -meta.tags[tag].to); };
            sprite_of_tag_.push_back(i == 0 ? 0 : sprite_of_tag_.back() + size_t(order(i) <= order(i - 1)));
        }
    }

    Timeline frames_of(size_t index) const {
        const AsepriteMeta::Tag& tag = meta_.tags[index];
        if (!has_default_names_) return by_custom_names(tag);
        const std::optional<std::string_view> title = title_of(index);
        if (has_split_tags_) {
            return frames_where(timeline_, [&](const std::string& text) {
                const DefaultName name(text);
                return name.tag == tag.tag.name && name.title == title.value_or(name.title);
            });
        }
        if (titles_.size() == 1 && !overruns_ && shifts_tags()) return by_position(tag);
        if (!title)
            return {{0, "",
                     "the sheet has several sprites, and does not say whose tag it is; export with --tagname-format "
                     "{title}_{tag}"}};
        return frames_where(timeline_, [&](const std::string& text) {
            const DefaultName name(text);
            return name.title == title && name.number >= tag.from && name.number <= tag.to;
        });
    }

private:
    /// Aseprite 1.2 moved its tags' ranges past the frames that it left out, until 1.2.35.
    bool shifts_tags() const {
        return meta_.version.starts_with("1.2.") &&
               NumberedName(meta_.version.substr(0, meta_.version.find_first_not_of("0123456789", 4))).number < 35;
    }

    /// The name of the sprite that a tag belongs to.
    std::optional<std::string_view> title_of(size_t index) const {
        if (titles_.size() == 1) return titles_[0];
        std::optional<std::string_view> named;
        for (const std::string_view title : titles_) {
            if (meta_.tags[index].tag.name.starts_with(title) && title.size() >= named.value_or("").size())
                named = title;
        }
        return named || sprite_of_tag_.back() + 1 != titles_.size() ? named : titles_[sprite_of_tag_[index]];
    }

    Timeline by_position(const AsepriteMeta::Tag& tag) const {
        const int end = std::clamp(tag.to + 1, 0, int(timeline_.size()));
        return {timeline_.begin() + std::min(tag.from, end), timeline_.begin() + end};
    }

    /// Names from a format such as "{tag}_{tagframe}" or "{title}{frame}".
    Timeline by_custom_names(const AsepriteMeta::Tag& tag) const {
        Timeline named = frames_where(timeline_, [&](const std::string& name) {
            const std::string_view prefix = NumberedName(name).prefix;
            const size_t start = prefix.size() - std::min(prefix.size(), tag.tag.name.size());
            return prefix.substr(start) == tag.tag.name &&
                   (start == 0 || kNameSeparators.find(prefix[start - 1]) != std::string_view::npos);
        });
        if (!named.empty() && (overruns_ || std::ssize(named) == tag.to - tag.from + 1)) return named;

        const NumberedName first(timeline_[0].name);
        const auto is_out_of_order = [&](const TimelineFrame& a, const TimelineFrame& b) {
            return NumberedName(b.name).prefix != first.prefix ||
                   NumberedName(b.name).number <= NumberedName(a.name).number;
        };
        const bool is_numbered =
            first.number && std::ranges::adjacent_find(timeline_, is_out_of_order) == timeline_.end();
        if (!is_numbered || !(overruns_ || (first.number == 0 && !shifts_tags()))) return by_position(tag);
        const int base = first.number == 1 ? 1 : 0;
        return frames_where(timeline_, [&](const std::string& name) {
            const int frame = *NumberedName(name).number - base;
            return frame >= tag.from && frame <= tag.to;
        });
    }

    const Timeline& timeline_;
    const AsepriteMeta& meta_;
    bool has_default_names_ = false, has_split_tags_ = false;
    bool overruns_ = false; ///< A tag ends past the sheet's last frame, so some frames were left out.
    std::vector<std::string_view> titles_;
    std::vector<size_t> sprite_of_tag_;
};

AtlasTag with_frames(AtlasTag tag, const Timeline& frames) {
    for (const TimelineFrame& frame : frames) {
        tag.frames.push_back(frame.region);
        if (tag.refusal.empty()) tag.refusal = frame.refusal;
    }
    return tag;
}

} // namespace

void add_aseprite_timeline(AtlasFile& atlas, const AsepriteMeta& meta) {
    if (atlas.regions.empty()) return;
    const Timeline timeline = make_timeline(atlas, meta);
    atlas.timeline = with_frames({}, timeline);
    const TagFinder finder(timeline, meta);
    for (size_t i = 0; i < meta.tags.size(); ++i) {
        AtlasTag& tag = atlas.tags.emplace_back(with_frames(meta.tags[i].tag, finder.frames_of(i)));
        if (meta.tags[i].is_reversed) std::ranges::reverse(tag.frames);
    }
}

} // namespace stage
