# A project of its own, in C alone, which uses an installed margent.
cmake_minimum_required(VERSION 4.4)
project(duel LANGUAGES C)
set(CMAKE_C_STANDARD 23)

find_package(margent REQUIRED)
add_executable(duel duel.c)
target_link_libraries(duel PRIVATE margent::margent)

# The same against the shared library, which holds only the C interface.
add_executable(duel_shared duel.c)
target_link_libraries(duel_shared PRIVATE margent::c)
