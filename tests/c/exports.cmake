# Fails unless the global symbols that LIBRARY defines are exactly the functions in HEADERS.
# SCOPE is the option that makes NM list them.
execute_process(COMMAND ${NM} ${SCOPE} --defined-only --portability ${LIBRARY}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+ [A-Za-z] " defined "${listing}")
list(TRANSFORM defined REPLACE "[@ ].*" "")

file(GLOB headers ${HEADERS}/*.h)
set(declared)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nLUMIK_API [^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^[^(]*[ *\n](lumik_[a-z0-9_]+)$" "\\1")
  list(APPEND declared ${declarations})
endforeach()

set(extra ${defined})
list(REMOVE_ITEM extra ${declared})
set(missing ${declared})
list(REMOVE_ITEM missing ${defined})
if(extra OR missing OR NOT declared)
  message(FATAL_ERROR "${LIBRARY}\ndefines, undeclared: ${extra}\nlacks: ${missing}")
endif()
