#include "stage/scene/keys.h"

#include <algorithm>
#include <stdexcept>

namespace stage {
namespace {

using enum KeyType;
using Keys = std::vector<Key>;
using Names = std::vector<std::string>;

constexpr Range kPlace = {-1e7, 1e7}, kSize = {1e-6, 1e6}, kSizeOrZero = {0, 1e6}, kVelocity = {-1e4, 1e4};
constexpr Range kLight = {0, 1e4};

Key number(const char* name, const char* unit, Range range, std::initializer_list<double> values, const char* help) {
    return {name, kNumber, values.size(), range, values, unit, help};
}
Key whole(const char* name, Range range, std::initializer_list<double> values, const char* help) {
    return {name, kWhole, values.size(), range, values, "", help};
}
Key color(const char* name, std::initializer_list<double> values, const char* help) {
    return {name, kColor, values.size(), kLight, values, "", help};
}
Key flag(const char* name, bool value, const char* help) { return {name, kFlag, 1, {0, 1}, {double(value)}, "", help}; }
Key choice(const char* name, std::initializer_list<const char*> choices, const char* help) {
    return {name, kChoice, 1, {0, double(choices.size() - 1)}, {0}, "", help, false, choices};
}
Key written(const char* name, KeyType type, const char* help, size_t row = 0, Range range = kPlace) {
    return {name, type, row, range, {}, "", help, true};
}
Key optional(Key key) {
    key.is_optional = true;
    return key;
}

Key from_library(OozeDefKind def, const OozeSetting& setting) {
    constexpr KeyType kTypes[] = {kFlag, kWhole, kChoice, kNumber, kNumber, kBits};
    Key key = {setting.name,
               kTypes[setting.type],
               setting.count,
               {setting.min, setting.max},
               {setting.defaults, setting.defaults + setting.count},
               setting.unit,
               setting.help};
    if (setting.choices != nullptr) key.choices.assign(setting.choices, setting.choices + int(setting.max) + 1);
    key.is_optional = key.values[0] == OOZE_FROM_PRESET || key.values[0] < setting.min;
    if (key.is_optional) key.values.assign(key.count, std::clamp(1.0, setting.min, setting.max));
    key.setting = &setting;
    key.def = def;
    return key;
}

Keys settings(OozeDefKind def, const Names& left_out = {}) {
    Keys keys;
    for (size_t i = 0; const OozeSetting* setting = ooze_setting(def, i); ++i) {
        if (std::ranges::count(left_out, setting->name) == 0) keys.push_back(from_library(def, *setting));
    }
    return keys;
}

/// One of the library's settings, which the stage reads in a form or under a name of its own.
Key borrowed(OozeDefKind def, std::string_view setting, KeyType type, const char* name = nullptr) {
    const Keys keys = settings(def);
    Key key = *std::ranges::find(keys, setting, &Key::name);
    key.type = type;
    key.setting = nullptr;
    if (name != nullptr) key.name = name;
    return key;
}

Key shape(const char* name, const char* help) {
    Key key = borrowed(OOZE_DEF_GOO, "shape", kShape, name);
    key.choices.resize(OOZE_SHAPE_MESH);
    key.help = help;
    return key;
}

/// Of each list of rivals, a table takes only one.
Section make(const char* name, bool repeats, std::initializer_list<Keys> parts, const std::vector<Names>& rivals = {}) {
    Section made = {name, repeats};
    for (const Keys& part : parts) made.keys.insert(made.keys.end(), part.begin(), part.end());
    for (auto key = made.keys.begin(); key != made.keys.end(); ++key) {
        const int preset_keys = key->name == "material" ? 7 : key->name == "look" ? 5 : 0;
        for (int i = 1; i <= preset_keys; ++i) key->displaces.push_back(key[i].name);
        for (const Names& names : rivals) {
            if (std::ranges::count(names, key->name) > 0)
                std::ranges::remove_copy(names, std::back_inserter(key->displaces), key->name);
        }
    }
    return made;
}

// clang-format off
Key name() { return written("name", kText, "Unique; of letters, digits, _ and -"); }
Key rotation() { return number("rotation", "degrees", {-1e6, 1e6}, {0, 0, 0}, "About X, then Y, then Z"); }
Key scale() { return number("scale", "", kSize, {1, 1, 1}, "Along its own axes"); }
Key trail() { return written("trail", kTable, "A wet trail"); }
Key flip() { return choice("flip", {"none", "x", "y", "xy"}, "Mirrors a sprite"); }

Keys errand() {
    return {written("target", kOther, R"(A point, as in [1, 0, 2], or a body's name in quotes)", 3),
            optional(number("within", "m", {0, kPlace.max}, {0.5}, "How near to the target is near enough")),
            written("path", kOther, "Points to follow, as in [[1, 0, 0], [1, 0, 2]]", 3),
            written("normals", kOther, "One for each point of the path, for walls and ceilings", 3)};
}

Keys animation() {
    return {written("play", kOther, "A tag of the atlas in quotes, or a list of frames"),
            optional(number("fps", "1/s", {1e-3, 1e3}, {8}, "Frames a second, in place of the atlas's durations")),
            flag("loop", true, "The animation repeats. Without this key, a tag that has a repeat count stops")};
}

std::vector<Section> picture_sections() {
    return {
        make("camera", false, {{
            optional(number("position", "m", kPlace, {0, 1, 3}, "By default it frames the bodies")),
            optional(number("target", "m", kPlace, {0, 0.3, 0}, "The point that it looks at")),
            number("fov", "degrees", {0.1, 170}, {40}, "From the bottom of the view to its top"),
            optional(number("orthographic", "m", kSize, {3}, "The height of a parallel view")),
            written("follow", kText, "A body's name; the camera keeps its offset from it"),
            number("aperture", "m", kSizeOrZero, {0}, "The lens's diameter, for depth of field"),
            optional(number("focus", "m", kSize, {3}, "The depth that is sharp; by default the target's"))}}),
        make("sky", false, {{
            optional(color("color", {0.5, 0.55, 0.65}, "A uniform radiance, in place of daylight")),
            written("image", kFile, "A Radiance .hdr panorama, in place of daylight"),
            number("intensity", "", kLight, {1}, "Multiplies its light")}}, {{"color", "image"}}),
        make("sun", false, {{
            number("direction", "", kPlace, {-1, -2, -1}, "The way that the light travels"),
            number("intensity", "", kLight, {3}, "Irradiance on a surface that faces it; 0 turns it off"),
            color("color", {1, 1, 1}, "Multiplies that")}}),
        make("light", true, {{
            number("position", "m", kPlace, {0, 2, 0}, "Of a point or a spot"),
            number("intensity", "", {0, 1e9}, {10}, "Irradiance at 1 m"),
            color("color", {1, 1, 1}, "Multiplies that"),
            optional(number("direction", "", kPlace, {0, -1, 0}, "Makes it a spot, which shines this way")),
            optional(number("angle", "degrees", {0.1, 180}, {30}, "Makes it a spot; from its axis to its edge")),
            number("range", "m", kSizeOrZero, {0}, "By which it has faded out; 0 for no limit"),
            flag("shadows", true, "The level blocks it")}}),
        make("fog", false, {{
            color("color", {0.5, 0.5, 0.5}, "Of what is far away"),
            optional(number("density", "1/m", kSizeOrZero, {0.02}, "The share of light that each metre replaces"))}}),
        // The choices are in the order of their enums.
        make("render", false, {{
            choice("goo", {"march", "splat", "auto"}, "The true surface, smoothed particles, or by size on screen"),
            optional(whole("samples", {1, 256}, {4}, "For each pixel; by default 4, or 1 with taa")),
            flag("taa", false, "Blends each picture with the one before"),
            number("exposure", "", kSize, {1}, "Multiplies the light"),
            number("bloom", "", {0, 10}, {0.3}, "The share of what is above white that spreads"),
            choice("debug", {"none", "particles", "blocks", "normals", "thickness", "mold", "level", "springs"}, "Shows what is inside")}})};
}

std::vector<Section> body_sections() {
    constexpr OozeDefKind kEmitter = OOZE_DEF_EMITTER;
    return {
        make("collider", true, {
            {name(), written("mesh", kFile, "A glTF, OBJ, FBX, STL or PLY file"), rotation(), scale()},
            settings(OOZE_DEF_COLLIDER, {"shape", "orientation"}),
            {optional(number("hinge", "", kPlace, {0, 0, 1}, "An axis through its position, about which alone a prop turns")),
             flag("edible", false, "The first goo that touches it swallows it"),
             color("color", {0.527, 0.527, 0.527}, "Of its surface"),
             number("checker", "m", kSizeOrZero, {0}, "The size of a pattern's squares; 0 for none")}},
            {{"mesh", "box", "sphere"}}),
        make("goo", true, {
            {name(), shape("shape", "The shape that it starts in and holds; or a mesh file")},
            settings(OOZE_DEF_GOO, {"shape"}), {trail()}}),
        make("soft", true, {
            {name(), written("mesh", kFile, "A mesh file, with its materials and textures"), rotation(), scale()},
            settings(OOZE_DEF_SOFT, {"shape", "orientation", "scale", "color"}),
            {optional(color("color", {0.8, 0.2, 0.2}, "An opaque coat")),
             written("pins", kOther, "Places where it is fixed, as in [[0, 1, 0]]", 3),
             number("pin_radius", "m", kSizeOrZero, {0}, "Points this near to a pin are fixed, or else the nearest"),
             optional(whole("copies", {1, 60'000}, {1, 1, 1}, "A count along each axis")),
             optional(number("spacing", "m", kSize, {1, 1, 1}, "From one copy to the next")),
             number("jumble", "degrees", {0, 180}, {0}, "The most by which each copy is turned at random")}},
            {{"mesh", "box", "sphere"}, {"stiffness", "spring_constant"}}),
        make("crawler", true, {
            {name(), errand()[0], errand()[1],
             written("stretch_curve", kCurve, "The share of the full stretch, while it reaches", 2, {-1e6, 1e6}),
             written("release_curve", kCurve, "The share of the way that its body has come, while it pulls", 2, {-1e6, 1e6})},
            settings(OOZE_DEF_CRAWLER),
            {written("mesh", kFile, "A mesh file, in place of the built-in blob"), rotation(),
             written("goo", kText, "The name of a goo to steer, in place of a mesh"), errand()[2], errand()[3], trail()}},
            {{"mesh", "goo"}, {"target", "path"}}),
        make("trail", false, {
            settings(OOZE_DEF_TRAIL, {"tint"}),
            {borrowed(OOZE_DEF_TRAIL, "tint", kColor),
             written("texture", kFile, "An image, whose alpha shapes the trail and whose height runs along it")}}),
        make("link", true, {settings(OOZE_DEF_LINK)}),
        make("sprite", true, {
            {name(), written("image", kFile, "A PNG, JPEG, WebP, TGA or BMP file"),
             written("normal_map", kFile, "Made if it is not given"),
             written("transmittance_map", kFile, "Dark where it is dense; made if it is not given"), rotation(), flip(),
             borrowed(OOZE_DEF_SPRITE, "tint", kColor), borrowed(OOZE_DEF_SPRITE, "emission", kColor)},
            settings(OOZE_DEF_SPRITE, {"orientation", "frame", "tint", "emission"}),
            {written("caustic_texture", kFile, "An image in place of the derived caustic"),
             written("atlas", kFile, "An atlas file that lists the frames of the image"),
             optional(whole("grid", {1, 4096}, {1, 1}, "Columns and rows of frames")),
             written("frame", kOther, "That it starts with: a name in quotes, or a number from 0"),
             optional(flag("keep_background", false, "Of an image with no alpha"))},
            animation(), settings(OOZE_DEF_SHEET)},
            {{"atlas", "grid"}}),
        make("particles", true, {
            {name(), written("gradient", kGradient, "Multiplies their colour over a life", 5, kLight),
             optional(borrowed(kEmitter, "color_a", kColor)), optional(borrowed(kEmitter, "color_b", kColor)),
             optional(borrowed(kEmitter, "sizes", kNumber, "size"))},
            settings(kEmitter, {"source", "orientation", "scale", "sizes", "draw", "color_a", "color_b", "noise_speed",
                                "noise_frequency", "noise_amplitude", "noise_abs", "noise_curl"}),
            {rotation(), scale(), written("inside", kText, "The name of a goo that carries them"),
             written("surface", kText, "The name of a goo that sheds them"),
             written("splash", kText, "The name of a goo that throws them as it lands"),
             written("trail", kText, "The name of a body whose trail gives them off"),
             choice("draw", {"billboard", "cube"}, "The form of each particle"),
             written("mesh", kFile, "A file of up to 256 triangles, for each particle"),
             written("texture", kFile, "An image, for each particle"), written("noise", kTable, "What moves them")}},
            {{"box", "grid", "inside", "surface", "splash", "trail"}, {"draw", "mesh"}}),
        make("noise", false, {{
            borrowed(kEmitter, "noise_speed", kNumber, "speed"), borrowed(kEmitter, "noise_frequency", kNumber, "frequency"),
            borrowed(kEmitter, "noise_amplitude", kNumber, "amplitude"), borrowed(kEmitter, "noise_abs", kNumber, "abs"),
            borrowed(kEmitter, "noise_curl", kNumber, "curl")}})};
}

Section event_section() {
    Keys actions = {
        shape("morph", "Takes this shape, or that of a mesh file"),
        number("move", "m/s", kVelocity, {1, 0, 0}, "The velocity to keep, until the next move"),
        number("jump", "m/s", {0, kVelocity.max}, {3}, "Leaps at this upward speed"),
        number("poke", "m", kPlace, {0, 0.4, 0}, "Dents it at this point"),
        number("split", "", kPlace, {1, 0, 0}, "Cuts it across this normal"),
        written("merge", kText, "The name of a goo that joins it once they touch"),
        number("turn", "", kPlace, {0, 0, 1}, "The way to face"),
        number("impulse", "N s", {-1e15, 1e15}, {100, 0, 0}, "A shove"),
        number("teleport", "m", kPlace, {0, 2, 0}, "Puts its centre there, at rest"),
        number("gravity", "m/s^2", kVelocity, {0, -9.81, 0}, "Its own gravity"),
        number("hold", "", {0, 2}, {1}, "How firmly it keeps its shape"),
        number("grab", "m", kPlace, {0, 0.4, 0}, "Takes hold of it at this point"),
        number("drag", "m", kPlace, {0, 1, 0}, "Pulls the grabbed point toward this one"),
        flag("release", true, "Lets go of it"),
        number("grow", "m^3", {-1e9, 1e9}, {0.01}, "Adds this volume, or takes it away"),
        written("swallow", kText, "The name of a collider to take in"),
        written("spit", kText, "The name of a collider to throw out"),
        errand()[0], errand()[2],
        flag("stop", true, "Stops a crawler, or the birth of particles"),
        number("face", "m", kPlace, {0, 0, 5}, "Stops a crawler, and turns it to this point"),
        number("speed", "m/s", {0, 1e3}, {1}, "A crawler's"),
        animation()[0], flip(),
        color("tint", {1, 1, 1, 1}, "Multiplies a sprite's colour and alpha"),
        color("flash", {3, 3, 3}, "A colour that a sprite takes, and that fades"),
        number("melt", "s", kSizeOrZero, {1.5}, "In which a sprite slumps and is gone; 0 makes it whole")};
    Names names;
    for (Key& action : actions) {
action.is_optional = true;
 names.push_back(action.name);
}
    return make("event", true, {
        {number("time", "s", {0, 1e7}, {0}, "It acts on the first frame that starts at or after this"),
         written("body", kText, "A body's name; needless while only one is likely")},
        actions,
        {optional(number("seconds", "s", {1e-3, 1e6}, {0.25}, "That a morph or a flash takes")),
         number("strength", "", {0, 100}, {1}, "Of a poke; 1 is a firm finger"),
         written("into", kText, "The name of a split's new half"),
         optional(number("through", "m", kPlace, {0, 0.2, 0}, "A point of a split's plane; by default the centre")),
         errand()[1], errand()[3], animation()[1], animation()[2],
         number("velocity", "m/s", kVelocity, {0, 3, 0}, "Of what is spat out")}},
        {names});
}
// clang-format on

std::vector<Section> all_sections() {
    std::vector<Section> all = body_sections();
    all.insert(all.begin(), make("world", false, {settings(OOZE_DEF_WORLD, {"backend", "threads", "max_steps"})}));
    all.insert(all.begin() + 1, make("quality", false, {settings(OOZE_DEF_QUALITY, {})}));
    for (Section& each : picture_sections()) all.push_back(std::move(each));
    all.push_back(event_section());
    Keys tables;
    for (const Section& each : all) {
        if (each.name != "trail" && each.name != "noise") tables.push_back(written(each.name.c_str(), kTable, ""));
    }
    all.push_back(make("", false, {tables}));
    return all;
}

template <class Named>
const Named& find_named(const std::vector<Named>& all, std::string_view name) {
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) throw std::logic_error("the table of a scene's keys lacks " + std::string(name));
    return *found;
}

} // namespace

const Key& Section::key(std::string_view key_name) const { return find_named(keys, key_name); }

const Section& section(std::string_view name) {
    static const std::vector<Section> kSections = all_sections();
    return find_named(kSections, name);
}

} // namespace stage
