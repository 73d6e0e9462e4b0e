cmake_minimum_required(VERSION 3.25)
project(Hop LANGUAGES C)

find_package(Ooze 0.1 REQUIRED)
add_executable(hop hop.c)
target_link_libraries(hop PRIVATE Ooze::ooze)
