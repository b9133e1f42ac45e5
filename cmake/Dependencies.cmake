# Finds the libraries that margent is built on, so that a compiler is all a user needs.

include("${CMAKE_CURRENT_LIST_DIR}/Unpack.cmake")

# Defines the target margent_NAME for a library with the given header and, if it is not
# header-only, the given LIBRARY.
function(margent_require name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;LIBRARY;APT;BREW;CONDA" "")
  foreach(attempt installed unpacked)
    find_path(MARGENT_${name}_INCLUDE "${arg_HEADER}"
              PATHS "${MARGENT_UNPACKED}/usr/include" "$ENV{CONDA_PREFIX}/include")
    if(MARGENT_${name}_INCLUDE OR attempt STREQUAL "unpacked")
      break()
    endif()
    margent_unpack_package(${arg_APT})
  endforeach()
  if(NOT MARGENT_${name}_INCLUDE)
    message(FATAL_ERROR "margent needs ${arg_HEADER}. Install it with one of:\n"
                        "  sudo apt-get install ${arg_APT}\n"
                        "  brew install ${arg_BREW}\n"
                        "  conda install -c conda-forge ${arg_CONDA}")
  endif()

  add_library(margent_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(margent_${name} INTERFACE "${MARGENT_${name}_INCLUDE}")
  if(arg_LIBRARY)
    # An unpacked package has only the static library.
    find_library(MARGENT_${name}_LIBRARY NAMES ${arg_LIBRARY} lib${arg_LIBRARY}.a REQUIRED
                 HINTS "${MARGENT_${name}_INCLUDE}/../lib"
                 PATH_SUFFIXES "${CMAKE_LIBRARY_ARCHITECTURE}")
    target_link_libraries(margent_${name} INTERFACE "${MARGENT_${name}_LIBRARY}")
  endif()
endfunction()

# Makes the objects of libNAME.a part of the target, so that nobody who links an installed margent
# has to find it. OTHERWISE says how to build without it.
function(margent_embed target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "HEADER;APT;OTHERWISE" "")
  foreach(attempt installed unpacked)
    find_library(MARGENT_${name}_ARCHIVE lib${name}.a
                 PATHS "${MARGENT_UNPACKED}/usr/lib" "$ENV{CONDA_PREFIX}/lib"
                 PATH_SUFFIXES "${CMAKE_LIBRARY_ARCHITECTURE}")
    if(MARGENT_${name}_ARCHIVE OR attempt STREQUAL "unpacked")
      break()
    endif()
    margent_unpack_package(${arg_APT})
  endforeach()
  set(archive "${MARGENT_${name}_ARCHIVE}")
  if(NOT archive)
    message(FATAL_ERROR "margent needs the static library lib${name}.a. Do one of these:\n"
                        "  sudo apt-get install ${arg_APT}\n"
                        "  build ${name}, and add its prefix to CMAKE_PREFIX_PATH\n"
                        "  ${arg_OTHERWISE}")
  endif()

  # Only the header that came with the archive is sure to lay out its structures in the same way.
  file(REAL_PATH "${archive}" archive)
  cmake_path(GET archive PARENT_PATH libraries)
  find_file(MARGENT_${name}_HEADER "${arg_HEADER}" REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            PATHS "${libraries}/../include" "${libraries}/../../include")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  configure_file("${MARGENT_${name}_HEADER}" "${folder}/${arg_HEADER}" COPYONLY)
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")

  execute_process(COMMAND "${CMAKE_AR}" t "${archive}" OUTPUT_VARIABLE members
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${CMAKE_AR}" x "${archive}" WORKING_DIRECTORY "${folder}"
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+\\.o" objects "${members}")
  list(TRANSFORM objects PREPEND "${folder}/")
  target_sources(${target} PRIVATE ${objects})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${archive}")
endfunction()

# Lets the target run on a system whose C++ runtime is older than the compiler's. With a shared
# libmargent, exceptions would cross between two runtimes. Call it after linking margent directly.
function(margent_carry_runtime target)
  if(MARGENT_STATIC_RUNTIME AND LINUX AND NOT (BUILD_SHARED_LIBS OR MARGENT_SANITIZE
                                               OR CMAKE_CROSSCOMPILING))
    target_link_options(${target} PRIVATE -static-libstdc++)
    # The runtime's arithmetic helpers go in too. The unwinder stays shared, as a process needs one.
    target_link_libraries(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-l:libstdc++.a;-lgcc>")
  endif()
endfunction()
