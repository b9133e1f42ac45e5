margent_require(cli11 HEADER CLI/CLI.hpp APT libcli11-dev BREW cli11 CONDA cli11)
margent_require(fmt HEADER fmt/format.h APT libfmt-dev BREW fmt CONDA fmt)
margent_require(zlib HEADER zlib.h LIBRARY z APT zlib1g-dev BREW zlib CONDA zlib)
margent_require(lzma HEADER lzma.h LIBRARY lzma APT liblzma-dev BREW xz CONDA liblzma-devel)
margent_require(bzip2 HEADER bzlib.h LIBRARY bz2 APT libbz2-dev BREW bzip2 CONDA bzip2)
margent_require(minizip HEADER minizip/unzip.h LIBRARY minizip APT libminizip-dev BREW minizip
                CONDA minizip)
margent_require(expat HEADER expat.h LIBRARY expat APT libexpat1-dev BREW expat CONDA expat)
find_package(Iconv REQUIRED)

# Reading and writing files, apart from the commands so that the fuzz tests can link it.
add_library(
  margent_cli_files STATIC
  files/cell_dates.cpp
  files/cell_numbers.cpp
  files/cell_splitter.cpp
  files/cell_values.cpp
  files/column_cells.cpp
  files/columns.cpp
  files/csv_reader.cpp
  files/data_file.cpp
  files/decoders.cpp
  files/documents.cpp
  files/input.cpp
  files/labels.cpp
  files/output.cpp
  files/output_file.cpp
  files/sheet_text.cpp
  files/stream_input.cpp
  files/table_arguments.cpp
  files/table_block.cpp
  files/table_habits.cpp
  files/table_layout.cpp
  files/table_reader.cpp
  files/table_sample.cpp
  files/text_columns.cpp
  files/text_labels.cpp
  files/text_table.cpp
  files/workbook.cpp
  files/zipped_xml.cpp)
target_compile_definitions(margent_cli_files PUBLIC FMT_HEADER_ONLY)
target_include_directories(margent_cli_files INTERFACE files)
target_link_libraries(
  margent_cli_files
  PUBLIC margent::margent margent_fmt margent_json margent_xxhash
  PRIVATE margent_minizip margent_expat margent_zlib margent_lzma margent_bzip2 Iconv::Iconv)

add_executable(
  margent_cli
  answers.cpp
  catalogue.cpp
  checkpoint.cpp
  completion.cpp
  convert.cpp
  describe.cpp
  describe_linear.cpp
  describe_plan.cpp
  describe_rule.cpp
  describe_structure.cpp
  describe_tuning.cpp
  evaluate.cpp
  explain.cpp
  explain_flags.cpp
  flags.cpp
  grid.cpp
  inspect.cpp
  libsvm_chunks.cpp
  main.cpp
  manual_page.cpp
  model_command_flags.cpp
  model_flags.cpp
  model_input.cpp
  page_file.cpp
  predict.cpp
  prediction_file.cpp
  results.cpp
  roles.cpp
  scores.cpp
  scores_text.cpp
  separable.cpp
  steps.cpp
  stream.cpp
  stream_options.cpp
  structure.cpp
  structure_flags.cpp
  tool_predict.cpp
  tool_scale.cpp
  tool_train.cpp
  tools.cpp
  topics.cpp
  train.cpp
  train_flags.cpp
  train_options.cpp
  train_steps.cpp
  training_rows.cpp
  training_set.cpp
  tune.cpp)
target_link_libraries(margent_cli PRIVATE margent_cli_files margent::margent margent_cli11)
set_target_properties(margent_cli margent_cli_files PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(margent_cli PROPERTIES OUTPUT_NAME margent
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(MARGENT_SANITIZE)
  target_compile_options(margent_cli PRIVATE -O0) # Optimising the checks takes minutes.
endif()
if(BUILD_SHARED_LIBS)
  set_target_properties(margent_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
endif()
margent_carry_runtime(margent_cli)
install(TARGETS margent_cli)

# The command writes its own manual page and completion scripts.
function(margent_describe file destination)
  set(path "${CMAKE_CURRENT_BINARY_DIR}/${file}")
  add_custom_command(TARGET margent_cli POST_BUILD COMMAND margent_cli ${ARGN} > "${path}"
                     BYPRODUCTS "${path}")
  install(FILES "${path}" DESTINATION "${destination}")
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  margent_describe(margent.1 "${CMAKE_INSTALL_MANDIR}/man1" manual)
  margent_describe(margent "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" completion bash)
  margent_describe(_margent "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" completion zsh)
  margent_describe(margent.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" completion fish)
endif()
