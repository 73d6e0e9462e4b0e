cmake_minimum_required(VERSION 3.25)
project(OpenGlSlime LANGUAGES C)

if(NOT TARGET Ooze::ooze)
    find_package(Ooze 0.1 REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET sdl2 epoxy)

add_executable(slime slime.c)
target_link_libraries(slime PRIVATE Ooze::ooze PkgConfig::WINDOW)
# The program reads its shaders from its own folder.
foreach(shader ../../shaders/ooze_goo.glsl slime.glsl)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    configure_file(${shader} . COPYONLY)
endforeach()
