add_executable(ooze_package_check package_check.c)
target_link_libraries(ooze_package_check PRIVATE Ooze::ooze)
# Windows finds a DLL beside the program.
set_target_properties(ooze_package_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME walk COMMAND ooze_package_check cpu)
add_test(NAME save COMMAND ooze_package_check save walk.ooze)
add_test(NAME load COMMAND ooze_package_check load walk.ooze)
set_tests_properties(save PROPERTIES FIXTURES_SETUP snapshot)
set_tests_properties(load PROPERTIES FIXTURES_REQUIRED snapshot)
