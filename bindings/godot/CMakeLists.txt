# The GDExtension. scripts/godot-addon lays it out as addons/ooze, with pack.cmake.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/gdextension_interface.h
    COMMAND ${OOZE_GODOT} --headless --quiet --dump-gdextension-interface
    WORKING_DIRECTORY ${generated} VERBATIM)
set(texts "#pragma once\n")
set(names EditorPlugin Gizmos Sprite Slime Eye OozeGoo)
set(files editor/plugin.gd editor/gizmos.gd sprite/sprite.gdshader draw/slime.gdshader draw/eye.gdshader ${PROJECT_SOURCE_DIR}/shaders/ooze_goo.glsl)
foreach(name file IN ZIP_LISTS names files)
    file(READ ${file} text)
    string(APPEND texts "constexpr const char* k${name}Text = R\"code(${text})code\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT ${generated}/shader_texts.h @ONLY CONTENT "@texts@")

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
add_library(ooze_godot SHARED ${generated}/gdextension_interface.h ${sources})
ooze_add_shaders(ooze_godot TABLE godot_shaders NAMESPACE godot SOURCES
    device/copy_word.comp device/fill.comp draw/apply_shadow.comp draw/copy_to_scene.frag draw/fullscreen_triangle.vert draw/copy_motion.frag draw/panorama.comp draw/copy_from_scene.comp)
ooze_optimise_lightly(ooze_godot)
set_target_properties(ooze_godot PROPERTIES UNITY_BUILD ${OOZE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 11)
target_include_directories(ooze_godot PRIVATE .)
target_include_directories(ooze_godot SYSTEM PRIVATE ${generated})
target_link_libraries(ooze_godot PRIVATE ooze_static ooze_fmt ooze_glm)
target_compile_definitions(ooze_godot PRIVATE OOZE_BUILDING_DLL)
if(LINUX)
    # Godot exports a C++ library of its own, which must not be mixed with ours.
    target_link_options(ooze_godot PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map -Wl,-z,nodelete)
    if(NOT OOZE_BUNDLE)
        # The older kind of search path also serves the libraries that come along.
        target_link_options(ooze_godot PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--disable-new-dtags)
        set_target_properties(ooze_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
    endif()
elseif(MINGW)
    set_target_properties(ooze_godot PROPERTIES PREFIX "")
endif()
