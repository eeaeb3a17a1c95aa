# The native part of the Java library, in java/resources of the build folder. pom.xml packs it into
# the library's jar, and imagej/CMakeLists.txt into the plugin's.

find_package(Java 1.8 QUIET COMPONENTS Development)
if(Java_FOUND)
  # The headers of the JDK that holds this compiler.
  get_filename_component(javac ${Java_JAVAC_EXECUTABLE} REALPATH)
  get_filename_component(JAVA_HOME ${javac}/../.. ABSOLUTE)
  find_package(JNI QUIET)
endif()
if(NOT JAVA_INCLUDE_PATH)
  message(STATUS "lumik: Java: left out, as no JDK was found")
  return()
elseif(NOT TARGET lumik_io)
  message(STATUS "lumik: Java: left out, as it needs the program's readers of tables")
  return()
endif()
message(STATUS "lumik: Java: yes, with JDK ${Java_VERSION}")

# As Java's os.name and os.arch have it.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE x86_64 amd64 platform ${platform})
set(resources ${PROJECT_BINARY_DIR}/java/resources)
set(natives ${resources}/lumik/${platform})

# A user of Fiji may have no library but libc. So the two files that list the formats are compiled
# again without libtiff, libhdf5 and the like, and the archive gives only what they then need.
add_library(lumik_jni MODULE jni/call.c jni/message.c jni/module.c jni/objects.c jni/table.c
            ${PROJECT_SOURCE_DIR}/src/io/formats.c ${PROJECT_SOURCE_DIR}/src/io/table/table.c)
target_include_directories(lumik_jni SYSTEM PRIVATE ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
add_dependencies(lumik_jni lumik_io)
target_link_libraries(lumik_jni PRIVATE $<TARGET_FILE:lumik_io> lumik_internal)

# The version script and nodelete are there for the reasons in bindings/python/CMakeLists.txt.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/jni/exports.map)
target_link_options(lumik_jni PRIVATE -static-libstdc++ -static-libgcc $<$<CONFIG:Release>:-s>
                    LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:-z,defs
                    LINKER:--gc-sections)
set_target_properties(lumik_jni PROPERTIES LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX
                      LIBRARY_OUTPUT_DIRECTORY ${natives} SKIP_BUILD_RPATH ON)

# OpenMP's runtime travels beside it, as GCC's static one cannot be part of a shared library.
foreach(runtime IN ITEMS ${OpenMP_gomp_LIBRARY} ${OpenMP_omp_LIBRARY})
  configure_file(${runtime} ${natives}/libopenmp.so COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${resources}/META-INF/LICENSE COPYONLY)
configure_file(NOTICE ${resources}/META-INF/NOTICE COPYONLY)

add_subdirectory(${PROJECT_SOURCE_DIR}/imagej ${PROJECT_BINARY_DIR}/imagej)
