# Runs CUDA sources on the CPU under a sanitizer. See docs/emulator.md.

if(CUMETRICS_EMULATOR STREQUAL "address")
  set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(CUMETRICS_EMULATOR STREQUAL "thread")
  set(sanitizer_flags -fsanitize=thread)
  # sanitizer_thread.cpp filters these hooks.
  set(hook_flags LINKER:--wrap=__tsan_vptr_update)
  foreach(size IN ITEMS 1 2 4 8 16 _range)
    list(APPEND hook_flags LINKER:--wrap=__tsan_read${size},--wrap=__tsan_write${size})
  endforeach()
else()
  message(FATAL_ERROR "CUMETRICS_EMULATOR is '${CUMETRICS_EMULATOR}'; use OFF, address or thread")
endif()

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)
find_package(Python REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_path(CUMETRICS_CCCL_DIR cub/cub.cuh
  PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_DEFAULT_PATH REQUIRED)

add_library(cumetrics_emulator STATIC
  src/block.cpp
  src/device.cpp
  src/fiber.cpp
  src/grid.cpp
  src/memory.cpp
  src/runtime_device.cpp
  src/runtime_error.cpp
  src/runtime_memory.cpp
  src/sanitizer_${CUMETRICS_EMULATOR}.cpp
  src/scheduler.cpp
  src/stream.cpp
  src/warp.cpp)
target_compile_features(cumetrics_emulator PUBLIC cxx_std_20)
target_compile_definitions(cumetrics_emulator PUBLIC CUMETRICS_EMULATED)
target_include_directories(cumetrics_emulator PUBLIC include)
target_include_directories(cumetrics_emulator SYSTEM
  PUBLIC ${CUMETRICS_CCCL_DIR} ${CUDAToolkit_INCLUDE_DIRS})
# Uninstrumented, because every emulated thread shares the scheduler's state. The hooks in
# sanitizer_thread.cpp need -O2 for their tail calls.
target_compile_options(cumetrics_emulator PRIVATE -O2 -fno-sanitize=all)
target_link_options(cumetrics_emulator PUBLIC ${sanitizer_flags} ${hook_flags})
target_link_libraries(cumetrics_emulator
  PRIVATE Boost::context
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

set(overlay ${CMAKE_CURRENT_BINARY_DIR}/overlay)
add_custom_command(
  OUTPUT ${overlay}.stamp
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/overlay.py
    ${CUMETRICS_CCCL_DIR} ${overlay}
  COMMAND ${CMAKE_COMMAND} -E touch ${overlay}.stamp
  DEPENDS overlay.py ${CUMETRICS_CCCL_DIR}/cub/version.cuh
  COMMENT "Translating CUB's inline PTX"
  VERBATIM)
add_custom_target(cumetrics_emulator_overlay DEPENDS ${overlay}.stamp)
set_target_properties(cumetrics_emulator PROPERTIES
  CUMETRICS_OVERLAY ${overlay}
  CUMETRICS_SANITIZER_FLAGS "${sanitizer_flags}")

# Adds .cu files to `target`, compiled as instrumented C++, and links it to the emulator.
function(cumetrics_emulate_sources target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  get_target_property(overlay cumetrics_emulator CUMETRICS_OVERLAY)
  get_target_property(options cumetrics_emulator CUMETRICS_SANITIZER_FLAGS)
  # CUB needs -fpermissive outside nvcc. Warnings in .cu files are left to the nvcc build.
  list(APPEND options -include ${here}/include/emulator/shim.hpp
    -O1 -g1 -fno-omit-frame-pointer -fno-strict-aliasing -fpermissive -w)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES
      LANGUAGE CXX
      COMPILE_OPTIONS "${options}"
      INCLUDE_DIRECTORIES "${here}/cccl;${overlay}"
      OBJECT_DEPENDS ${overlay}.stamp)
  endforeach()
  add_dependencies(${target} cumetrics_emulator_overlay)
  target_link_libraries(${target} PUBLIC cumetrics_emulator)
endfunction()

add_subdirectory(checks)
