# What the programs need beyond the library's dependencies.
set(generated ${PROJECT_BINARY_DIR}/dependencies)

ooze_dependency(cli11 OUTSIDE_LIBRARY PACKAGE CLI11 ALIAS CLI11::CLI11
    REPOSITORY CLIUtils/CLI11 TAG v2.1.2 NOTICE LICENSE INCLUDE include)
ooze_dependency(json OUTSIDE_LIBRARY PACKAGE nlohmann_json ALIAS nlohmann_json::nlohmann_json
    REPOSITORY nlohmann/json TAG v3.11.2 NOTICE LICENSE.MIT INCLUDE include)
ooze_dependency(toml OUTSIDE_LIBRARY PACKAGE tomlplusplus ALIAS tomlplusplus::tomlplusplus
    REPOSITORY marzer/tomlplusplus TAG v3.3.0 NOTICE LICENSE INCLUDE include)
ooze_dependency(pugixml OUTSIDE_LIBRARY PACKAGE pugixml ALIAS pugixml::pugixml
    REPOSITORY zeux/pugixml TAG v1.13 NOTICE LICENSE.md INCLUDE src SOURCES src/pugixml.cpp)
# Unless fdopen is a macro, this zlib takes macOS for the classic Mac OS, and defines it away.
ooze_dependency(zlib OUTSIDE_LIBRARY PACKAGE ZLIB ALIAS ZLIB::ZLIB
    REPOSITORY madler/zlib TAG v1.2.13 NOTICE LICENSE INCLUDE . SOURCES *.c
    OPTIONS $<$<BOOL:${UNIX}>:HAVE_UNISTD_H> $<$<BOOL:${APPLE}>:fdopen=fdopen>)
