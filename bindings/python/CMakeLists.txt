find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)

python_add_library(_core MODULE USE_SABI 3.11 WITH_SOABI
                   array.c call.c module.c parameters.c pinned.c queue.c session.c steps.c)
target_link_libraries(_core PRIVATE lumik_internal)

# The version script keeps this copy of lumik and of the CUDA runtime from meeting any other in
# the process. nodelete keeps the code mapped for OpenMP's workers, which outlive the module.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(_core PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(_core PROPERTIES LINK_DEPENDS ${exports})

install(TARGETS _core LIBRARY DESTINATION lumik)
