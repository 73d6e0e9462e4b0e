find_package(assimp REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# What all the programs here share.
add_library(ooze_test_base INTERFACE)
target_include_directories(ooze_test_base INTERFACE . ..)
target_link_libraries(ooze_test_base INTERFACE ooze_stage ZLIB::ZLIB)
target_compile_definitions(ooze_test_base INTERFACE OOZE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(ooze_tests ${sources} ../bench/baselines/detour_peer.cpp)
ooze_add_shaders(ooze_tests TABLE test_shaders NAMESPACE test INCLUDE ${PROJECT_SOURCE_DIR}/src
    SOURCES particles/noise.comp support/read_image.comp support/write_images.comp)
ooze_precompile(ooze_tests filesystem set gmock/gmock.h)
target_link_libraries(ooze_tests PRIVATE ooze_objects ooze_test_base ooze_playground GTest::gmock GTest::gtest_main
    nlohmann_json::nlohmann_json assimp::assimp)
target_compile_definitions(ooze_tests PRIVATE OOZE_PROGRAM="$<TARGET_FILE:ooze_cli>")
ooze_optimise_lightly(ooze_tests)
add_dependencies(ooze_tests ooze_cli)
if(OOZE_BUILD_PLAYGROUND)
    add_dependencies(ooze_tests ooze_play)
endif()

# The solvers' tests alone, for scripts/other-processors and ThreadSanitizer.
add_executable(ooze_solver_tests EXCLUDE_FROM_ALL goo/bodies_test.cpp goo/gates_test.cpp goo/material_test.cpp
    goo/repeatability_test.cpp soft/springs_test.cpp world/snapshot_test.cpp
    support/files.cpp support/jelly.cpp support/lab.cpp support/machine.cpp support/play.cpp)
target_link_libraries(ooze_solver_tests PRIVATE ooze_objects ooze_test_base GTest::gmock GTest::gtest_main)
ooze_optimise_lightly(ooze_solver_tests)

# For scripts/fuzz.
add_executable(ooze_fuzz EXCLUDE_FROM_ALL fuzz/calls.cpp fuzz/entry.cpp fuzz/files.cpp support/files.cpp)
target_link_libraries(ooze_fuzz PRIVATE ooze_objects ooze_test_base)
target_link_options(ooze_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(ooze_solver_tests ooze_fuzz PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Compiled here for their warnings and for the linter. scripts/check-packages runs them.
add_library(ooze_examples OBJECT ../examples/hop/hop.c)
target_link_libraries(ooze_examples PRIVATE ooze)
add_subdirectory(../examples/vulkan vulkan_host)

# One process, since a software driver takes many seconds to compile the kernels.
add_test(NAME ooze_tests COMMAND ooze_tests)
set_tests_properties(ooze_tests PROPERTIES TIMEOUT 1800)
