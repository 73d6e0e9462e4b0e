// Sprites in a scene file.
#pragma once

#include <map>
#include <memory>

#include "stage/sprites/sheet.h"
#include "stage/table_reader.h"

namespace stage {

struct Animation {
    std::vector<OozeSpriteKey> keys;
    bool loops = true;
};

struct SceneSprite {
    Source source;
    std::string name;
    OozeSpriteDef def;
    std::shared_ptr<const Sheet> sheet;
    Animation animation;
    Image caustic_texture;
};

/// Reads each sheet once.
class SheetFiles {
public:
    explicit SheetFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Asks for the keys that it needs, and reads no file.
    SheetRequest request_in(TableReader& table) const;
    std::shared_ptr<const Sheet> read(const SheetRequest& request, const Source& source);
    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path folder_;
    std::map<std::string, std::shared_ptr<const Sheet>> known_;
};

/// These throw BadInput. The name must be asked for first.
SceneSprite read_sprite(TableReader& table, const std::string& name, SheetFiles& sheets);
/// From `play`, `fps` and `loop`.
Animation read_animation(TableReader& table, const Sheet& sheet);
glm::ivec2 read_flip(TableReader& table);

} // namespace stage
