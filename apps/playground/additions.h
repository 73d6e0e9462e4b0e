// Tables to add to a scene: toys, and a user's own files.
#pragma once

#include "playground/session.h"

namespace playground {

/// Where new things go, and how large they are.
struct Spot {
    stage::dvec3 position;
    double radius;
    double bearing = 0; ///< degrees about +Y, from +Z to the camera
};

enum class Toy { kCrate, kJelly };
Document with_toy(const Document& document, Toy toy, const Spot& spot);

/// One that works as it is, to go on from.
Document with_new(const Document& document, const std::string& table, const Spot& spot);

enum class FileKind { kScene, kMesh, kImage, kSky };
/// By its extension. Throws BadInput if it is none of these.
FileKind kind_of(const std::filesystem::path& file);

enum class FileUse { kGoo, kSoft, kLevel, kSprite, kSky };
/// A level starts a new scene, with a slime on its widest floor. Throws BadInput.
Draft with_file(const Draft& draft, const std::filesystem::path& file, FileUse use, const Spot& spot);

} // namespace playground
