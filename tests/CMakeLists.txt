ooze_dependency(googletest OUTSIDE_LIBRARY PACKAGE GTest ALIAS GTest::gmock
    REPOSITORY google/googletest TAG release-1.12.1 INCLUDE googlemock googlemock/include googletest googletest/include
    SOURCES googlemock/src/gmock-all.cc googletest/src/gtest-all.cc)

# What all the programs here share.
add_library(ooze_test_base INTERFACE)
target_include_directories(ooze_test_base INTERFACE . ..)
target_link_libraries(ooze_test_base INTERFACE ooze_stage ooze_zlib)
target_compile_definitions(ooze_test_base INTERFACE OOZE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    OOZE_PROGRAM="${PROJECT_BINARY_DIR}/ooze")

# Each source is compiled once, into one of five object libraries. A file that no pattern below matches is a solver
# test, which both the CPU and the GPU program link.
file(GLOB_RECURSE solver_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.c)

# Moves the files whose paths start with one of the patterns from solver_sources to `variable`.
function(ooze_take_sources variable)
    list(JOIN ARGN "|" pattern)
    set(taken ${solver_sources})
    list(FILTER taken INCLUDE REGEX "^(${pattern})")
    list(REMOVE_ITEM solver_sources ${taken})
    set(${variable} ${taken} PARENT_SCOPE)
    set(solver_sources ${solver_sources} PARENT_SCOPE)
endfunction()

ooze_take_sources(app_sources cli/ playground/window_test sprite/map_precision_test support/desktop)
ooze_take_sources(support_sources support/)
ooze_take_sources(webgpu_sources webgpu/)
ooze_take_sources(unit_sources api/ core/ geometry/ import/ level/ project_test goo/character/molds_test
    goo/material_test goo/plan_test playground/document_test sprite/atlas_test sprite/maps_test stage/mesh_test)
# The allocation test replaces operator new, which then affects the GPU program alone.
ooze_take_sources(gpu_sources render/ vulkan/ goo/allocation_test)

add_library(ooze_test_support OBJECT ${support_sources})
ooze_add_shaders(ooze_test_support TABLE test_shaders NAMESPACE test INCLUDE ${PROJECT_SOURCE_DIR}/src
    SOURCES particles/noise.comp support/read_image.comp support/write_images.comp)
ooze_precompile(ooze_test_support filesystem set gmock/gmock.h)
ooze_optimise_lightly(ooze_test_support)
ooze_unite(ooze_test_support)
target_include_directories(ooze_test_support SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/test_shaders)
target_link_libraries(ooze_test_support PUBLIC ooze_objects ooze_test_base ooze_playground ooze_assimp ooze_googletest ooze_json ooze_stb ooze_webp)

