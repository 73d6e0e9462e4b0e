# volk defines a variable with the name of each Vulkan function. In a static library, those would take the place of a
# host's own Vulkan, so they are given a prefix.
execute_process(COMMAND ${NM} --defined-only --extern-only ${ARCHIVE} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " (vk|volk)[A-Za-z0-9]+\n" names "${symbols}")
list(TRANSFORM names REPLACE " (.+)\n" "\\1 ooze_own_\\1\n")
file(WRITE ${ARCHIVE}.names ${names})
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names ${ARCHIVE} COMMAND_ERROR_IS_FATAL ANY)
