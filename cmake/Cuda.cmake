# Finds the CUDA compiler and sets LUMIK_HAVE_CUDA. CMAKE_CUDA_ARCHITECTURES chooses the GPUs; by
# default they are all from sm_75 on.

set(LUMIK_HAVE_CUDA OFF)
if(LUMIK_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(LUMIK_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # A GPU runs the code of an earlier one of its generation; later generations compile the PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  enable_language(CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(LUMIK_HAVE_CUDA ON)

  # Without these parts of C++, the code needs no C++ library, and links as C.
  set(cuda_flags -Xcompiler=-fno-exceptions,-fno-rtti,-fno-threadsafe-statics,-Wall,-Wextra
                 --fmad=false --threads=0)
  if(LUMIK_WERROR)
    list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
  set(CMAKE_CUDA_LINKER_PREFERENCE_PROPAGATES OFF)
  message(STATUS "lumik: CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(LUMIK_CUDA)
  message(STATUS "lumik: nvcc not found, so CPU only")
else()
  message(STATUS "lumik: CUDA turned off")
endif()

# Gives a target a kernel as PTX, in a C string of that name, for the driver to compile at run time.
function(embed_ptx target name source)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${stem}.c
    COMMAND ${CMAKE_CUDA_COMPILER} -ptx -arch=compute_75 -std=c++17 --fmad=false ${ARGN}
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
            -MD -MT ${stem}.c -MF ${stem}.d -o ${stem}.ptx ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --const --type char --padd 0 --name ${name} ${stem}.ptx
            > ${stem}.c
    DEPENDS ${source}
    DEPFILE ${stem}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.c)
endfunction()
