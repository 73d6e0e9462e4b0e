find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_path(VULKAN_FOLDER vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(XXHASH_FOLDER xxhash.h REQUIRED)
include(../cmake/recast.cmake)

# The library's insides, which the tests link directly.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
add_library(ooze_objects OBJECT ${sources})
ooze_add_shaders(ooze_objects TABLE ooze_shaders NAMESPACE ooze INCLUDE ${CMAKE_CURRENT_SOURCE_DIR} SOURCES
    goo/gpu/advance.comp goo/gpu/advance_alone.comp goo/gpu/update_nodes.comp
    goo/gpu/claim.comp goo/gpu/close.comp goo/gpu/frame.comp goo/gpu/keep_fill.comp
    goo/gpu/link.comp goo/gpu/loads.comp goo/gpu/meet_unlike.comp goo/gpu/open.comp goo/gpu/place.comp goo/gpu/move_particles.comp
    goo/gpu/ride.comp goo/gpu/slow_field.comp goo/gpu/slow_gather.comp goo/gpu/sockets.comp goo/gpu/steer.comp
    goo/gpu/sample.comp goo/gpu/take_kicks.comp goo/gpu/tally.comp goo/gpu/walls.comp
    render/goo/bricks.comp render/goo/bubbles.comp render/goo/commit.comp render/copy.comp render/goo/cull.comp render/goo/debug.comp render/goo/blur_photons.comp
    render/goo/narrow_range.comp render/goo/photons.comp render/goo/poses.comp render/goo/shade.comp render/goo/shade_clear.comp render/goo/splat.comp
    render/goo/slabs.comp render/goo/surface.comp render/goo/tint.comp
    render/meshes/deform_soft.comp render/meshes/springs.comp
    render/meshes/deform.comp render/meshes/drape.comp render/meshes/mesh_cast.comp render/meshes/mesh_commit.comp
    render/meshes/mesh_caustics.comp render/meshes/mesh_raster.comp render/meshes/mesh_shade.comp
    render/trails/decals.comp
    sprite/waves.comp render/sprites/sprite_bodies.comp render/sprites/sprite_cast.comp render/sprites/sprite_shade.comp
    render/particles/large_particles.comp render/particles/sum_cell_counts.comp render/particles/bin_large_particles.comp render/particles/evaluate_particles.comp
    render/particles/round_large_particles.comp)
ooze_precompile(ooze_objects)
ooze_unite(ooze_objects)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*undefined" AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # A check on every temporary of the unrolled kernels would take ten minutes to compile. ASan still sees their memory.
    set_source_files_properties(goo/cpu/kernels.cpp soft/kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "-O2;-fno-sanitize=undefined,fuzzer-no-link;-fno-sanitize-address-use-after-scope")
endif()
target_include_directories(ooze_objects PUBLIC . ../include)
target_include_directories(ooze_objects SYSTEM PUBLIC ${VULKAN_FOLDER} PRIVATE ${XXHASH_FOLDER})
target_link_libraries(ooze_objects PUBLIC fmt::fmt glm::glm hwy::hwy TBB::tbb meshoptimizer::meshoptimizer ooze_recast
    ${CMAKE_DL_LIBS})
# The kernels need vectors of 4, 8 or 16 floats, so Highway's fallback must be its 128-bit one.
target_compile_definitions(ooze_objects PRIVATE OOZE_BUILDING_DLL OOZE_VERSION_TEXT="${PROJECT_VERSION}"
    HWY_BROKEN_EMU128=0
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(OOZE_BUILD_TESTS)
    # Highway drops what is worse than the compiler's baseline, which would leave NEON with nothing to be compared to.
    target_compile_definitions(ooze_objects PRIVATE HWY_COMPILE_ALL_ATTAINABLE)
endif()

add_library(ooze SHARED)
target_link_libraries(ooze PRIVATE ooze_objects)
set_target_properties(ooze PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_library(ooze_static STATIC $<TARGET_OBJECTS:ooze_objects>)
target_link_libraries(ooze_static PRIVATE fmt::fmt hwy::hwy TBB::tbb meshoptimizer::meshoptimizer DetourCrowd Detour Recast
    ${CMAKE_DL_LIBS})
set_target_properties(ooze_static PROPERTIES EXPORT_NAME static OUTPUT_NAME $<IF:$<BOOL:${WIN32}>,ooze_static,ooze>
    LINKER_LANGUAGE CXX)

foreach(library ooze ooze_static)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
add_library(Ooze::ooze ALIAS ooze)
add_library(Ooze::static ALIAS ooze_static)

if(LINUX)
    # Hidden visibility does not reach the standard library's templates.
    target_link_options(ooze PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()
