add_executable(cumetrics_emulator_checks runtime_test.cpp)
cumetrics_emulate_sources(cumetrics_emulator_checks cub_test.cu kernel_test.cu planted_bugs_test.cu)
target_include_directories(cumetrics_emulator_checks
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/../../../kernels)
target_link_libraries(cumetrics_emulator_checks PRIVATE GTest::gtest_main)

include(GoogleTest)
gtest_discover_tests(cumetrics_emulator_checks
  TEST_PREFIX emulator. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
