# The baselines borrow the library's material from its headers, and run the library itself through the C API.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp baselines/*.cpp)
add_library(ooze_bench STATIC ${sources})
ooze_add_shaders(ooze_bench TABLE bench_shaders NAMESPACE bench INCLUDE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src
    SOURCES ../apps/stage/render/load.comp baselines/particle_quads.frag baselines/particle_quads.vert baselines/quad.frag baselines/quad.vert baselines/rigid.frag baselines/rigid.vert
    baselines/to_grid.comp baselines/to_particles.comp baselines/update_grid.comp)
ooze_unite(ooze_bench)
target_include_directories(ooze_bench PUBLIC .. PRIVATE ../src)
target_link_libraries(ooze_bench PRIVATE ooze_playground ooze_recastnavigation ooze_highway ooze_json)

# This file needs neither peer, so the tests' build keeps it up to date with the library.
if(OOZE_BUILD_PEERS OR OOZE_BUILD_TESTS)
    add_library(ooze_peers_main OBJECT peers/main.cpp)
    target_include_directories(ooze_peers_main PRIVATE ..)
    target_link_libraries(ooze_peers_main PRIVATE ooze_objects ooze_stage)
endif()

if(OOZE_BUILD_PEERS)
    find_package(Jolt REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(FLOAT_BULLET REQUIRED IMPORTED_TARGET bullet)
    # Jolt's flags are for its own file alone.
    add_library(ooze_jolt STATIC peers/jolt.cpp)
    target_link_libraries(ooze_jolt PRIVATE Jolt::Jolt ooze_stage)
    target_include_directories(ooze_jolt PRIVATE ..)
    # conda-forge builds it without these, but its package turns them on.
    target_compile_options(ooze_jolt PRIVATE -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER)
    add_executable(ooze_peers peers/bullet.cpp soft_layout.cpp)
    target_include_directories(ooze_peers PRIVATE ..)
    # The stage brings the slower Bullet of double precision, which has the same symbols, so this one must come first.
    target_link_libraries(ooze_peers PRIVATE PkgConfig::FLOAT_BULLET ooze_peers_main ooze_objects ooze_stage ooze_jolt)
endif()
