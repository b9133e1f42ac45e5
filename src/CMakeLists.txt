margent_require(highway HEADER hwy/highway.h APT libhwy-dev BREW highway CONDA libhwy)
margent_require(json HEADER nlohmann/json.hpp APT nlohmann-json3-dev BREW nlohmann-json
                CONDA nlohmann_json)
margent_require(xxhash HEADER xxhash.h APT libxxhash-dev BREW xxhash CONDA xxhash)
find_package(Threads REQUIRED)

set(c_api_sources c_api/cell.cpp c_api/learner.cpp c_api/machines.cpp c_api/model.cpp
                  c_api/nearest.cpp c_api/predictor.cpp c_api/status.cpp)
add_library(
  margent
  base/buffer.cpp
  base/executor.cpp
  base/message.cpp
  base/names.cpp
  base/quoting.cpp
  ${c_api_sources}
  cluster/centres.cpp
  cluster/cluster_sums.cpp
  cluster/fit.cpp
  cluster/lloyd.cpp
  cluster/merging.cpp
  cluster/model.cpp
  cluster/samples.cpp
  cluster/seeder.cpp
  compute/ops.cpp
  data/classes.cpp
  data/explanation.cpp
  data/feature_index.cpp
  data/matrix.cpp
  data/metrics.cpp
  data/validation.cpp
  decompose/basis.cpp
  decompose/centred_rows.cpp
  decompose/fit.cpp
  decompose/lanczos.cpp
  decompose/likeliest_rank.cpp
  decompose/model.cpp
  decompose/row_products.cpp
  decompose/sheet.cpp
  decompose/spectrum.cpp
  decompose/symmetric_eigen.cpp
  distributed/coordinator.cpp
  distributed/lead.cpp
  distributed/search.cpp
  distributed/shard.cpp
  distributed/share.cpp
  distributed/sums.cpp
  distributed/survey.cpp
  explain/evidence.cpp
  explain/explain.cpp
  explain/feature_votes.cpp
  explain/held_votes.cpp
  explain/roles.cpp
  explain/row_votes.cpp
  explain/target_weights.cpp
  io/container.cpp
  io/encoding_file.cpp
  io/files.cpp
  io/libsvm_file.cpp
  io/libsvm_line.cpp
  io/line_blocks.cpp
  io/libsvm_rows.cpp
  io/linear_file.cpp
  io/lines.cpp
  io/model_file.cpp
  io/online_file.cpp
  io/online_state.cpp
  io/step_file.cpp
  io/structure_file.cpp
  io/svm_file.cpp
  kernel/expansion.cpp
  kernel/feature_layout.cpp
  kernel/kernel_matrix.cpp
  kernel/packed_source.cpp
  kernel/packer.cpp
  kernel/precomputed_source.cpp
  kernel/shared_distances.cpp
  linear/best_subset.cpp
  linear/class_losses.cpp
  linear/column_descent.cpp
  linear/corner_step.cpp
  linear/curvature.cpp
  linear/design.cpp
  linear/dual_descent.cpp
  linear/dual_steps.cpp
  linear/fit.cpp
  linear/forms.cpp
  linear/gram.cpp
  linear/iterated_squares.cpp
  linear/layer.cpp
  linear/least_squares.cpp
  linear/losses.cpp
  linear/matrix_descent.cpp
  linear/model.cpp
  linear/narrowed.cpp
  linear/newton.cpp
  linear/norm_bound.cpp
  linear/novikoff.cpp
  linear/options.cpp
  linear/pseudo_inverse.cpp
  linear/residuals.cpp
  linear/row_table.cpp
  linear/running_hessian.cpp
  linear/scorer.cpp
  linear/separable.cpp
  linear/smooth_step.cpp
  linear/spectral.cpp
  linear/square.cpp
  linear/stepwise.cpp
  linear/training.cpp
  linear/walker.cpp
  neighbors/model.cpp
  neighbors/screen.cpp
  neighbors/searcher.cpp
  neighbors/tree.cpp
  neighbors/votes.cpp
  online/adaptive_learner.cpp
  online/committee.cpp
  online/core.cpp
  online/engine.cpp
  online/explanation.cpp
  online/kept_points.cpp
  online/knn_learner.cpp
  online/linear_voter.cpp
  online/live_block.cpp
  online/live_round.cpp
  online/live_solver.cpp
  online/memory.cpp
  online/metric.cpp
  online/online.cpp
  online/options.cpp
  online/points.cpp
  online/prequential.cpp
  online/projection.cpp
  online/reduction.cpp
  online/row_store.cpp
  online/scaler.cpp
  online/svm_learner.cpp
  online/variables.cpp
  optimize/active_set.cpp
  optimize/block_solver.cpp
  optimize/cholesky.cpp
  optimize/decomposition.cpp
  optimize/dual_problem.cpp
  optimize/dual_solver.cpp
  optimize/frontier.cpp
  optimize/minimize.cpp
  optimize/parking.cpp
  optimize/working_set.cpp
  pipeline/folding.cpp
  pipeline/lsa.cpp
  pipeline/model.cpp
  pipeline/polynomial.cpp
  pipeline/scaling.cpp
  pipeline/survey.cpp
  report/boundary.cpp
  report/chart.cpp
  report/contours.cpp
  report/page.cpp
  report/picture.cpp
  report/sample.cpp
  report/scores.cpp
  report/structure.cpp
  report/support_path.cpp
  report/view.cpp
  svm/assembly.cpp
  svm/calibration.cpp
  svm/check_parts.cpp
  svm/fit.cpp
  svm/formulation.cpp
  svm/linear_route.cpp
  svm/linear_weights.cpp
  svm/model.cpp
  svm/options.cpp
  svm/probability.cpp
  svm/voting.cpp
  svm/warm_start.cpp
  table/categories.cpp
  table/cells.cpp
  table/contents.cpp
  table/dates.cpp
  table/encoding.cpp
  table/headings.cpp
  table/locate.cpp
  table/plan.cpp
  table/prepare.cpp
  table/table.cpp
  table/table_model.cpp
  table/values.cpp
  text/features.cpp
  text/fit.cpp
  text/shares.cpp
  text/tokenizer.cpp
  text/vocabulary.cpp
  tools/conversion.cpp
  tools/folds.cpp
  tools/liblinear_conversion.cpp
  tools/liblinear_search.cpp
  tools/liblinear_text.cpp
  tools/liblinear_training.cpp
  tools/libsvm_conversion.cpp
  tools/libsvm_text.cpp
  tools/libsvm_training.cpp
  tools/range_scaling.cpp
  tools/range_text.cpp
  tools/text_file.cpp
  tools/tool_prediction.cpp
  tuning/exam.cpp
  tuning/folds.cpp
  tuning/held_out_votes.cpp
  tuning/kernel_examiner.cpp
  tuning/plain_examiner.cpp
  tuning/search.cpp
  tuning/space.cpp
  tuning/tune.cpp)
