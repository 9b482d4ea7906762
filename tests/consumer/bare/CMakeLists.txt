# A project that uses only the numerical core, on a machine without Qt or protobuf.
cmake_minimum_required(VERSION 3.25)
project(Bare CXX)
set(CMAKE_DISABLE_FIND_PACKAGE_Qt6 ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Protobuf ON)
find_package(odescope 0.2 REQUIRED COMPONENTS numerics)
add_executable(bare bare.cpp)
target_link_libraries(bare PRIVATE odescope::numerics)
