# What the playground's window needs.
set(glfw_parts context init input monitor vulkan window egl_context osmesa_context)
if(WIN32)
    list(APPEND glfw_parts win32_* wgl_context)
else()
    list(APPEND glfw_parts x11_* xkb_unicode posix_* glx_context linux_joystick)
endif()
list(TRANSFORM glfw_parts REPLACE ".+" "src/\\0.c")
ooze_dependency(glfw OUTSIDE_LIBRARY PACKAGE glfw3 ALIAS glfw
    REPOSITORY glfw/glfw TAG 3.3.8 NOTICE LICENSE.md INCLUDE include SOURCES ${glfw_parts}
    OPTIONS $<IF:$<BOOL:${WIN32}>,_GLFW_WIN32,_GLFW_X11>)
if(glfw_SOURCE AND NOT WIN32)
    find_package(X11 REQUIRED)
    # Searched last, so that a cross-compiler's own C library comes first.
    target_compile_options(ooze_glfw PRIVATE -idirafter ${X11_X11_INCLUDE_PATH})
    target_link_libraries(ooze_glfw PRIVATE ${X11_X11_LIB})
endif()

ooze_dependency(imgui OUTSIDE_LIBRARY MODULES imgui
    REPOSITORY ocornut/imgui TAG v1.86 NOTICE LICENSE.txt INCLUDE . misc/cpp
    SOURCES *.cpp backends/imgui_impl_glfw.cpp backends/imgui_impl_vulkan.cpp misc/cpp/*.cpp EXCLUDE demo
    OPTIONS GLFW_INCLUDE_NONE)
if(imgui_SOURCE)
    target_link_libraries(ooze_imgui PRIVATE ooze_glfw ooze_vulkan_headers)
endif()

# The window calls Vulkan's loader directly.
find_library(vulkan_LIBRARY NAMES vulkan vulkan-1 HINTS $ENV{VULKAN_SDK}/lib)
if(MINGW AND NOT vulkan_LIBRARY)
    # MinGW has no import library for the loader, but makes one from the functions' names.
    get_target_property(folder ooze_vulkan_headers INTERFACE_INCLUDE_DIRECTORIES)
    file(READ ${folder}/vulkan/vulkan_core.h header)
    string(REGEX MATCHALL "VKAPI_CALL vk[A-Za-z0-9]+" functions "${header}")
    string(REPLACE "VKAPI_CALL " "\n" names ${functions})
    set(vulkan_LIBRARY ${generated}/vulkan-1.lib)
    file(CONFIGURE OUTPUT ${generated}/vulkan-1.def CONTENT "LIBRARY vulkan-1.dll\nEXPORTS${names}\n")
    if(NOT EXISTS ${vulkan_LIBRARY})
        execute_process(COMMAND ${CMAKE_DLLTOOL} -m i386:x86-64 -d ${generated}/vulkan-1.def -l ${vulkan_LIBRARY}
            COMMAND_ERROR_IS_FATAL ANY)
    endif()
elseif(NOT vulkan_LIBRARY)
    message(FATAL_ERROR "The playground needs Vulkan's loader. Install it, or set OOZE_BUILD_PLAYGROUND to OFF.")
endif()
