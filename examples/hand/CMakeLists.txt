cmake_minimum_required(VERSION 3.20)
project(hand CXX)

include(../../cmake/FSmooth.cmake)
fsmooth_add_library(hand_kernel hand.fs)

add_executable(hand main.cpp)
target_compile_features(hand PRIVATE cxx_std_11)
target_link_libraries(hand PRIVATE hand_kernel)
