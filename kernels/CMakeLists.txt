# What both backends share. Without fused multiply-adds, a formula gives the same bits on every
# instruction set and on the GPU.
add_library(cumetrics_kernels STATIC backend.cpp points.cpp pool.cpp)
target_include_directories(cumetrics_kernels PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>)
target_compile_options(cumetrics_kernels PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")

add_library(cumetrics_cpu STATIC
  cpu/append.cpp cpu/binary.cpp cpu/bootstrap_curve.cpp cpu/bootstrap_sums.cpp cpu/cells.cpp
  cpu/columns.cpp cpu/confusion.cpp cpu/count_table.cpp cpu/draws.cpp cpu/executor.cpp
  cpu/groups.cpp cpu/load.cpp cpu/median.cpp cpu/partition.cpp cpu/probability.cpp cpu/quota.cpp cpu/ranking.cpp
  cpu/regression.cpp cpu/row_values.cpp cpu/shuffles.cpp cpu/sort.cpp cpu/workers.cpp)
target_link_libraries(cumetrics_cpu PRIVATE cumetrics_kernels hwy::hwy hwy::hwy_contrib TBB::tbb)
# The vectoriser turns a choice between two values into a blend only if neither can trap.
target_compile_options(cumetrics_cpu PRIVATE -fno-trapping-math)
# Without the first option GCC copies Highway 1.0's tables to the stack for every vector that it
# compresses. With it, AddressSanitizer takes those tables for stack variables that are out of scope.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE cpu/shuffles.cpp PROPERTY
    COMPILE_OPTIONS -fmerge-all-constants -fno-sanitize-address-use-after-scope)
endif()
# The code keeps vectors in arrays, which those of unknown width do not allow.
target_compile_definitions(cumetrics_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

set(cuda_sources
  cuda/append.cu cuda/binary.cu cuda/bootstrap_curve.cu cuda/bootstrap_sums.cu cuda/cells.cu
  cuda/columns.cu cuda/count_table.cu cuda/groups.cu cuda/queued.cu cuda/ranking.cu
  cuda/regression.cu cuda/row_values.cu cuda/sort.cu)
add_library(cumetrics_cuda STATIC)
target_link_libraries(cumetrics_cuda PRIVATE cumetrics_kernels)
if(NOT CUMETRICS_WITH_CUDA)
  target_sources(cumetrics_cuda PRIVATE cuda/absent.cpp)
  return()
endif()
target_sources(cumetrics_cuda PRIVATE cuda/device.cpp cuda/executor.cpp cuda/transfer.cpp)
target_link_libraries(cumetrics_cuda PRIVATE ${CUMETRICS_CUDART})
if(CUMETRICS_EMULATOR)
  cumetrics_emulate_sources(cumetrics_cuda ${cuda_sources})
  # CUB's segmented sort scans counters that idle threads never set, and discards those sums.
  set_property(SOURCE cuda/sort.cu APPEND PROPERTY
    COMPILE_OPTIONS -fno-sanitize=signed-integer-overflow)
  return()
endif()
target_sources(cumetrics_cuda PRIVATE ${cuda_sources})
# CMake before 3.25.2 does not know that nvcc has C++20.
set(nvcc_options -std=c++20 --expt-relaxed-constexpr --fmad=false -lineinfo)
if(CUMETRICS_STRICT)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()
target_compile_options(cumetrics_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
# sort.cu holds only CUB's kernels, one of which spills four bytes by its own tuning for sm_90.
list(REMOVE_ITEM cuda_sources cuda/sort.cu)
set_property(SOURCE ${cuda_sources} PROPERTY COMPILE_OPTIONS -Xptxas=--warn-on-spills)
