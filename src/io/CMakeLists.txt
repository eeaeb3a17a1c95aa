add_library(lumik_io STATIC
  calibration.c
  columns.c
  depth.c
  file.c
  formats.c
  imagej.c
  imagej_parts.c
  layout.c
  matrix.c
  npy.c
  npy_header.c
  ome_read.c
  ome_write.c
  raw.c
  samples.c
  shaped.c
  system.c
  tiff_directory.c
  tiff_write.c
  table/array.c
  table/cells.c
  table/head.c
  table/header.c
  table/names.c
  table/number.cpp
  table/table.c
  table/text.c
  table/units.c
  table/vendors.c)
target_compile_features(lumik_io PRIVATE cxx_std_17)
target_link_libraries(lumik_io PUBLIC lumik_internal)

# Builds the sources that follow `package` where find_package() finds it.
function(lumik_optional_format package)
  find_package(${package} QUIET)
  if(${package}_FOUND)
    target_sources(lumik_io PRIVATE ${ARGN})
    target_compile_definitions(lumik_io PRIVATE LK_HAVE_${package})
    target_link_libraries(lumik_io PRIVATE ${package}::${package})
    message(STATUS "lumik: ${package} files: yes")
  else()
    message(STATUS "lumik: ${package} files: left out, as the library was not found")
  endif()
endfunction()

lumik_optional_format(TIFF tiff_handle.c tiff_metadata.c tiff_page.c tiff_read.c)
lumik_optional_format(PNG png.c)
lumik_optional_format(JPEG jpeg.c)
lumik_optional_format(HDF5 table/hdf5.c)
