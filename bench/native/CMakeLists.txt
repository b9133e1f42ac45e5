add_executable(margent_limits limits.cpp)
target_include_directories(margent_limits PRIVATE "${PROJECT_SOURCE_DIR}/src")
# Its own loops find what this very processor can do.
target_compile_options(margent_limits PRIVATE -march=native -ffp-contract=fast)

add_executable(margent_interfaces interfaces.cpp)

foreach(program margent_limits margent_interfaces)
  target_link_libraries(${program} PRIVATE margent::margent)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()
