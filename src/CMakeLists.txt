margent_require(highway HEADER hwy/highway.h APT libhwy-dev BREW highway CONDA libhwy)
margent_require(json HEADER nlohmann/json.hpp APT nlohmann-json3-dev BREW nlohmann-json
                CONDA nlohmann_json)
margent_require(xxhash HEADER xxhash.h APT libxxhash-dev BREW xxhash CONDA xxhash)
find_package(Threads REQUIRED)

add_library(
  margent
  base/buffer.cpp
  base/executor.cpp
  base/names.cpp
  compute/ops.cpp
  data/classes.cpp
  data/feature_index.cpp
  data/matrix.cpp
  data/metrics.cpp
  data/validation.cpp
  io/container.cpp
  io/files.cpp
  io/libsvm_file.cpp
  io/libsvm_line.cpp
  io/model_file.cpp
  kernel/expansion.cpp
  kernel/feature_layout.cpp
  kernel/kernel_matrix.cpp
  kernel/packed_source.cpp
  kernel/packer.cpp
  kernel/precomputed_source.cpp
  optimize/active_set.cpp
  optimize/block_solver.cpp
  optimize/cholesky.cpp
  optimize/decomposition.cpp
  optimize/dual_problem.cpp
  optimize/dual_solver.cpp
  optimize/frontier.cpp
  optimize/parking.cpp
  optimize/working_set.cpp
  pipeline/model.cpp
  pipeline/scaling.cpp
  svm/calibration.cpp
  svm/check_parts.cpp
  svm/fit.cpp
  svm/formulation.cpp
  svm/linear_weights.cpp
  svm/model.cpp
  svm/options.cpp
  svm/probability.cpp
  svm/voting.cpp
  svm/warm_start.cpp)
add_library(margent::margent ALIAS margent)

target_compile_features(margent PUBLIC cxx_std_20)
target_compile_definitions(margent PRIVATE MARGENT_VERSION="${PROJECT_VERSION}")
target_include_directories(
  margent
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_link_libraries(
  margent
  PUBLIC Threads::Threads
  PRIVATE "$<BUILD_INTERFACE:margent_highway>" "$<BUILD_INTERFACE:margent_json>"
          "$<BUILD_INTERFACE:margent_xxhash>")
set_target_properties(
  margent PROPERTIES VERSION ${PROJECT_VERSION}
                     SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
