find_package(assimp REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(ooze_tests ${sources} ../bench/detour_peer.cpp)
ooze_add_shaders(ooze_tests TABLE test_shaders NAMESPACE test INCLUDE ${PROJECT_SOURCE_DIR}/src
    SOURCES particles/noise.comp support/read_image.comp support/write_images.comp)
ooze_precompile(ooze_tests filesystem set gmock/gmock.h)
target_include_directories(ooze_tests PRIVATE . ..)
target_link_libraries(ooze_tests PRIVATE ooze_objects ooze_playground GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json
    assimp::assimp ZLIB::ZLIB)
target_compile_definitions(ooze_tests PRIVATE OOZE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" OOZE_PROGRAM="$<TARGET_FILE:ooze_cli>")
ooze_optimise_lightly(ooze_tests)
add_dependencies(ooze_tests ooze_cli ooze_play)

# Compiled here for their warnings and for the linter. scripts/check-packages runs them.
add_library(ooze_examples OBJECT ../examples/hop/hop.c)
target_link_libraries(ooze_examples PRIVATE ooze)
add_subdirectory(../examples/vulkan vulkan_host)

# One process, since a software driver takes many seconds to compile the kernels.
add_test(NAME ooze_tests COMMAND ooze_tests)
set_tests_properties(ooze_tests PROPERTIES TIMEOUT 1800)
