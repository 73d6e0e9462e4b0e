# The library's dependencies. One that is not installed is fetched at its pinned version, and compiled in.
include_guard(GLOBAL)
include(FetchContent)
option(OOZE_BUNDLE "Compile every dependency in, even those that are installed" OFF)
set(OOZE_SOURCES "" CACHE PATH "A folder with each dependency's source under its name, to use instead of fetching")

# Makes the target ooze_NAME, unless it is installed as the package PACKAGE or the header HEADER. Paths are relative to
# the source's top. ALIAS is the installed package's target, and LIBRARIES the names of an installed one's files.
function(ooze_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;ALIAS;HEADER;REPOSITORY;TAG;LICENSE" "INCLUDE;SOURCES;LIBRARIES")
    set(target ooze_${name})
    if(NOT OOZE_BUNDLE)
        if(arg_PACKAGE)
            find_package(${arg_PACKAGE} QUIET GLOBAL)
        else()
            find_path(${name}_FOLDER ${arg_HEADER} HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES ${name})
        endif()
        if(TARGET "${arg_ALIAS}" OR ${name}_FOLDER)
            set(linked ${arg_ALIAS})
            if(NOT arg_PACKAGE)
                foreach(library IN LISTS arg_LIBRARIES)
                    find_library(${library}_LIBRARY ${library} REQUIRED)
                    list(APPEND linked ${${library}_LIBRARY})
                endforeach()
            endif()
            add_library(${target} INTERFACE)
            target_include_directories(${target} SYSTEM INTERFACE ${${name}_FOLDER})
            target_link_libraries(${target} INTERFACE ${linked})
            if(arg_LIBRARIES)
                set_property(GLOBAL APPEND PROPERTY OOZE_INSTALLED_PACKAGES ${arg_PACKAGE})
                set_property(GLOBAL APPEND PROPERTY OOZE_INSTALLED_LIBRARIES ${arg_LIBRARIES})
                set_property(GLOBAL APPEND PROPERTY OOZE_INSTALLED_LINKS ${linked})
            endif()
            return()
        endif()
    endif()

    set(source ${OOZE_SOURCES}/${name})
    if(NOT OOZE_SOURCES)
        # A folder that does not exist keeps the dependency's own CMakeLists.txt from being read.
        FetchContent_Declare(${target} GIT_REPOSITORY https://github.com/${arg_REPOSITORY}.git GIT_TAG ${arg_TAG}
            SOURCE_SUBDIR none)
        FetchContent_MakeAvailable(${target})
        set(source ${${target}_SOURCE_DIR})
    endif()
    list(TRANSFORM arg_INCLUDE PREPEND ${source}/)
    if(arg_SOURCES)
        list(TRANSFORM arg_SOURCES PREPEND ${source}/)
        file(GLOB sources ${arg_SOURCES})
        add_library(${target} STATIC ${sources})
        target_include_directories(${target} SYSTEM PUBLIC ${arg_INCLUDE})
        target_compile_options(${target} PRIVATE -w)
        set_property(GLOBAL APPEND PROPERTY OOZE_BUNDLED_OBJECTS $<TARGET_OBJECTS:${target}>)
    else()
        add_library(${target} INTERFACE)
        target_include_directories(${target} SYSTEM INTERFACE ${arg_INCLUDE})
    endif()
    # Debian's source packages gather every licence in one file.
    find_file(license NAMES debian/copyright ${arg_LICENSE} PATHS ${source} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE
        REQUIRED)
    install(FILES ${license} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ooze/licenses RENAME ${name}.txt)
endfunction()

ooze_dependency(fmt PACKAGE fmt ALIAS fmt::fmt LIBRARIES fmt
    REPOSITORY fmtlib/fmt TAG 9.1.0 LICENSE LICENSE.rst INCLUDE include SOURCES src/format.cc)
ooze_dependency(glm PACKAGE glm ALIAS glm::glm
    REPOSITORY g-truc/glm TAG 0.9.9.8 LICENSE copying.txt INCLUDE .)
ooze_dependency(highway PACKAGE hwy ALIAS hwy::hwy LIBRARIES hwy
    REPOSITORY google/highway TAG 1.0.3 LICENSE LICENSE INCLUDE .
    SOURCES hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
ooze_dependency(meshoptimizer PACKAGE meshoptimizer ALIAS meshoptimizer::meshoptimizer LIBRARIES meshoptimizer
    REPOSITORY zeux/meshoptimizer TAG v0.18 LICENSE LICENSE.md INCLUDE src SOURCES src/*.cpp)
ooze_dependency(recastnavigation HEADER Recast.h LIBRARIES DetourCrowd Detour Recast
    REPOSITORY recastnavigation/recastnavigation TAG e75adf8 LICENSE License.txt
    INCLUDE Recast/Include Detour/Include DetourCrowd/Include
    SOURCES Recast/Source/*.cpp Detour/Source/*.cpp DetourCrowd/Source/*.cpp)
ooze_dependency(vulkan_headers HEADER vulkan/vulkan_core.h
    REPOSITORY KhronosGroup/Vulkan-Headers TAG v1.3.239 LICENSE LICENSE.txt INCLUDE include)
ooze_dependency(xxhash HEADER xxhash.h
    REPOSITORY Cyan4973/xxHash TAG v0.8.1 LICENSE LICENSE INCLUDE .)
