set(MARGENT_GOOGLETEST_SOURCE "" CACHE PATH "Build GoogleTest from here instead of finding it")
if(MARGENT_GOOGLETEST_SOURCE)
  set(INSTALL_GTEST OFF)
  set(BUILD_GMOCK OFF)
  add_subdirectory("${MARGENT_GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -w -O0)
  set_target_properties(
    gtest PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                     "$<TARGET_PROPERTY:gtest,INTERFACE_INCLUDE_DIRECTORIES>")
else()
  find_package(GTest REQUIRED)
endif()

add_executable(margent_tests data_test.cpp executor_test.cpp io_test.cpp kernel_test.cpp
                             solver_test.cpp support.cpp threads_test.cpp)
target_include_directories(margent_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(margent_tests PRIVATE MODELS="${PROJECT_SOURCE_DIR}/tests/models")
target_compile_options(margent_tests PRIVATE -O1)
target_link_libraries(margent_tests PRIVATE margent::margent margent_xxhash GTest::gtest_main)

if(MARGENT_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot place its shadow memory under the widest address randomisation.
  set_target_properties(margent_tests PROPERTIES CROSSCOMPILING_EMULATOR "setarch;-R")
endif()
include(GoogleTest)
gtest_discover_tests(margent_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)

add_executable(margent_example "${PROJECT_SOURCE_DIR}/examples/cpp/classify.cpp")
target_link_libraries(margent_example PRIVATE margent::margent)
add_test(NAME Example.Classifies COMMAND margent_example)
set_tests_properties(Example.Classifies PROPERTIES PASS_REGULAR_EXPRESSION
                                                   "w = \\(0.5, 0.5\\), b = -2.*is -1")
