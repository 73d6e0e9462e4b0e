# A project of its own, so that a cross-compiling build can configure it for the host.
cmake_minimum_required(VERSION 3.25)
project(OozeReflect LANGUAGES CXX)

find_package(fmt REQUIRED)
find_package(spirv_cross_core REQUIRED)

add_executable(ooze_reflect files.cpp kernels.cpp layouts.cpp main.cpp)
target_compile_features(ooze_reflect PRIVATE cxx_std_20)
target_link_libraries(ooze_reflect PRIVATE fmt::fmt spirv-cross-core)
# The generator expression keeps a multi-configuration generator from adding a folder of its own.
set_target_properties(ooze_reflect PROPERTIES UNITY_BUILD "${OOZE_UNITY_BUILD}"
    RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
if(NOT MSVC)
    # The time of a run is spent in SPIRV-Cross, and every other step of the build waits for this one.
    target_compile_options(ooze_reflect PRIVATE -O0)
endif()
