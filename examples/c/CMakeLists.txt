# A project of its own, for an installed Windrow.
cmake_minimum_required(VERSION 3.22)
project(poisson LANGUAGES C)

find_package(windrow 0.2 REQUIRED COMPONENTS c)
add_executable(poisson poisson.c)
target_link_libraries(poisson PRIVATE windrow::c)
