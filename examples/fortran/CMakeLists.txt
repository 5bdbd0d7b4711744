# A project of its own, for an installed Windrow.
cmake_minimum_required(VERSION 3.22)
project(poisson LANGUAGES Fortran)

find_package(windrow 0.2 REQUIRED COMPONENTS c)
add_executable(poisson poisson.f90 ${windrow_FORTRAN_MODULE})
target_link_libraries(poisson PRIVATE windrow::c)
