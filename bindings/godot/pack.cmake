# Lays out addons/ooze beside ZIP, and zips it. Give either PLUGINS, which need nothing, and a folder of LICENSES; or
# NATIVE, a plugin whose libraries and their licences are taken from this machine.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET ZIP PARENT_PATH top)
set(addon ${top}/addons/ooze)
file(REMOVE_RECURSE ${addon})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/addon/ ${CMAKE_CURRENT_LIST_DIR}/../../LICENSE DESTINATION ${addon})
file(MAKE_DIRECTORY ${addon}/bin ${addon}/licenses)
if(NATIVE)
    execute_process(COMMAND strip --strip-unneeded -o ${addon}/bin/libooze_godot.so ${NATIVE} COMMAND_ERROR_IS_FATAL ANY)
    # Every Linux that runs Godot has its own of these.
    file(GET_RUNTIME_DEPENDENCIES MODULES ${NATIVE} RESOLVED_DEPENDENCIES_VAR libraries
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
else()
    set(PROCESSOR x86_64)
    file(COPY ${PLUGINS} DESTINATION ${addon}/bin)
    file(COPY ${LICENSES}/ DESTINATION ${addon}/licenses)
endif()
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} real)
    file(COPY_FILE ${real} ${addon}/bin/${name})
    list(APPEND dependencies "\"bin/${name}\": \"\"")
    execute_process(COMMAND dpkg-query --search ${real} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(COPY_FILE /usr/share/doc/${package}/copyright ${addon}/licenses/${package}.txt)
    else()
        message(WARNING "Found no licence for ${name}; add it to addons/ooze/licenses before you ship")
    endif()
endforeach()

# Godot copies the dependencies into an export.
list(JOIN dependencies ", " dependencies)
string(REPLACE aarch64 arm64 architecture ${PROCESSOR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/addon/ooze.gdextension ${addon}/ooze.gdextension @ONLY)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${ZIP}.part --format=zip addons WORKING_DIRECTORY ${top}
    COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${ZIP}.part ${ZIP})
