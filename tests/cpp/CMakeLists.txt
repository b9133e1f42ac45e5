set(MARGENT_GOOGLETEST_SOURCE "" CACHE PATH "Build GoogleTest from here instead of finding it")
if(MARGENT_GOOGLETEST_SOURCE)
  set(INSTALL_GTEST OFF)
  set(BUILD_GMOCK OFF)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  add_subdirectory("${MARGENT_GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -w -O0)
  set_target_properties(
    gtest PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                     "$<TARGET_PROPERTY:gtest,INTERFACE_INCLUDE_DIRECTORIES>")
else()
  find_package(GTest REQUIRED)
endif()

add_library(margent_test_support STATIC assorted.cpp audit.cpp c_support.cpp script.cpp support.cpp)
target_include_directories(margent_test_support PUBLIC "${PROJECT_SOURCE_DIR}/src")
if(MARGENT_SANITIZE STREQUAL "thread") # Those few tests spend their time in the library.
  target_compile_options(margent_test_support PUBLIC -O0)
else()
  target_compile_options(margent_test_support PUBLIC -O1)
endif()
target_link_libraries(margent_test_support PUBLIC margent::margent margent_xxhash GTest::gtest_main)

include(GoogleTest)
function(margent_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE margent_test_support)
  if(MARGENT_SANITIZE STREQUAL "thread")
    # ThreadSanitizer cannot place its shadow memory under the widest address randomisation.
    set_target_properties(${name} PROPERTIES CROSSCOMPILING_EMULATOR "setarch;-R")
  endif()
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

margent_add_tests(
  margent_tests
  c_learner_test.cpp
  c_model_test.cpp
  c_save_test.cpp
  data_test.cpp
  distributed_test.cpp
  executor_test.cpp
  explain_test.cpp
  io_test.cpp
  kernel_test.cpp
  linear_test.cpp
  lsa_test.cpp
  model_test.cpp
  online_adaptive_test.cpp
  online_bits_test.cpp
  online_budget_test.cpp
  online_input_test.cpp
  online_knn_test.cpp
  online_optimum_test.cpp
  online_work_test.cpp
  prequential_test.cpp
  solver_test.cpp
  structure_test.cpp
  table_model_test.cpp
  table_plan_test.cpp
  text_test.cpp
  threads_test.cpp
  tuning_test.cpp)
set_target_properties(margent_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(margent_tests PRIVATE MODELS="${PROJECT_SOURCE_DIR}/tests/models")

# These replace the allocation functions, so they are a program of their own. They test no threads.
if(NOT MARGENT_SANITIZE STREQUAL "thread")
  margent_add_tests(margent_allocation_tests allocation_test.cpp allocations.cpp)
  set_target_properties(margent_allocation_tests PROPERTIES UNITY_BUILD OFF)
  if(MARGENT_SANITIZE)
    target_compile_definitions(margent_allocation_tests PRIVATE SANITIZED)
  endif()
endif()

if(TARGET margent_cli_files AND NOT MARGENT_SANITIZE STREQUAL "thread")
  margent_add_tests(margent_fuzz_tests fuzz.cpp fuzz_test.cpp allocations.cpp)
  set_source_files_properties(allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(margent_fuzz_tests PRIVATE margent_cli_files margent_zlib)
endif()

add_executable(margent_example "${PROJECT_SOURCE_DIR}/examples/cpp/classify.cpp")
target_link_libraries(margent_example PRIVATE margent::margent)
add_test(NAME Example.Classifies COMMAND margent_example)
set_tests_properties(Example.Classifies PROPERTIES PASS_REGULAR_EXPRESSION
                                                   "w = \\(0.5, 0.5\\), b = -2.*is -1")

enable_language(C)
add_executable(margent_duel "${PROJECT_SOURCE_DIR}/examples/c/duel.c")
set_target_properties(margent_duel PROPERTIES C_STANDARD 23 C_EXTENSIONS OFF)
target_compile_options(margent_duel PRIVATE -pedantic)
target_link_libraries(margent_duel PRIVATE margent::margent)
add_test(NAME Example.AShortMemoryWinsTheDuel COMMAND margent_duel)
set_tests_properties(
  Example.AShortMemoryWinsTheDuel
  PROPERTIES PASS_REGULAR_EXPRESSION "cycles back +[7-9][0-9]% +[1-4]?[0-9]%.*after 3 of 3 changes"
             FAIL_REGULAR_EXPRESSION "Sanitizer")
