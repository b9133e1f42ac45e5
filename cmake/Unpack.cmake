# Unpacks a Debian or Ubuntu package into the build folder.

option(MARGENT_FETCH_DEPENDENCIES
       "Unpack missing Debian or Ubuntu packages into the build folder (needs no root)" ON)

set(MARGENT_UNPACKED "${PROJECT_BINARY_DIR}/dependencies")

# For the architecture MARGENT_APT_ARCHITECTURE, if a toolchain file has set that.
function(margent_unpack_package package)
  find_program(APT_GET apt-get)
  find_program(DPKG_DEB dpkg-deb)
  if(NOT MARGENT_FETCH_DEPENDENCIES OR NOT APT_GET OR NOT DPKG_DEB)
    return()
  endif()
  message(NOTICE "margent: unpacking ${package} into the build folder "
                 "(-DMARGENT_FETCH_DEPENDENCIES=OFF forbids this)")
  set(downloads "${MARGENT_UNPACKED}/downloads")
  file(MAKE_DIRECTORY "${downloads}/lists/partial")
  if(MARGENT_APT_ARCHITECTURE)
    set(for_target -o "APT::Architecture=${MARGENT_APT_ARCHITECTURE}"
                   -o "APT::Architectures=${MARGENT_APT_ARCHITECTURE}")
  endif()
  set(run WORKING_DIRECTORY "${downloads}" OUTPUT_QUIET ERROR_QUIET RESULT_VARIABLE failed)
  execute_process(COMMAND "${APT_GET}" ${for_target} download ${package} ${run})
  if(failed)
    # The system's package lists are absent or stale, as in a fresh container. Keep our own.
    set(own_lists -o "Dir::State::Lists=${downloads}/lists" -o "Dir::Cache=${downloads}" ${for_target})
    execute_process(COMMAND "${APT_GET}" ${own_lists} update ${run})
    execute_process(COMMAND "${APT_GET}" ${own_lists} download ${package} ${run})
  endif()
  file(GLOB archives "${downloads}/${package}_*.deb")
  foreach(archive IN LISTS archives)
    execute_process(COMMAND "${DPKG_DEB}" --extract "${archive}" "${MARGENT_UNPACKED}")
  endforeach()
endfunction()
