# For code in which little time is spent, so that more optimisation would cost the build more than it saves the run.
function(ooze_optimise_lightly target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
endfunction()

# Most of a file's time would go in reading these. scripts/lint reads each file without them.
function(ooze_precompile target)
    set(headers algorithm array chrono cmath deque functional map memory memory_resource numeric optional random span string
        variant vector fmt/core.h glm/glm.hpp glm/gtc/quaternion.hpp glm/gtc/type_ptr.hpp ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
