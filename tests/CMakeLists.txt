if(NOT TARGET cumetrics_reference)
  add_subdirectory(reference)
endif()

add_executable(cumetrics_tests
  binary/confusion_test.cpp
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
  support/class_samples.cpp
  support/column.cpp
  support/expect.cpp
  support/expect_classes.cpp
  support/expect_reference.cpp
  support/fixture.cpp
  support/oracle.cpp
  support/samples.cpp)
target_include_directories(cumetrics_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cumetrics_tests
  PRIVATE cumetrics::cumetrics cumetrics_reference hwy::hwy GTest::gtest_main)
if(CUMETRICS_WITH_CUDA)
  target_compile_definitions(cumetrics_tests PRIVATE CUMETRICS_TESTS_WITH_CUDA)
  target_link_libraries(cumetrics_tests PRIVATE ${CUMETRICS_CUDART})
endif()

if(CUMETRICS_EMULATOR)
  target_sources(cumetrics_tests PRIVATE slices/cost_test.cpp)
  target_link_libraries(cumetrics_tests PRIVATE cumetrics_emulator)
endif()

# Test bodies do no work per row, so optimising them would only lengthen the build.
get_target_property(test_bodies cumetrics_tests SOURCES)
list(FILTER test_bodies INCLUDE REGEX "_test\\.cpp$")
set_source_files_properties(${test_bodies} PROPERTIES COMPILE_OPTIONS -O0)

function(cumetrics_add_test name filter)
  add_test(NAME ${name} COMMAND cumetrics_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped for want of a GPU" ${ARGN})
endfunction()

if(CUMETRICS_EMULATOR)
  target_compile_definitions(cumetrics_tests PRIVATE CUMETRICS_EMULATED)
else()
  cumetrics_add_test(reference "Reference.*")
endif()

foreach(suites Binary Multiclass Multilabel Regression Slices Bootstrap)
  string(TOLOWER ${suites} family)
  if(CUMETRICS_EMULATOR STREQUAL "address")
    cumetrics_add_test(${family}.emulated.schedule0 "${suites}*/cuda_*"
      ENVIRONMENT CUMETRICS_SCHEDULE=0)
    # The order of threads matters most where small inputs take many blocks and batches.
    foreach(schedule 1 2)
      cumetrics_add_test(${family}.emulated.schedule${schedule} "${suites}*/cuda_device_shrunken"
        ENVIRONMENT CUMETRICS_SCHEDULE=${schedule})
    endforeach()
  elseif(CUMETRICS_EMULATOR)
    cumetrics_add_test(${family}.emulated "${suites}*/cuda_*")
  else()
    cumetrics_add_test(${family}.cpu "${suites}*-*/cuda_*")
    cumetrics_add_test(${family}.cuda "${suites}*/cuda_*")
  endif()
endforeach()
