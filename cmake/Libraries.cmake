# The public libraries, `lumik` and `lumik_static`. Both hold one object: all of lumik_internal,
# linked in advance, with every symbol but lumik_* made local.

set(object ${PROJECT_BINARY_DIR}/lumik.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${object}
          --whole-archive $<TARGET_FILE:lumik_internal>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=lumik_* ${object}
  DEPENDS lumik_internal
  VERBATIM)
add_custom_target(lumik_object DEPENDS ${object})

add_library(lumik SHARED ${object})
add_library(lumik_static STATIC ${object})
foreach(library lumik lumik_static)
  add_dependencies(${library} lumik_object)
  target_include_directories(${library} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE lumik_dependencies)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME lumik LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
set_target_properties(lumik PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# OpenMP's workers outlive dlclose, so the code that they wait in has to stay.
target_link_options(lumik PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)

install(TARGETS lumik lumik_static)
install(DIRECTORY include/lumik TYPE INCLUDE)
