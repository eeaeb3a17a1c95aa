# `cpack` in the build folder makes a Debian package of all that `cmake --install` installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The lumik authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "\
A program and a C library, for CPUs and NVIDIA GPUs, that filter images, render
points, demodulate phase-stepped frames, match templates and iterate stencils.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "imagej, octave")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
