cmake_minimum_required(VERSION 3.25)
project(VulkanHost LANGUAGES C)

if(NOT TARGET Ooze::ooze)
    find_package(Ooze 0.1 REQUIRED)
endif()
find_package(Vulkan REQUIRED COMPONENTS glslc)

add_executable(vulkan_host main.c engine.c)
target_include_directories(vulkan_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vulkan_host PRIVATE Ooze::ooze Vulkan::Vulkan)
foreach(shader floor.vert floor.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
        COMMAND Vulkan::glslc -mfmt=c -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
    target_sources(vulkan_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
endforeach()
