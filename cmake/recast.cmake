# Recast and Detour come with no CMake package.
add_library(ooze_recast INTERFACE)
find_path(RECAST_FOLDER Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
target_include_directories(ooze_recast SYSTEM INTERFACE ${RECAST_FOLDER})
foreach(part DetourCrowd Detour Recast)
    find_library(${part}_LIBRARY ${part} REQUIRED)
    target_link_libraries(ooze_recast INTERFACE ${${part}_LIBRARY})
endforeach()
