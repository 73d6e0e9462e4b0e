# For code in which little time is spent, so that more optimisation would cost the build more than it saves the run.
function(ooze_optimise_lightly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Checked>:-O0>)
    endif()
endfunction()

# Most of a file's time would go in reading these. scripts/lint reads each file without them.
function(ooze_precompile target)
    set(headers algorithm array chrono cmath deque functional map memory memory_resource numeric optional random span string
        variant vector fmt/format.h glm/glm.hpp glm/gtc/quaternion.hpp glm/gtc/type_ptr.hpp ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Compiles each folder's files as one, which reads the headers and makes the templates once. Highway includes a file of
# kernels again for each instruction set, so those stay apart.
function(ooze_unite target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[^/].*\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "^(crawl|goo/cpu|soft)/[a-z_]*kernels")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "in_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${OOZE_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
endfunction()