ooze_dependency(webp OUTSIDE_LIBRARY MODULES libwebp libwebpmux
    REPOSITORY webmproject/libwebp TAG v1.2.4 NOTICE COPYING INCLUDE . src
    SOURCES sharpyuv/*.c src/dec/*.c src/dsp/*.c src/enc/*.c src/mux/*.c src/utils/*.c OPTIONS WEBP_USE_THREAD)
ooze_dependency(bullet OUTSIDE_LIBRARY MODULES bullet-float64
    REPOSITORY bulletphysics/bullet3 TAG 3.24 NOTICE LICENSE.txt INCLUDE src SOURCES src/bt*All.cpp
    DEFINE BT_USE_DOUBLE_PRECISION)

# Only Unicode's own encodings are used, and they need none of ICU's data. These files are all that they link.
set(icu_files appendable bytesinkutil bytestream bytestrie charstr cmemory cstring edits localebuilder locid loclikely
    locmap patternprops propname putil resource stringpiece uarrsort ucln_cmn ucmndata ucnv ucnv_bld ucnv_cb ucnv_cnv
    ucnv_err ucnv_io ucnv_u* ucnvbocu ucnvlat1 ucnvscsu ucol_swp udata* uenum uhash uinvchar uloc* umapfile umath umutex
    unistr unistr_cnv uobject uresbund uresdata uscript_props ustr_cnv ustrenum ustrfmt ustring ustrtrns utf_impl util
    utrace utrie_swap uvector wintz)
list(TRANSFORM icu_files REPLACE ".+" "icu4c/source/common/\\0.cpp")
ooze_dependency(icu OUTSIDE_LIBRARY PACKAGE ICU COMPONENTS uc data ALIAS ICU::uc ICU::data
    REPOSITORY unicode-org/icu TAG release-72-1 NOTICE icu4c/LICENSE INCLUDE icu4c/source/common
    SOURCES icu4c/source/stubdata/stubdata.cpp ${icu_files}
    DEFINE U_STATIC_IMPLEMENTATION OPTIONS U_COMMON_IMPLEMENTATION UCONFIG_NO_LEGACY_CONVERSION=1 U_ENABLE_DYLOAD=0)

ooze_dependency(stb OUTSIDE_LIBRARY MODULES stb
    REPOSITORY nothings/stb TAG 8b5f1f3 NOTICE LICENSE INCLUDE . SOURCES stb_image.h)
if(stb_SOURCE)
    set(text "")
    foreach(part IMAGE IMAGE_RESIZE IMAGE_WRITE RECT_PACK)
        string(TOLOWER ${part} header)
        string(APPEND text "#define STB_${part}_IMPLEMENTATION\n#include <stb_${header}.h>\n")
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/stb.c CONTENT "${text}")
    target_sources(ooze_stb PRIVATE ${generated}/stb.c)
endif()

ooze_dependency(pcre2 OUTSIDE_LIBRARY MODULES libpcre2-8
    REPOSITORY PCRE2Project/pcre2 TAG pcre2-10.42 NOTICE LICENCE INCLUDE src SOURCES src/pcre2_*.c
    EXCLUDE "dftables|fuzzsupport|jit_match|jit_misc|jit_test|printint|ucptables"
    DEFINE PCRE2_STATIC OPTIONS HAVE_CONFIG_H HAVE_MEMMOVE PCRE2_CODE_UNIT_WIDTH=8 SUPPORT_JIT SUPPORT_PCRE2_8)
if(pcre2_SOURCE)
    foreach(file config.h.generic pcre2.h.generic pcre2_chartables.c.dist)
        cmake_path(GET file STEM LAST_ONLY name)
        configure_file(${pcre2_SOURCE}/src/${file} ${generated}/pcre2/${name} COPYONLY)
    endforeach()
    target_sources(ooze_pcre2 PRIVATE ${generated}/pcre2/pcre2_chartables.c)
    target_include_directories(ooze_pcre2 SYSTEM PUBLIC ${generated}/pcre2)
endif()

ooze_dependency(draco OUTSIDE_LIBRARY MODULES draco
    REPOSITORY google/draco TAG 1.5.5 NOTICE LICENSE INCLUDE src
    SOURCES src/draco/attributes/*.cc src/draco/compression/*.cc src/draco/compression/*/*.cc src/draco/core/*.cc
        src/draco/mesh/corner_table.cc src/draco/mesh/mesh.cc src/draco/mesh/mesh_attribute_corner_table.cc
        src/draco/mesh/mesh_misc_functions.cc src/draco/metadata/*.cc src/draco/point_cloud/point_cloud.cc
    EXCLUDE "test|kd_tree|_encoder|encode\\.cc|_encoding")
if(draco_SOURCE)
    set(features MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
    list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
    string(JOIN "" text ${features})
    file(CONFIGURE OUTPUT ${generated}/draco/draco/draco_features.h CONTENT "${text}")
    target_include_directories(ooze_draco SYSTEM PUBLIC ${generated}/draco)
    set_target_properties(ooze_draco PROPERTIES UNITY_BUILD ${OOZE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endif()

ooze_dependency(assimp OUTSIDE_LIBRARY PACKAGE assimp ALIAS assimp::assimp
    REPOSITORY assimp/assimp TAG v5.2.5 NOTICE LICENSE
    INCLUDE include . code contrib contrib/rapidjson/include contrib/utf8cpp/source
    SOURCES code/AssetLib/FBX/*.cpp code/AssetLib/Obj/*.cpp code/AssetLib/STL/*.cpp code/AssetLib/glTF*/*.cpp code/CApi/*.cpp
        code/Common/*.cpp code/Material/*.cpp code/PostProcessing/ConvertToLHProcess.cpp code/PostProcessing/ProcessHelper.cpp
        code/PostProcessing/ArmaturePopulate.cpp code/PostProcessing/TriangulateProcess.cpp
        code/PostProcessing/ValidateDataStructure.cpp
    EXCLUDE "Export|ZipArchive"
    OPTIONS ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB ASSIMP_BUILD_NO_PBRT_EXPORTER RAPIDJSON_HAS_STDSTRING=1
        RAPIDJSON_NOMEMBERITERATORCLASS)
if(assimp_SOURCE)
    # Every importer and step that is not compiled must be turned off by name.
    file(STRINGS ${assimp_SOURCE}/code/Common/ImporterRegistry.cpp importers REGEX "ASSIMP_BUILD_NO_")
    file(STRINGS ${assimp_SOURCE}/code/Common/PostStepRegistry.cpp steps REGEX "ASSIMP_BUILD_NO_")
    string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" unused "${importers};${steps}")
    list(FILTER unused EXCLUDE REGEX "_NO_(FBX|OBJ|STL|ARMATUREPOPULATE|GLTF[12]?|TRIANGULATE|VALIDATEDS)_")
    target_compile_definitions(ooze_assimp PRIVATE ${unused})
    block()
        set(GIT_COMMIT_HASH 0)
        set(ASSIMP_VERSION_MAJOR 5)
        set(ASSIMP_VERSION_MINOR 2)
        set(ASSIMP_VERSION_PATCH 5)
        set(ASSIMP_PACKAGE_VERSION 0)
        configure_file(${assimp_SOURCE}/revision.h.in ${generated}/assimp/revision.h)
        configure_file(${assimp_SOURCE}/include/assimp/config.h.in ${generated}/assimp/assimp/config.h)
    endblock()
    target_include_directories(ooze_assimp SYSTEM PUBLIC ${generated}/assimp)
    target_link_libraries(ooze_assimp PRIVATE ooze_zlib)
    set_target_properties(ooze_assimp PROPERTIES CXX_STANDARD 17)
endif()

foreach(name assimp bullet draco icu)
    if(${name}_SOURCE)
        ooze_optimise_lightly(ooze_${name})
    endif()
endforeach()
