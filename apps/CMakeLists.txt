include(../cmake/app_dependencies.cmake)

# Gives a program what the system needs of it. The manifest makes Windows take every narrow string as UTF-8.
function(ooze_program target)
    if(MSVC)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/program.manifest)
    elseif(MINGW)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/program.rc)
    endif()
endfunction()

# The stage sees only the public headers. Whoever links it supplies the library.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS stage/*.cpp)
add_library(ooze_stage STATIC ${sources})
ooze_add_shaders(ooze_stage TABLE stage_shaders NAMESPACE stage CHECK_LAYOUTS INCLUDE ${CMAKE_CURRENT_SOURCE_DIR} SOURCES
    stage/render/add.comp stage/render/ambient.comp stage/render/defocus.comp stage/render/compose.comp stage/render/direct.comp stage/render/finish.comp stage/render/load.comp stage/render/mesh.frag
    stage/render/mesh.vert stage/render/resolve.comp stage/render/shadow.vert stage/render/shrink.comp stage/render/surfaces.comp stage/render/taa.comp)
ooze_unite(ooze_stage)
target_include_directories(ooze_stage PUBLIC . ../include)
target_link_libraries(ooze_stage PUBLIC ooze_fmt ooze_glm
    PRIVATE ooze_assimp ooze_bullet ooze_draco ooze_icu ooze_json ooze_meshoptimizer ooze_pcre2 ooze_pugixml ooze_stb ooze_toml
    ooze_webp ooze_zlib)

set(own_folder $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>)
add_library(ooze_scene SHARED scene_library/scene_library.cpp)
ooze_optimise_lightly(ooze_scene)
target_link_libraries(ooze_scene PRIVATE ooze_stage ooze)
target_compile_definitions(ooze_scene PRIVATE OOZE_BUILDING_DLL)
ooze_shared_library(ooze_scene)
set_target_properties(ooze_scene PROPERTIES INSTALL_RPATH ${own_folder})

add_subdirectory(playground)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ooze_cli ${sources})
ooze_optimise_lightly(ooze_cli)
ooze_unite(ooze_cli)
target_link_libraries(ooze_cli PRIVATE ooze_bench ooze_playground ooze_stage ooze ooze_cli11 ooze_json)
ooze_program(ooze_cli)
set_target_properties(ooze_cli PROPERTIES OUTPUT_NAME ooze RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH "${own_folder}/../${CMAKE_INSTALL_LIBDIR}")
# The build tree is given the samples too.
file(RELATIVE_PATH samples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ooze/scenes)
target_compile_definitions(ooze_stage PRIVATE OOZE_SAMPLES_FROM_PROGRAM="${samples}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC RESULT ignored)
