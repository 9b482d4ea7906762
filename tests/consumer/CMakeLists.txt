# A project of its own, built against the installed library.
cmake_minimum_required(VERSION 3.25)
project(Rings LANGUAGES CXX)
find_package(odescope 0.2 REQUIRED)
add_executable(rings rings.cpp)
target_link_libraries(rings PRIVATE odescope::core)
