find_package(Threads REQUIRED)

# The library's insides, which the tests link directly.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp ../runners/vulkan/*.cpp)
file(GLOB_RECURSE kernels RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.comp)
set(left_out api/no_drawing)
if(NOT OOZE_WITH_DRAWING)
    set(left_out api/drawing render/)
endif()
if(NOT OOZE_WITH_NAVIGATION)
    list(APPEND left_out crawl/navigation/)
endif()
if(NOT OOZE_WITH_VULKAN)
    list(APPEND left_out api/vulkan ../runners/vulkan/)
endif()
list(JOIN left_out "|" left_out)
list(FILTER sources EXCLUDE REGEX "^(${left_out})")
list(FILTER kernels EXCLUDE REGEX "^(${left_out})")
add_library(ooze_objects OBJECT ${sources})
ooze_add_kernels(ooze_objects ${kernels})
ooze_precompile(ooze_objects)
ooze_unite(ooze_objects)
# At -O0 and behind a precompiled header, GCC 12 refuses the constant arguments of the intrinsics that these files call.
set_source_files_properties(goo/cpu/grid_kernels.cpp goo/cpu/particle_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC vectorises a loop with a minimum in it only if arithmetic cannot trap, which other compilers assume anyway.
    set_source_files_properties(goo/surface/surface_field.cpp goo/surface/query_surface.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS -fno-trapping-math)
    # GCC would copy a struct of SIMD vectors 16 bytes at a time, which stalls the next load of a whole vector.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
        set_source_files_properties(soft/kernels.cpp soft/search_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
            COMPILE_OPTIONS "-mmove-max=512;-mstore-max=512")
    endif()
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*undefined" AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # A check on every temporary of the unrolled kernels would take ten minutes to compile. ASan still sees their memory.
    set_source_files_properties(goo/cpu/grid_kernels.cpp goo/cpu/particle_kernels.cpp soft/contact_kernels.cpp
        soft/kernels.cpp soft/search_kernels.cpp crawl/deform_kernels.cpp PROPERTIES
        SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "-O2;-fno-sanitize=undefined,fuzzer-no-link;-fno-sanitize-address-use-after-scope")
endif()
target_include_directories(ooze_objects PUBLIC . ../include ../runners)
target_link_libraries(ooze_objects PUBLIC ooze_fmt ooze_glm ooze_highway ooze_meshoptimizer $<TARGET_NAME_IF_EXISTS:ooze_recastnavigation>
    $<TARGET_NAME_IF_EXISTS:ooze_vulkan_headers> Threads::Threads ${CMAKE_DL_LIBS} PRIVATE ooze_xxhash)
# The kernels need vectors of 4, 8 or 16 floats, so Highway's fallback must be its 128-bit one.
target_compile_definitions(ooze_objects PRIVATE OOZE_BUILDING_DLL OOZE_VERSION_TEXT="${PROJECT_VERSION}"
    OOZE_WITH_NAVIGATION=$<BOOL:${OOZE_WITH_NAVIGATION}> HWY_BROKEN_EMU128=0
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(OOZE_BUILD_TESTS)
    # Highway drops what is worse than the compiler's baseline, which would leave NEON with nothing to be compared to.
    target_compile_definitions(ooze_objects PRIVATE HWY_COMPILE_ALL_ATTAINABLE)
endif()

get_property(bundled_objects GLOBAL PROPERTY OOZE_BUNDLED_OBJECTS)
get_property(installed_links GLOBAL PROPERTY OOZE_INSTALLED_LINKS)
add_library(ooze_static STATIC $<TARGET_OBJECTS:ooze_objects> ${bundled_objects})
target_link_libraries(ooze_static PRIVATE ${installed_links} Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(ooze_static PROPERTIES EXPORT_NAME static OUTPUT_NAME $<IF:$<BOOL:${WIN32}>,ooze_static,ooze>
    LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_include_directories(ooze_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
add_library(Ooze::static ALIAS ooze_static)

if(NOT EMSCRIPTEN)
    add_library(ooze SHARED)
    target_link_libraries(ooze PRIVATE ooze_objects)
    ooze_shared_library(ooze)
    target_include_directories(ooze INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    add_library(Ooze::ooze ALIAS ooze)
endif()
