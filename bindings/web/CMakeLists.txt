# The module's three builds. All link the same objects, which are compiled for threads. scripts/package-web runs this.
file(STRINGS exports.txt exports)
file(STRINGS drawing_exports.txt drawing_exports)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt drawing_exports.txt)

add_library(ooze_web OBJECT layout_checks.cpp logger.cpp)
target_include_directories(ooze_web PRIVATE ${PROJECT_SOURCE_DIR}/include)

function(ooze_add_web_build name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXPORTS;METHODS;OPTIONS")
    list(JOIN arg_EXPORTS "," functions)
    list(APPEND arg_METHODS wasmMemory UTF8ToString)
    list(JOIN arg_METHODS "," methods)
    add_executable(${name} ${arg_SOURCES} $<TARGET_OBJECTS:ooze_web>)
    target_link_libraries(${name} PRIVATE ooze_static)
    # A higher level needs a newer Binaryen than conda-forge's Emscripten comes with. The objects are optimised fully.
    target_link_options(${name} PRIVATE -O1 -Wl,--strip-debug --no-entry -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sASSERTIONS=0
        -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sSTACK_SIZE=1MB -sEXPORTED_FUNCTIONS=${functions}
        -sEXPORTED_RUNTIME_METHODS=${methods} ${arg_OPTIONS})
endfunction()

ooze_add_web_build(ooze_plain EXPORTS ${exports})
ooze_add_web_build(ooze_threads EXPORTS ${exports}
    OPTIONS -pthread -sPTHREAD_POOL_SIZE=4 -sDEFAULT_PTHREAD_STACK_SIZE=1MB -Wno-pthreads-mem-growth)
ooze_add_web_build(ooze_web_gpu SOURCES runner.cpp EXPORTS ${exports} ${drawing_exports} _ooze_webgpu_last_error METHODS WebGPU
    OPTIONS -sUSE_WEBGPU)
target_link_libraries(ooze_web_gpu PRIVATE ooze_webgpu ooze_static)
set_target_properties(ooze_web_gpu PROPERTIES OUTPUT_NAME ooze_webgpu)
