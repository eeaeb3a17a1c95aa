# The public libraries, `lumik` and `lumik_static`. Both hold one object: all of lumik_internal and
# the CUDA runtime, linked in advance, with every symbol but lumik_* made local. So a user of either
# needs no CUDA toolkit.

set(object ${PROJECT_BINARY_DIR}/lumik.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${object}
          --whole-archive $<TARGET_FILE:lumik_internal> --no-whole-archive
          ${CUDA_cudart_static_LIBRARY}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=lumik_* ${object}
  DEPENDS lumik_internal
  VERBATIM)
add_custom_target(lumik_object DEPENDS ${object})

# As flags, so that a user's project has no other package to find.
set(system_libraries -pthread -lm -ldl -lrt)
if(OpenMP_C_FLAGS) # src/CMakeLists.txt has left them in the cache, or else NOTFOUND
  list(PREPEND system_libraries ${OpenMP_C_FLAGS})
endif()

add_library(lumik SHARED ${object})
add_library(lumik_static STATIC ${object})
foreach(library lumik lumik_static)
  add_library(lumik::${library} ALIAS ${library})
  add_dependencies(${library} lumik_object)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME lumik LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
set_target_properties(lumik PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# OpenMP's workers outlive dlclose, so the code that they wait in has to stay.
target_link_options(lumik PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)

install(TARGETS lumik lumik_static EXPORT lumik INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lumik TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# For find_package(lumik). Every later release serves a program that was written for this one.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lumik)
install(EXPORT lumik NAMESPACE lumik:: FILE lumikConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(lumikConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lumikConfigVersion.cmake DESTINATION ${package_folder})

# For pkg-config. Its paths start from its own, so that it holds for any --prefix.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " system_libraries)
configure_file(cmake/lumik.pc.in lumik.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lumik.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
