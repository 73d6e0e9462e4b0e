# The library ooze_webgpu. Its user links an implementation of webgpu.h. See docs/webgpu.md.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(kernels ${PROJECT_BINARY_DIR}/src/ooze_shaders)
set(translator ${PROJECT_SOURCE_DIR}/tools/wgsl/translate.py)
add_custom_command(
    OUTPUT kernel_table.cpp
    COMMAND Python3::Interpreter -B ${translator} ${OOZE_TINT} ${kernels} ${CMAKE_CURRENT_BINARY_DIR}/kernel_table.cpp
    DEPENDS ${translator} ${kernels}/ooze_shaders.cpp
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ooze_webgpu STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/kernel_table.cpp)
add_dependencies(ooze_webgpu ooze_objects)
target_include_directories(ooze_webgpu PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ..)
if(OOZE_WEBGPU)
    target_include_directories(ooze_webgpu SYSTEM PUBLIC ${OOZE_WEBGPU}/include)
endif()
set_target_properties(ooze_webgpu PROPERTIES UNITY_BUILD ${OOZE_UNITY_BUILD} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(Ooze::webgpu ALIAS ooze_webgpu)
