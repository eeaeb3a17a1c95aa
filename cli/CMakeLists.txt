add_executable(lumik_program arguments.c commands.c flags.c help.c main.c messages.c progress.c
                             stream.c values.c)
set_target_properties(lumik_program PROPERTIES OUTPUT_NAME lumik)
target_link_libraries(lumik_program PRIVATE lumik_io)
install(TARGETS lumik_program RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
