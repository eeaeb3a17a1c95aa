# The ImageJ plugin: one jar that holds the commands, the Java library and its native part. It is
# made with javac, so that building and installing download nothing.

find_file(LUMIK_IJ_JAR ij.jar PATHS /usr/share/java /usr/local/share/java DOC "ImageJ 1.53t or later")
if(NOT LUMIK_IJ_JAR)
  message(STATUS "lumik: ImageJ plugin: left out, as ij.jar was not found; see LUMIK_IJ_JAR")
  return()
endif()
message(STATUS "lumik: ImageJ plugin: yes")

if(Java_VERSION VERSION_GREATER_EQUAL 9)
  set(javac_flags --release 8)
endif()
if(LUMIK_WERROR)
  list(APPEND javac_flags -Werror)
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.java ${PROJECT_SOURCE_DIR}/bindings/java/src/*.java)

# ImageJ looks only into jars with an underscore in their name.
set(plugin ${PROJECT_BINARY_DIR}/java/Lumik_.jar)
add_custom_command(
  OUTPUT ${plugin}
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${CMAKE_COMMAND} -E make_directory classes
  COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 ${javac_flags}
          -Xlint:all,-options,-path -encoding UTF-8
          -cp ${LUMIK_IJ_JAR} -d classes ${sources}
  COMMAND ${Java_JAR_EXECUTABLE} cf ${plugin} -C classes . -C ${resources} .
          -C ${CMAKE_CURRENT_SOURCE_DIR} plugins.config
  DEPENDS ${sources} plugins.config lumik_jni
  COMMENT "Building the ImageJ plugin"
  VERBATIM)
add_custom_target(lumik_plugin ALL DEPENDS ${plugin})
install(FILES ${plugin} DESTINATION ${CMAKE_INSTALL_DATADIR}/lumik)
