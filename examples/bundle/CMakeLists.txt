cmake_minimum_required(VERSION 3.20)
project(bundle C)

include(../../cmake/FSmooth.cmake)
fsmooth_add_library(bundle_kernel bundle.fs)

add_executable(bundle main.c)
target_link_libraries(bundle PRIVATE bundle_kernel)
