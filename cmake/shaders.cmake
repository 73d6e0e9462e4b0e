find_program(GLSLC glslc REQUIRED)

# Compiles GLSL into a target. <TABLE>.h then declares NAMESPACE::shaders::name_ext for each source name.ext,
# and NAMESPACE::shaders::all, which lists them and ends with a null.
function(ooze_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TABLE;NAMESPACE" "INCLUDE;SOURCES")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${arg_TABLE})
    list(TRANSFORM arg_INCLUDE PREPEND -I)
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(GET source FILENAME file)
        string(MAKE_C_IDENTIFIER ${file} name)
        add_custom_command(
            OUTPUT ${folder}/${name}.inc
            COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.1 ${arg_INCLUDE} -mfmt=c -MD -MF ${folder}/${name}.d
                    -o ${folder}/${name}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            DEPENDS ${source}
            DEPFILE ${folder}/${name}.d
            VERBATIM)
        list(APPEND compiled ${folder}/${name}.inc)
        string(APPEND listed "&${name}, ")
        string(APPEND declared "extern const OozeGpuShader ${name};\n")
        string(APPEND defined "static const uint32_t ${name}_words[] =\n#include \"${name}.inc\"\n;\n"
                              "const OozeGpuShader ${name} = {\"${file}\", ${name}_words, sizeof ${name}_words / 4};\n")
    endforeach()
    string(APPEND declared "extern const OozeGpuShader* const all[];\n")
    string(APPEND defined "const OozeGpuShader* const all[] = {${listed}nullptr};\n")
    set(open "namespace ${arg_NAMESPACE}::shaders {")
    file(GENERATE OUTPUT ${folder}/${arg_TABLE}.h CONTENT "#pragma once\n#include <ooze/gpu.h>\n${open}\n${declared}}\n")
    file(GENERATE OUTPUT ${folder}/${arg_TABLE}.cpp CONTENT "#include \"${arg_TABLE}.h\"\n${open}\n${defined}}\n")
    set_source_files_properties(${folder}/${arg_TABLE}.cpp PROPERTIES OBJECT_DEPENDS "${compiled}")
    target_sources(${target} PRIVATE ${folder}/${arg_TABLE}.cpp ${compiled})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
