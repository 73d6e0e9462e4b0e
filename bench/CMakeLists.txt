find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

# The baselines borrow the library's material from its headers, and run the library itself through the C API.
add_library(ooze_bench STATIC ball.cpp baselines.cpp bench.cpp characters.cpp contender.cpp crawlers.cpp detour_peer.cpp
    pictures.cpp rigid_meshes.cpp set.cpp)
ooze_add_shaders(ooze_bench TABLE bench_shaders NAMESPACE bench INCLUDE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src
    SOURCES rigid.frag rigid.vert to_grid.comp to_particles.comp update_grid.comp)
target_include_directories(ooze_bench PUBLIC .. PRIVATE ../src)
target_link_libraries(ooze_bench PRIVATE ooze_stage ooze_recast hwy::hwy nlohmann_json::nlohmann_json)
