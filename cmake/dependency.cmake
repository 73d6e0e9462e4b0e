# A dependency that is not installed is fetched at its pinned version, and compiled in.
include_guard(GLOBAL)
include(FetchContent)
include(GNUInstallDirs)
option(OOZE_BUNDLE "Compile every dependency in, even those that are installed" OFF)
set(OOZE_SOURCES "" CACHE PATH "A folder with each dependency's source under its name, to use instead of fetching")

# Sets `linked` to what a program links to use an installed dependency, and `found`. Reads ooze_dependency's arguments.
macro(ooze_find_installed)
    if(arg_PACKAGE)
        find_package(${arg_PACKAGE} QUIET GLOBAL COMPONENTS ${arg_COMPONENTS})
        set(linked ${arg_ALIAS})
        set(found ${${arg_PACKAGE}_FOUND})
    elseif(arg_MODULES)
        find_package(PkgConfig QUIET)
        if(PKG_CONFIG_FOUND)
            pkg_check_modules(ooze_installed_${name} QUIET IMPORTED_TARGET GLOBAL ${arg_MODULES})
        endif()
        set(linked PkgConfig::ooze_installed_${name})
        set(found ${ooze_installed_${name}_FOUND})
    else()
        find_path(${name}_FOLDER ${arg_HEADER} HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES ${name})
        set(found ${${name}_FOLDER})
        set(linked "")
        foreach(library IN LISTS arg_LIBRARIES)
            if(found)
                find_library(${library}_LIBRARY ${library} REQUIRED)
                list(APPEND linked ${${library}_LIBRARY})
            endif()
        endforeach()
    endif()
endmacro()

# Makes the target ooze_NAME, and sets NAME_SOURCE to the source's folder if the dependency is compiled in.
#
# An installed one is found as the CMake package PACKAGE with the targets ALIAS, as the pkg-config MODULES, or by its
# HEADER. LIBRARIES names its files, for the static library's users.
#
# Else the patterns SOURCES are compiled, but for what matches the expression EXCLUDE, with the definitions OPTIONS.
# Its users get the folders INCLUDE and the definitions DEFINE. Paths are relative to the source's top. NOTICE, the licence, is
# installed. OUTSIDE_LIBRARY marks one that only programs use.
function(ooze_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OUTSIDE_LIBRARY" "PACKAGE;HEADER;REPOSITORY;TAG;NOTICE;EXCLUDE"
        "ALIAS;COMPONENTS;MODULES;LIBRARIES;INCLUDE;SOURCES;DEFINE;OPTIONS")
    set(target ooze_${name})
    if(NOT OOZE_BUNDLE)
        ooze_find_installed()
        if(found)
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
    set(${name}_SOURCE ${source} PARENT_SCOPE)
    list(TRANSFORM arg_INCLUDE PREPEND ${source}/)
    set(scope INTERFACE)
    if(arg_SOURCES)
        list(TRANSFORM arg_SOURCES PREPEND ${source}/)
        file(GLOB sources ${arg_SOURCES})
        if(arg_EXCLUDE)
            list(FILTER sources EXCLUDE REGEX "(${arg_EXCLUDE})[^/]*$")
        endif()
        add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources})
        target_compile_options(${target} PRIVATE -w)
        target_compile_definitions(${target} PRIVATE ${arg_OPTIONS})
        set(scope PUBLIC)
        if(NOT arg_OUTSIDE_LIBRARY)
            set_property(GLOBAL APPEND PROPERTY OOZE_BUNDLED_OBJECTS $<TARGET_OBJECTS:${target}>)
        endif()
    else()
        add_library(${target} INTERFACE)
    endif()
    target_include_directories(${target} SYSTEM ${scope} ${arg_INCLUDE})
    target_compile_definitions(${target} ${scope} ${arg_DEFINE})
    if(arg_NOTICE)
        # Debian's source packages gather every licence in one file.
        find_file(license NAMES debian/copyright ${arg_NOTICE} PATHS ${source} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            NO_CACHE REQUIRED)
        install(FILES ${license} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ooze/licenses RENAME ${name}.txt)
    endif()
endfunction()

# Both the library and its build tool use fmt.
ooze_dependency(fmt PACKAGE fmt ALIAS fmt::fmt LIBRARIES fmt
    REPOSITORY fmtlib/fmt TAG 9.1.0 NOTICE LICENSE.rst INCLUDE include SOURCES src/format.cc)
