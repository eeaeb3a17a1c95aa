add_executable(lumik_program
  arguments.c
  colours.c
  commands.c
  demodulate/calibration.c
  demodulate/demodulate.c
  demodulate/preview.c
  demodulate/recording.c
  demodulate/request.c
  demodulate/rows.c
  flags.c
  frames.c
  help.c
  lines.c
  main.c
  match/listing.c
  match/match.c
  match/overlay.c
  match/patterns.c
  match/report.c
  match/request.c
  messages.c
  order.c
  own_commands.c
  own_flags.c
  progress.c
  raster.c
  render/canvas.c
  render/filter.c
  render/grid.c
  render/legend.c
  render/picture.c
  render/plan.c
  render/points.c
  render/render.c
  render/request.c
  render/scale.c
  render/stack.c
  render/vendors.c
  stream.c
  values.c)
set_target_properties(lumik_program PROPERTIES OUTPUT_NAME lumik)
target_include_directories(lumik_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lumik_program PRIVATE lumik_io)
install(TARGETS lumik_program RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
