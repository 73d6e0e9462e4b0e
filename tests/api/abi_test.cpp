// A program that was compiled against the released headers must run on this library.
#include <gtest/gtest.h>
#include <ooze/vulkan.h>

#include <cstddef>
#include <type_traits>

namespace {

// NOLINTBEGIN(bugprone-macro-parentheses,modernize-avoid-c-arrays): the arguments are types and names.
#define STRUCT(Type, size_condition) static_assert(sizeof(Type) size_condition);
#define FIELD(Type, name, offset, ...) \
    static_assert(offsetof(Type, name) == offset && std::is_same_v<decltype(Type::name), __VA_ARGS__>);
#define VALUE(name, value) static_assert(name == value);
#define FUNCTION(name, ...)                                     \
    static_assert(std::is_same_v<decltype(name), __VA_ARGS__>); \
    exported.push_back(reinterpret_cast<const void*>(&name));

TEST(ReleasedAbi, every_layout_value_and_signature_is_kept) {
    std::vector<const void*> exported;
#include "api/released_abi.inc"
    EXPECT_EQ(exported.size(), 143U);
}
// NOLINTEND(bugprone-macro-parentheses,modernize-avoid-c-arrays)

TEST(ReleasedAbi, a_definition_of_the_released_size_gets_defaults_and_is_not_overrun) {
    constexpr size_t kReleasedSize = offsetof(OozeSheetDef, normal_map_16);
    const uint16_t sentinel = 0;
    OozeSheetDef def;
    def.normal_map_16 = &sentinel;
    ooze_sheet_def_init(&def, kReleasedSize);
    EXPECT_EQ(def.normal_map_16, &sentinel);

    const std::vector<uint8_t> pixels(size_t(4) * 8 * 8, 255);
    std::vector<uint8_t> normals(pixels.size());
    std::vector<uint8_t> transmittance(pixels.size());
    def.pixels = pixels.data();
    def.width = def.height = 8;
    ASSERT_EQ(ooze_sheet_make_maps(&def, normals.data(), transmittance.data()), OOZE_OK);
    EXPECT_GT(normals[4 * (4 * 8 + 4) + 2], 200) << "the middle faces the viewer";
}

} // namespace
