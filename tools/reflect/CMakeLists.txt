# A project of its own, so that a cross-compiling build can configure it for the host.
cmake_minimum_required(VERSION 3.25)
project(OozeReflect LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
include(../../cmake/dependency.cmake)
ooze_dependency(spirv_cross OUTSIDE_LIBRARY PACKAGE spirv_cross_core ALIAS spirv-cross-core
    REPOSITORY KhronosGroup/SPIRV-Cross TAG sdk-1.3.239.0 INCLUDE .
    SOURCES spirv_cfg.cpp spirv_cross.cpp spirv_cross_parsed_ir.cpp spirv_parser.cpp)

add_executable(ooze_reflect files.cpp kernels.cpp layouts.cpp main.cpp)
target_link_libraries(ooze_reflect PRIVATE ooze_fmt ooze_spirv_cross)
# The generator expression keeps a multi-configuration generator from adding a folder of its own.
set_target_properties(ooze_reflect PROPERTIES UNITY_BUILD "${OOZE_UNITY_BUILD}"
    RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
if(NOT MSVC)
    # The time of a run is spent in SPIRV-Cross, and every other step of the build waits for this one.
    target_compile_options(ooze_reflect PRIVATE -O0)
endif()
