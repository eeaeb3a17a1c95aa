# The package +lumik, with a gateway for each of Octave and MATLAB that is found. Their file names
# differ, so one installed package serves both.

set(sources arrays.c call.c commands.c gateway.c objects.c parameters.c session.c steps.c values.c)
list(TRANSFORM sources PREPEND gateway/)
set(destination ${CMAKE_INSTALL_DATADIR}/lumik/matlab)
set(gateways)

find_program(LUMIK_MKOCTFILE mkoctfile DOC "Tells where Octave's headers are")
if(LUMIK_MKOCTFILE)
  execute_process(COMMAND ${LUMIK_MKOCTFILE} -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${LUMIK_MKOCTFILE} -p OCTLIBDIR OUTPUT_VARIABLE octave_libraries
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(octave_headers AND EXISTS ${octave_headers}/mex.h)
  message(STATUS "lumik: Octave: yes, with ${octave_headers}")
  add_library(lumik_octave MODULE ${sources})
  target_include_directories(lumik_octave SYSTEM PRIVATE ${octave_headers})
  target_link_libraries(lumik_octave PRIVATE lumik_internal)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/gateway/exports.map)
  target_link_options(lumik_octave PRIVATE LINKER:--version-script=${exports})
  set_target_properties(lumik_octave PROPERTIES OUTPUT_NAME gateway PREFIX "" SUFFIX .mex
                                                LINK_DEPENDS ${exports})
  list(APPEND gateways lumik_octave)

  # Up to Octave 9 the interpreter itself has the MEX functions. Later ones keep them in a library,
  # and load only a file that says which version of that it was built for.
  file(REAL_PATH ${octave_libraries}/liboctmex.so mex_library)
  if(mex_library MATCHES "\\.so\\.([0-9]+)")
    target_link_libraries(lumik_octave PRIVATE ${mex_library})
    target_compile_definitions(lumik_octave PRIVATE LK_OCTMEX_VERSION=${CMAKE_MATCH_1})
  endif()
else()
  message(STATUS "lumik: Octave: left out, as mkoctfile and mex.h were not found")
endif()

find_package(Matlab QUIET)
if(Matlab_FOUND)
  message(STATUS "lumik: MATLAB: yes, in ${Matlab_ROOT_DIR}")
  matlab_add_mex(NAME lumik_matlab MODULE SRC ${sources} OUTPUT_NAME gateway LINK_TO lumik_internal)
  list(APPEND gateways lumik_matlab)
else()
  message(STATUS "lumik: MATLAB: left out, as it was not found")
endif()

foreach(gateway IN LISTS gateways)
  # An error is a C++ exception that passes through the gateway. `clear` unloads it, while
  # OpenMP's workers still wait in its code and that of their runtime.
  target_compile_options(${gateway} PRIVATE -fexceptions)
  target_link_options(${gateway} PRIVATE LINKER:-z,nodelete)
  install(TARGETS ${gateway} LIBRARY DESTINATION ${destination}/+lumik/+internal COMPONENT matlab)
endforeach()
if(gateways)
  install(DIRECTORY +lumik DESTINATION ${destination} COMPONENT matlab)
endif()