add_library(margent::margent ALIAS margent)

if(MARGENT_UNICODE)
  margent_embed(margent utf8proc HEADER utf8proc.h APT libutf8proc-dev
                OTHERWISE "configure with -DMARGENT_UNICODE=OFF, to read only ASCII text")
  target_sources(margent PRIVATE text/unicode.cpp)
else()
  target_sources(margent PRIVATE text/ascii_only.cpp)
endif()

# CMAKE_UNITY_BUILD compiles each folder as one file. Highway must include its file by itself.
set_target_properties(margent PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources margent SOURCES)
list(FILTER sources EXCLUDE REGEX "^compute/|\\.o$")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  if(MARGENT_ONE_UNIT AND NOT folder STREQUAL "c_api") # margent_c has its own copy of that.
    set(folder all)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# Even in an unoptimised build for a check, the vector loops must be inlined to be of any use.
set_source_files_properties(compute/ops.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:None>:-O1>"
                                                      SKIP_PRECOMPILE_HEADERS ON)

if(NOT CMAKE_UNITY_BUILD OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MARGENT_ONE_UNIT))
  # Reading these is most of the time that a small source takes to compile.
  target_precompile_headers(
    margent PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <filesystem>
    <functional> <map> <memory> <mutex> <numeric> <optional> <random> <ranges> <span> <sstream>
    <thread> <variant> <vector>)
endif()

# The public headers ask for less than the sources, as game engines set their own standard.
target_compile_features(margent PUBLIC cxx_std_20)
target_compile_definitions(margent PRIVATE MARGENT_VERSION="${PROJECT_VERSION}")
target_include_directories(
  margent
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
# What a C program must also link.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+|^m$")
if(LINUX AND MARGENT_STATIC_RUNTIME) # Debian's shared libc++ may be older than its headers.
  list(TRANSFORM cxx_runtime REPLACE "^c\\+\\+$" ":libc++.a")
endif()
list(TRANSFORM cxx_runtime PREPEND -l)
list(JOIN cxx_runtime " " cxx_runtime_flags)
set(MARGENT_RUNTIME_FLAGS "${cxx_runtime_flags}" PARENT_SCOPE)
target_link_libraries(
  margent
  PUBLIC Threads::Threads
  INTERFACE "$<$<LINK_LANGUAGE:C>:${cxx_runtime}>"
  PRIVATE "$<BUILD_INTERFACE:margent_highway>" "$<BUILD_INTERFACE:margent_json>"
          "$<BUILD_INTERFACE:margent_xxhash>")

if(EMSCRIPTEN)
  return() # A browser has no shared libraries.
endif()

# The C interface alone as a shared library, for engines that load plug-ins.
add_library(margent_c SHARED ${c_api_sources})
add_library(margent::c ALIAS margent_c)
target_include_directories(
  margent_c
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_link_libraries(margent_c PRIVATE "$<BUILD_INTERFACE:margent>"
                                        "$<BUILD_INTERFACE:margent_json>")
target_link_options(margent_c PRIVATE
                    "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/margent_c.map>")
margent_carry_runtime(margent_c)
set_target_properties(margent_c PROPERTIES EXPORT_NAME c EXCLUDE_FROM_ALL ${MARGENT_BUILD_PYTHON}
                                           INSTALL_RPATH "$ORIGIN")

set_target_properties(
  margent margent_c PROPERTIES VERSION ${PROJECT_VERSION}
                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
