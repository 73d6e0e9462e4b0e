#pragma once

#include <array>
#include <optional>
#include <string>

#include "stage/import/image.h"

namespace stage {

enum class Wrap { kRepeat, kClamp, kMirror };

/// How a file asks for a texture to be read.
struct Sampler {
    std::array<Wrap, 2> wrap{}; ///< along u and v
    bool is_nearest = false;
};

struct MeshMaterial {
    vec4 color{1};   ///< linear
    Image texture;   ///< may be empty
    Sampler sampler; ///< import_mesh() bakes the sampler into the texture, and resets this field
    /// In a cut-out material, a vertex colour's alpha counts as 1 from this value up, and as 0 below it.
    std::optional<float> vertex_alpha_cutoff;
    bool is_blank = false; ///< the file gives these triangles no material and no vertex colours
    std::string warning;   ///< why the material's texture could not be read, or empty

    void warn_of_texture(const std::string& name, const std::string& cause);
    /// Ignores the alpha of the colour and of the texture.
    void make_opaque();
    /// Rounds the alpha of colour times texture to 1 from `cutoff` up, and to 0 below it.
    void cut_out(float cutoff);
    /// Multiplies alpha by `offset` + `gain` x one channel of `map`, which shares the texture's coordinates.
    void multiply_alpha(const Image& map, int channel, float offset, float gain);
};

// Both functions accept the formats of decode_image(), and throw BadInput, saying only why.
Image decode_texture(std::string_view bytes);
/// `name` is from a mesh file in `folder`.
Image read_mesh_texture(const std::filesystem::path& folder, std::string name);

} // namespace stage
