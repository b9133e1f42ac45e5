# A project of its own, which uses an installed margent.
cmake_minimum_required(VERSION 4.4)
project(classify LANGUAGES CXX)

find_package(margent REQUIRED)
add_executable(classify classify.cpp)
target_link_libraries(classify PRIVATE margent::margent)
