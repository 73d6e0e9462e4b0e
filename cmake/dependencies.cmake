# The library's dependencies.
include(${CMAKE_CURRENT_LIST_DIR}/dependency.cmake)

ooze_dependency(glm PACKAGE glm ALIAS glm::glm
    REPOSITORY g-truc/glm TAG 0.9.9.8 NOTICE copying.txt INCLUDE .)
ooze_dependency(highway PACKAGE hwy ALIAS hwy::hwy LIBRARIES hwy
    REPOSITORY google/highway TAG 1.0.3 NOTICE LICENSE INCLUDE .
    SOURCES hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
ooze_dependency(meshoptimizer PACKAGE meshoptimizer ALIAS meshoptimizer::meshoptimizer LIBRARIES meshoptimizer
    REPOSITORY zeux/meshoptimizer TAG v0.18 NOTICE LICENSE.md INCLUDE src SOURCES src/*.cpp)
if(OOZE_WITH_NAVIGATION)
    ooze_dependency(recastnavigation HEADER Recast.h LIBRARIES DetourCrowd Detour Recast
        REPOSITORY recastnavigation/recastnavigation TAG e75adf8 NOTICE License.txt
        INCLUDE Recast/Include Detour/Include DetourCrowd/Include
        SOURCES Recast/Source/*.cpp Detour/Source/*.cpp DetourCrowd/Source/*.cpp)
endif()
if(OOZE_WITH_VULKAN)
    ooze_dependency(vulkan_headers HEADER vulkan/vulkan_core.h
        REPOSITORY KhronosGroup/Vulkan-Headers TAG v1.3.239 NOTICE LICENSE.txt INCLUDE include)
endif()
ooze_dependency(xxhash HEADER xxhash.h
    REPOSITORY Cyan4973/xxHash TAG v0.8.1 NOTICE LICENSE INCLUDE .)
