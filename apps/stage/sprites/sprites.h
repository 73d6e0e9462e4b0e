// Sprites in a scene file.
#pragma once

#include <map>
#include <memory>

#include "stage/scene/table_reader.h"
#include "stage/sprites/sheet.h"

namespace stage {

struct SceneAnimation {
    std::vector<OozeSpriteKey> keys;
    bool loops = true;
};

struct SceneSprite {
    TableSource source;
    std::string name;
    OozeSpriteDef def;
    std::shared_ptr<const Sheet> sheet;
    SceneAnimation animation;
    Image caustic_texture;
};

/// Transmittance maps that have no file yet, by the names that a scene gives them.
using PaintedMaps = std::map<std::string, std::shared_ptr<const Image>>;

/// Reads each sheet once.
class SheetFiles {
public:
    explicit SheetFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void set_painted(const PaintedMaps& painted);
    /// The sheet that a table asks for. Reads no file.
    SheetRequest request_in(const TableReader& table) const;
    std::shared_ptr<const Sheet> read(const SheetRequest& request, const TableSource& source);
    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path folder_;
    std::map<std::string, std::shared_ptr<const Sheet>> cache_;
    PaintedMaps painted_;
};

/// The three readers throw BadInput.
SceneSprite read_sprite(const TableReader& table, const std::string& name, SheetFiles& sheets);
/// Reads `play`, `fps` and `loop`.
SceneAnimation read_animation(const TableReader& table, const Sheet& sheet);
glm::ivec2 read_flip(const TableReader& table);

} // namespace stage
