// Builds the tables that the playground adds to a scene: toys, default bodies, and the user's files.
#pragma once

#include "playground/session.h"

namespace playground {

/// The position and size of new bodies, in metres.
struct SpawnSpot {
    stage::dvec3 position;
    double radius;
    double bearing = 0; ///< degrees about +Y, from +Z to the camera
};

enum class Toy { kCrate, kJelly, kTap };
SceneDocument with_toy(const SceneDocument& document, Toy toy, const SpawnSpot& spot);

/// Adds a [[table]] with working values, as a starting point.
SceneDocument with_new(const SceneDocument& document, const std::string& table, const SpawnSpot& spot);

enum class FileKind { kScene, kMesh, kImage, kSky };
/// Classifies a file by its extension. Throws BadInput for an unknown extension.
FileKind kind_of(const std::filesystem::path& file);

enum class FileUse { kGoo, kSoft, kLevel, kSprite, kSky };
/// Adds a file to the scene. A level starts a new scene instead, with a slime on its widest floor. Throws BadInput.
SceneDraft with_file(const SceneDraft& draft, const std::filesystem::path& file, FileUse use, const SpawnSpot& spot);

} // namespace playground
