# The playground: the library as WebAssembly, and the page that calls it, in build/web/site.

set(glue exchange.cpp fits.cpp stream.cpp)
if(NOT EMSCRIPTEN)
  # Only so that clang-tidy knows how to read these.
  add_library(margent_web OBJECT EXCLUDE_FROM_ALL ${glue})
  target_link_libraries(margent_web PRIVATE margent::margent)
  return()
endif()

add_executable(margent_web ${glue})

# A `Model` can hold classes of other folders too. The page never makes one, so their functions are
# left undefined, which spares a quarter of the build.
set(folders base compute data explain kernel linear online optimize pipeline svm)
target_link_options(margent_web PRIVATE -sERROR_ON_UNDEFINED_SYMBOLS=0
                                       -sWARN_ON_UNDEFINED_SYMBOLS=0)
get_target_property(sources margent SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  if(NOT folder IN_LIST folders)
    continue()
  endif()
  target_sources(margent_web PRIVATE "${PROJECT_SOURCE_DIR}/src/${source}")
  if(NOT folder STREQUAL "compute")
    set_source_files_properties("${PROJECT_SOURCE_DIR}/src/${source}" PROPERTIES UNITY_GROUP library)
  endif()
endforeach()
set_source_files_properties(${glue} PROPERTIES UNITY_GROUP web)
set_target_properties(margent margent_web PROPERTIES POSITION_INDEPENDENT_CODE OFF)
set_target_properties(margent PROPERTIES EXCLUDE_FROM_ALL ON)

# Highway's folder may be /usr/include, whose other headers are for the host.
set(highway "${CMAKE_CURRENT_BINARY_DIR}/highway")
file(MAKE_DIRECTORY "${highway}")
file(CREATE_LINK "${MARGENT_highway_INCLUDE}/hwy" "${highway}/hwy" SYMBOLIC)
file(STRINGS "${highway}/hwy/ops/wasm_128-inl.h" doubles REGEX "wasm_f64x2_splat")
if(doubles)
  target_compile_options(margent_web PRIVATE -msimd128)
else()
  message(NOTICE "margent: this Highway has no vectors of doubles for WebAssembly, so the "
                 "playground will be slower than with a current release")
endif()

set(site "${PROJECT_BINARY_DIR}/site")
target_compile_definitions(margent_web PRIVATE MARGENT_VERSION="${PROJECT_VERSION}")
target_compile_options(margent_web PRIVATE -fwasm-exceptions)
target_include_directories(margent_web PRIVATE ../include ../src)
target_include_directories(margent_web SYSTEM PRIVATE "${highway}")
target_link_options(
  margent_web PRIVATE -fwasm-exceptions --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web
  -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
  -sEXPORTED_RUNTIME_METHODS=HEAPF64,UTF8ToString
  -O1 # Higher levels run Binaryen, and conda-forge's is too old for its Emscripten.
  -sASSERTIONS) # conda-forge ships only this form of the C library, and building one takes 20 s.
set_target_properties(margent_web PROPERTIES OUTPUT_NAME margent RUNTIME_OUTPUT_DIRECTORY "${site}"
                                             UNITY_BUILD_MODE GROUP)

add_custom_target(margent_page ALL COMMAND "${CMAKE_COMMAND}" -E copy_directory_if_different
                                           "${CMAKE_CURRENT_SOURCE_DIR}/page" "${site}")
