// What an engine shows of a world: a view, with its images.
#pragma once

#include "vulkan/engine.h"

namespace test {

/// Goo of two cell sizes, a soft body, a crawler and its trail, a sprite and particles, all near the origin.
std::string every_kind(const TempFolder& folder);

/// A picture on its way back from the GPU.
struct Still {
    std::span<const std::byte> color, depth;

    /// After the engine has waited: red, green, blue and clip depth.
    std::vector<glm::vec4> pixels() const;
};

/// The pixels that differ by more than a filter's rounding, which depends on where in an image its texels lie.
int count_unlike(std::span<const glm::vec4> pixels, std::span<const glm::vec4> expected);

/// A checked floor under a sun with a shadow map, as the engine would have drawn them. Its images rest in all sorts of
/// layout.
class Screen {
public:
    Screen(Engine& engine, dvec3 eye, stage::Size size, VkFormat depth_format = VK_FORMAT_D32_SFLOAT);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// Shadows, which darken the floor for good, and then the slime.
    void draw(OozeWorld* world) const;
    Still take() const { return {engine_.fetch(out_color_, 8), engine_.fetch(out_depth_, 4)}; }
    /// How many pixels have something before the floor.
    int covered(const Still& still) const;

    OozeViewDef view{};

private:
    OozeGpuId import(const OozeVulkanImageDef& image) { return ids_.emplace_back(engine_.import(image)); }

    Engine& engine_;
    std::vector<float> depths_;
    OozeVulkanImageDef out_color_{}, out_depth_{};
    OozeShadowView shadow_{};
    std::vector<OozeGpuId> ids_;
};

} // namespace test
