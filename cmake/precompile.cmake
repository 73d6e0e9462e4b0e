# Most of a file's time would go in reading these. scripts/lint reads each file without them.
function(ooze_precompile target)
    set(headers algorithm array chrono cmath deque functional map memory memory_resource numeric optional random span string
        variant vector fmt/core.h glm/glm.hpp glm/gtc/quaternion.hpp glm/gtc/type_ptr.hpp ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
