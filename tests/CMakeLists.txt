if(NOT TARGET cumetrics_reference)
  add_subdirectory(reference)
endif()

add_library(cumetrics_test_support STATIC
  support/class_samples.cpp
  support/column.cpp
  support/expect.cpp
  support/expect_classes.cpp
  support/expect_reference.cpp
  support/fixture.cpp
  support/oracle.cpp
  support/samples.cpp
  support/streams.cpp)
target_include_directories(cumetrics_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cumetrics_test_support
  PUBLIC cumetrics::cumetrics cumetrics_reference hwy::hwy GTest::gtest_main)
if(CUMETRICS_WITH_CUDA)
  target_compile_definitions(cumetrics_test_support PUBLIC CUMETRICS_TESTS_WITH_CUDA)
  target_link_libraries(cumetrics_test_support PUBLIC ${CUMETRICS_CUDART})
endif()

# The emulator instruments only the .cu files. -Og builds the rest faster than a release does.
if(CUMETRICS_EMULATOR STREQUAL "address")
  get_target_property(sanitizer_flags cumetrics_emulator CUMETRICS_SANITIZER_FLAGS)
  foreach(library cumetrics cumetrics_cpu cumetrics_kernels)
    target_compile_options(${library} PRIVATE ${sanitizer_flags} -Og -g1 -Wno-maybe-uninitialized)
    target_compile_definitions(${library} PRIVATE _GLIBCXX_ASSERTIONS)
  endforeach()
endif()

add_executable(cumetrics_tests
  binary/confusion_test.cpp
  binary/count_table_test.cpp
  binary/input_test.cpp
  binary/probability_test.cpp
  binary/property_test.cpp
  binary/ranking_test.cpp
  binary/report_test.cpp
  binary/skill_test.cpp
  bootstrap/compare_test.cpp
  bootstrap/delong_test.cpp
  bootstrap/families_test.cpp
  bootstrap/interval_test.cpp
  bootstrap/resampling_test.cpp
  multiclass/example_test.cpp
  multiclass/input_test.cpp
  multiclass/property_test.cpp
  multilabel/multilabel_test.cpp
  reference/reference_test.cpp
  regression/deviance_test.cpp
  regression/example_test.cpp
  regression/input_test.cpp
  regression/property_test.cpp
  slices/groups_test.cpp
  slices/slices_test.cpp
  streaming/batches_test.cpp
  streaming/checkpoint_test.cpp
  streaming/ranks_test.cpp
  streaming/refusal_test.cpp
  streaming/sketch_test.cpp
  survival/quota_test.cpp)
target_link_libraries(cumetrics_tests PRIVATE cumetrics_test_support)

if(CUMETRICS_EMULATOR)
  target_sources(cumetrics_tests PRIVATE slices/cost_test.cpp streaming/queue_test.cpp)
endif()

set_property(SOURCE streaming/checkpoint_test.cpp PROPERTY COMPILE_DEFINITIONS
  CUMETRICS_STORED_CHECKPOINTS="${CMAKE_CURRENT_SOURCE_DIR}/streaming/checkpoints")

add_executable(cumetrics_huge_tests EXCLUDE_FROM_ALL survival/huge_test.cpp)
target_link_libraries(cumetrics_huge_tests PRIVATE cumetrics_test_support)

# A program of its own, because it replaces the allocator. It has one thread, and so no races.
if(NOT CUMETRICS_EMULATOR STREQUAL "thread")
  add_executable(cumetrics_survival_tests
    survival/fuzz_test.cpp survival/heap.cpp survival/host_failure_test.cpp survival/trial.cpp)
  target_link_libraries(cumetrics_survival_tests PRIVATE cumetrics_test_support)
  target_link_options(cumetrics_survival_tests
    PRIVATE LINKER:--wrap=aligned_alloc,--wrap=realloc,--wrap=free)
  target_compile_options(cumetrics_survival_tests PRIVATE -O0)
  if(CUMETRICS_EMULATOR)
    target_sources(cumetrics_survival_tests PRIVATE survival/device_failure_test.cpp)
  endif()
  add_test(NAME survival COMMAND cumetrics_survival_tests --gtest_brief=1)
endif()

# Test bodies do no work per row, so optimising them would only lengthen the build.
get_target_property(test_bodies cumetrics_tests SOURCES)
list(FILTER test_bodies INCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${test_bodies} PROPERTIES COMPILE_OPTIONS -O0)

function(cumetrics_add_test name filter)
  add_test(NAME ${name} COMMAND cumetrics_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped for want of a GPU" ${ARGN})
endfunction()

if(NOT CUMETRICS_EMULATOR)
  cumetrics_add_test(reference "Reference.*")
endif()

if(NOT CUMETRICS_EMULATOR STREQUAL "thread")
  cumetrics_add_test(quota "Quota.*")
  cumetrics_add_test(checkpoints "CheckpointFiles.*")
  # Ranks evaluate on their CPUs, so the order of a GPU's threads is nothing to them.
  cumetrics_add_test(ranks.cpu "Ranks.*/cpu_*")
  cumetrics_add_test(ranks.cuda "Ranks.*/cuda_device_*")
endif()

foreach(suites Binary Multiclass Multilabel Regression Slices Bootstrap Streaming)
  string(TOLOWER ${suites} family)
  if(CUMETRICS_EMULATOR STREQUAL "address")
    cumetrics_add_test(${family}.cpu "${suites}*/cpu_*")
    cumetrics_add_test(${family}.emulated.schedule0 "${suites}*/cuda_*"
      ENVIRONMENT CUMETRICS_SCHEDULE=0)
    # The order of threads matters most where small inputs take many blocks and batches.
    foreach(schedule 1 2)
      cumetrics_add_test(${family}.emulated.schedule${schedule} "${suites}*/cuda_device_shrunken"
        ENVIRONMENT CUMETRICS_SCHEDULE=${schedule})
    endforeach()
  elseif(CUMETRICS_EMULATOR)
    # This variant has the most blocks that could race.
    cumetrics_add_test(${family}.emulated "${suites}*/cuda_device_shrunken")
  else()
    cumetrics_add_test(${family}.cpu "${suites}*-*/cuda_*")
    cumetrics_add_test(${family}.cuda "${suites}*/cuda_*")
  endif()
endforeach()
