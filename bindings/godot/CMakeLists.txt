# The GDExtension. `ooze_godot_addon` lays out godot/addons/ooze in the build folder, and zips it.
if(NOT LINUX)
    message(FATAL_ERROR "The Godot plugin's packaging is written for Linux alone")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/gdextension_interface.h
    COMMAND ${OOZE_GODOT} --headless --quiet --dump-gdextension-interface
    WORKING_DIRECTORY ${generated} VERBATIM)
file(READ sprite/sprite.gdshader sprite_shader)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sprite/sprite.gdshader)
file(CONFIGURE OUTPUT ${generated}/sprite_shader.h @ONLY
    CONTENT "#pragma once\nconstexpr const char* kSpriteShader = R\"code(@sprite_shader@)code\";\n")

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
add_library(ooze_godot MODULE ${generated}/gdextension_interface.h ${sources})
ooze_add_shaders(ooze_godot TABLE godot_shaders NAMESPACE godot SOURCES
    device/fill.comp draw/apply_shadow.comp draw/copy_to_scene.frag draw/fullscreen_triangle.vert draw/copy_motion.frag draw/panorama.comp draw/copy_from_scene.comp)
ooze_optimise_lightly(ooze_godot)
set_target_properties(ooze_godot PROPERTIES UNITY_BUILD ${OOZE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 11)
target_include_directories(ooze_godot PRIVATE .)
target_include_directories(ooze_godot SYSTEM PRIVATE ${generated})
target_link_libraries(ooze_godot PRIVATE ooze_static ooze_fmt ooze_glm)
# Godot exports a C++ library of its own, which must not be mixed with ours. Worker threads outlive an unloading.
# The older kind of search path also serves the libraries that come along.
target_link_options(ooze_godot PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,-z,nodelete,--disable-new-dtags
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(ooze_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

file(GLOB_RECURSE addon_files CONFIGURE_DEPENDS addon/*)
set(zip ${PROJECT_BINARY_DIR}/godot/ooze-godot.zip)
add_custom_command(OUTPUT ${zip}
    COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:ooze_godot> -DZIP=${zip} -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR}
            -DSTRIP=${CMAKE_STRIP} -P ${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake
    DEPENDS ooze_godot pack.cmake ${addon_files} VERBATIM)
add_custom_target(ooze_godot_addon ALL DEPENDS ${zip})
