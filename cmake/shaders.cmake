# Compiles GLSL into targets. See docs/kernels.md.
find_program(GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin PATH_SUFFIXES shaderc REQUIRED)
set(OOZE_REFLECT "" CACHE FILEPATH "An ooze_reflect program that runs on this machine; empty to build it")

# ooze_reflect_program is the tool's path or target, and ooze_reflect_depends what a command that runs it depends on.
if(OOZE_REFLECT)
    set(ooze_reflect_program ${OOZE_REFLECT})
    set(ooze_reflect_depends ${OOZE_REFLECT})
elseif(CMAKE_CROSSCOMPILING)
    # An external project inherits no toolchain, so it is built with the host's compiler and libraries.
    include(ExternalProject)
    set(ooze_reflect_program ${PROJECT_BINARY_DIR}/host_tools/ooze_reflect${CMAKE_HOST_EXECUTABLE_SUFFIX})
    set(ooze_reflect_depends ooze_host_tools ${ooze_reflect_program})
    ExternalProject_Add(ooze_host_tools SOURCE_DIR ${PROJECT_SOURCE_DIR}/tools/reflect
        BINARY_DIR ${PROJECT_BINARY_DIR}/host_tools CMAKE_ARGS -DOOZE_UNITY_BUILD=ON -DOOZE_SOURCES=${OOZE_SOURCES} BUILD_ALWAYS ON
        BUILD_BYPRODUCTS ${ooze_reflect_program} INSTALL_COMMAND "")
else()
    add_subdirectory(tools/reflect)
    set(ooze_reflect_program ooze_reflect)
    set(ooze_reflect_depends ooze_reflect)
endif()

# Compiles each source name.ext to `folder`/name_ext`suffix`, and lists those files in the variable `outputs`.
function(ooze_compile_glsl outputs folder suffix)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "INCLUDE;OPTIONS;SOURCES")
    list(TRANSFORM arg_INCLUDE PREPEND -I)
    file(MAKE_DIRECTORY ${folder})
    set(compiled)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(GET source FILENAME file)
        string(MAKE_C_IDENTIFIER ${file} name)
        set(output ${folder}/${name}${suffix})
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${GLSLC} -Werror --target-env=vulkan1.1 ${arg_INCLUDE} ${arg_OPTIONS} -MD -MF ${output}.d
                    -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            DEPENDS ${source}
            DEPFILE ${output}.d
            VERBATIM)
        list(APPEND compiled ${output})
    endforeach()
    set(${outputs} ${compiled} PARENT_SCOPE)
endfunction()

# Runs `ooze_reflect job`, and adds the files that it generates in `folder` to the target. The tool rewrites only the
# files that change, so a stamp records the run.
function(ooze_run_reflect target job folder)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEPENDS;GENERATES;SOURCES")
    list(TRANSFORM arg_GENERATES PREPEND ${folder}/)
    add_custom_command(
        OUTPUT ${folder}/${job}.stamp
        BYPRODUCTS ${arg_GENERATES}
        COMMAND ${ooze_reflect_program} ${job} ${folder} ${CMAKE_CURRENT_SOURCE_DIR} ${arg_SOURCES}
        COMMAND ${CMAKE_COMMAND} -E touch ${folder}/${job}.stamp
        DEPENDS ${ooze_reflect_depends} ${arg_DEPENDS}
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${job}.stamp ${arg_GENERATES})
endfunction()

# Asserts that the structs which these shaders share with C++ have one layout. `named` lists their unoptimised modules.
function(ooze_check_layouts target folder named)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
    ooze_run_reflect(${target} layouts ${folder} GENERATES layout_checks.cpp DEPENDS ${named} ${headers} SOURCES ${ARGN})
endfunction()

# Compiles the library's kernels, which give no binding numbers, and generates ooze_shaders.h for them.
function(ooze_add_kernels target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/ooze_shaders)
    # Optimising strips the names, so each kernel is compiled twice. glslc gives both modules the same numbers.
    set(arguments INCLUDE ${CMAKE_CURRENT_SOURCE_DIR} SOURCES ${ARGN} OPTIONS -fauto-bind-uniforms
        -fimage-binding-base 1 -fssbo-binding-base 1 -ftexture-binding-base 1 -fsampler-binding-base 1 -fubo-binding-base 1)
    ooze_compile_glsl(optimised ${folder} .spv ${arguments} -O)
    ooze_compile_glsl(named ${folder} .named.spv ${arguments})
    ooze_run_reflect(${target} kernels ${folder} GENERATES ooze_shaders.h ooze_shaders.cpp DEPENDS ${optimised} ${named}
        SOURCES ${ARGN})
    ooze_check_layouts(${target} ${folder} "${named}" ${ARGN})
    target_include_directories(${target} SYSTEM PUBLIC ${folder})
endfunction()

# Compiles a host's shaders, which number their own bindings. <TABLE>.h then declares NAMESPACE::shaders::name_ext for
# each source name.ext. CHECK_LAYOUTS is for shaders that share structs with the headers under the current folder.
function(ooze_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CHECK_LAYOUTS" "TABLE;NAMESPACE" "INCLUDE;SOURCES")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${arg_TABLE})
    ooze_compile_glsl(compiled ${folder} .inc INCLUDE ${arg_INCLUDE} SOURCES ${arg_SOURCES} OPTIONS -O -mfmt=c)
    if(arg_CHECK_LAYOUTS)
        ooze_compile_glsl(named ${folder} .named.spv INCLUDE ${arg_INCLUDE} SOURCES ${arg_SOURCES})
        ooze_check_layouts(${target} ${folder} "${named}" ${arg_SOURCES})
    endif()
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(GET source FILENAME file)
        string(MAKE_C_IDENTIFIER ${file} name)
        string(APPEND declared "extern const OozeGpuShader ${name};\n")
        string(APPEND defined "static const uint32_t ${name}_words[] =\n#include \"${name}.inc\"\n;\n"
                              "const OozeGpuShader ${name} = {\"${file}\", ${name}_words, sizeof ${name}_words / 4};\n")
    endforeach()
    set(open "namespace ${arg_NAMESPACE}::shaders {")
    file(GENERATE OUTPUT ${folder}/${arg_TABLE}.h CONTENT "#pragma once\n#include <ooze/gpu.h>\n${open}\n${declared}}\n")
    file(GENERATE OUTPUT ${folder}/${arg_TABLE}.cpp CONTENT "#include \"${arg_TABLE}.h\"\n${open}\n${defined}}\n")
    set_source_files_properties(${folder}/${arg_TABLE}.cpp PROPERTIES OBJECT_DEPENDS "${compiled}")
    target_sources(${target} PRIVATE ${folder}/${arg_TABLE}.cpp ${compiled})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