list(APPEND solver_sources ../bench/baselines/detour_peer.cpp)
foreach(group unit solver gpu app)
    add_library(ooze_${group}_test_objects OBJECT ${${group}_sources})
    target_link_libraries(ooze_${group}_test_objects PRIVATE ooze_test_support)
    target_precompile_headers(ooze_${group}_test_objects REUSE_FROM ooze_test_support)
    ooze_optimise_lightly(ooze_${group}_test_objects)
    # The precompiled header is for C++ alone.
    list(FILTER ${group}_sources INCLUDE REGEX "\\.c$")
    set_source_files_properties(${${group}_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endforeach()

# Adds the program ooze_<label>_tests from object libraries. Each program is one CTest test, since a software driver
# takes many seconds to compile the kernels in each process. CTest starts the program with the highest cost first.
function(ooze_add_test_program label enumerator cost)
    set(program ooze_${label}_tests)
    file(CONFIGURE OUTPUT ${label}_main.cpp CONTENT "#include \"support/programs.h\"
int main(int argc, char** argv) { return test::run_program(test::Program::${enumerator}, argc, argv); }\n")
    add_executable(${program} ${CMAKE_CURRENT_BINARY_DIR}/${label}_main.cpp)
    target_link_libraries(${program} PRIVATE ${ARGN} ooze_test_support ooze_objects)
    ooze_program(${program})
    add_test(NAME ${program} COMMAND ${program})
    set_tests_properties(${program} PROPERTIES LABELS ${label} COST ${cost} TIMEOUT 1800)
endfunction()

ooze_add_test_program(cpu kCpu 4 ooze_solver_test_objects)
ooze_add_test_program(gpu kGpu 3 ooze_solver_test_objects ooze_gpu_test_objects)
ooze_add_test_program(unit kUnit 1 ooze_unit_test_objects)
if(NOT LINUX)
    # A part of the CPU and unit programs that is quick to build.
    file(GLOB api_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} api/*.cpp api/*.c)
    add_executable(ooze_core_tests ${CMAKE_CURRENT_BINARY_DIR}/cpu_main.cpp ${api_sources} goo/gates_test.cpp
        goo/repeatability_test.cpp soft/springs_test.cpp world/snapshot_format_test.cpp world/snapshot_test.cpp)
    target_link_libraries(ooze_core_tests PRIVATE ooze_test_support ooze_objects)
    target_precompile_headers(ooze_core_tests REUSE_FROM ooze_test_support)
    ooze_optimise_lightly(ooze_core_tests)
    ooze_program(ooze_core_tests)
    # The rest needs Linux's processes and display. scripts/test-windows points Linux's app tests at ooze.exe.
    set_target_properties(ooze_app_test_objects PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()
ooze_add_test_program(app kApp 2 ooze_app_test_objects)
add_dependencies(ooze_app_tests ooze_cli)
if(OOZE_BUILD_PLAYGROUND)
    add_dependencies(ooze_app_tests ooze_play)
endif()

# The GPU program again, on the native WebGPU runner. scripts/test-web runs it, and scripts/acceptance the benchmark.
if(OOZE_TINT AND OOZE_WEBGPU)
    add_library(ooze_native_webgpu OBJECT webgpu/native_device.cpp)
    target_link_directories(ooze_native_webgpu PUBLIC ${OOZE_WEBGPU}/lib)
    target_link_libraries(ooze_native_webgpu PUBLIC ooze_webgpu wgpu_native ooze_test_base)
    target_compile_definitions(ooze_native_webgpu PRIVATE OOZE_TINT="${OOZE_TINT}" OOZE_WGSL_CACHE="${CMAKE_CURRENT_BINARY_DIR}/wgsl")
    add_executable(ooze_webgpu_tests webgpu/runner_test.cpp)
    target_link_libraries(ooze_webgpu_tests PRIVATE ooze_native_webgpu ooze_solver_test_objects ooze_gpu_test_objects
        ooze_test_support ooze_objects)
    ooze_optimise_lightly(ooze_webgpu_tests)
    add_executable(ooze_webgpu_bench webgpu/bench.cpp)
    target_link_libraries(ooze_webgpu_bench PRIVATE ooze_native_webgpu ooze_bench ooze_json ooze)
    ooze_program(ooze_webgpu_tests)
    ooze_program(ooze_webgpu_bench)
    add_test(NAME webgpu_runner COMMAND ooze_webgpu_tests --gtest_filter=WebGpu.*)
    set_tests_properties(webgpu_runner PROPERTIES LABELS gpu TIMEOUT 600 ENVIRONMENT XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR})
endif()

# For scripts/fuzz.
add_executable(ooze_fuzz EXCLUDE_FROM_ALL fuzz/calls.cpp fuzz/entry.cpp fuzz/files.cpp support/files.cpp)
target_link_libraries(ooze_fuzz PRIVATE ooze_objects ooze_test_base)
target_link_options(ooze_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(ooze_fuzz PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Compiled here for their warnings and for the linter. scripts/check-packages runs them.
add_library(ooze_examples OBJECT ../examples/hop/hop.c)
target_link_libraries(ooze_examples PRIVATE ooze)
add_subdirectory(../examples/vulkan vulkan_host)
add_subdirectory(../examples/opengl opengl)

# The tutorial's program returns nonzero on a wrong result.
add_executable(ooze_tutorial ../examples/tutorial/tutorial.c)
target_link_libraries(ooze_tutorial PRIVATE ooze m)
add_test(NAME tutorial COMMAND ooze_tutorial)
set_tests_properties(tutorial PROPERTIES LABELS app TIMEOUT 600)

add_test(NAME generated_files COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate --check)
set_tests_properties(generated_files PROPERTIES LABELS unit TIMEOUT 600)
