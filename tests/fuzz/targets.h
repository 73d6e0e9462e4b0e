// Each takes any bytes. It may refuse them, but must not crash, hang, or throw.
#pragma once

#include <array>
#include <string_view>

namespace fuzz {

/// The text of a scene.
void scene(std::string_view bytes);
/// An atlas, as XML if it starts with <, and else as JSON.
void atlas(std::string_view bytes);
/// Edits to the bytes or the fields of a valid snapshot of version 1 or 2, which then gets a valid checksum.
void snapshot(std::string_view bytes);
/// Calls of the C API.
void calls(std::string_view bytes);

struct Target {
    const char* name; ///< and the folder of its corpus
    void (*run)(std::string_view);
};
inline constexpr std::array<Target, 4> kTargets = {
    {{"scene", scene}, {"atlas", atlas}, {"snapshot", snapshot}, {"calls", calls}}};

} // namespace fuzz
