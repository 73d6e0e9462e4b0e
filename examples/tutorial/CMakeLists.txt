cmake_minimum_required(VERSION 3.25)
project(Tutorial LANGUAGES C)

find_package(Ooze 0.1 REQUIRED)
add_executable(tutorial tutorial.c)
target_link_libraries(tutorial PRIVATE Ooze::ooze)
