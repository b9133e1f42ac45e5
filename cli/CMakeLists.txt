margent_require(cli11 HEADER CLI/CLI.hpp APT libcli11-dev BREW cli11 CONDA cli11)
margent_require(fmt HEADER fmt/format.h APT libfmt-dev BREW fmt CONDA fmt)
margent_require(zlib HEADER zlib.h LIBRARY z APT zlib1g-dev BREW zlib CONDA zlib)
margent_require(lzma HEADER lzma.h LIBRARY lzma APT liblzma-dev BREW xz CONDA liblzma-devel)
margent_require(bzip2 HEADER bzlib.h LIBRARY bz2 APT libbz2-dev BREW bzip2 CONDA bzip2)
margent_require(csv HEADER csv.h LIBRARY csv APT libcsv-dev BREW libcsv CONDA libcsv)
find_package(Iconv REQUIRED)

add_executable(
  margent_cli
  cells.cpp
  checkpoint.cpp
  csv_reader.cpp
  decoders.cpp
  describe_linear.cpp
  evaluate.cpp
  input.cpp
  inspect.cpp
  labels.cpp
  main.cpp
  output.cpp
  predict.cpp
  prediction_file.cpp
  separable.cpp
  stream.cpp
  stream_input.cpp
  stream_options.cpp
  train.cpp
  train_flags.cpp
  train_options.cpp)
target_compile_definitions(margent_cli PRIVATE FMT_HEADER_ONLY)
target_link_libraries(margent_cli PRIVATE margent::margent margent_cli11 margent_fmt margent_json
                                          margent_zlib margent_lzma margent_bzip2 margent_csv
                                          Iconv::Iconv)
set_target_properties(margent_cli PROPERTIES OUTPUT_NAME margent
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(BUILD_SHARED_LIBS)
  set_target_properties(margent_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
endif()
install(TARGETS margent_cli)
