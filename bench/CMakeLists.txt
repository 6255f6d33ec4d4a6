cumetrics_require(benchmark libbenchmark-dev)
if(NOT TARGET cumetrics_reference)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/reference reference)
endif()

add_executable(cumetrics_bench backends/main.cpp backends/sample.cpp backends/workloads.cpp)
target_link_libraries(cumetrics_bench
  PRIVATE cumetrics::cumetrics cumetrics_reference benchmark::benchmark)
if(CUMETRICS_WITH_CUDA)
  target_compile_definitions(cumetrics_bench PRIVATE CUMETRICS_BENCH_WITH_CUDA)
  target_link_libraries(cumetrics_bench PRIVATE ${CUMETRICS_CUDART})
endif()

add_executable(cumetrics_time grid/time.cpp)
target_link_libraries(cumetrics_time PRIVATE cumetrics::cumetrics cumetrics_kernels hwy::hwy)

if(CUMETRICS_TESTS)
  add_test(NAME benchmarks
    COMMAND cumetrics_bench --benchmark_filter=/1000/ --benchmark_min_time=0.001)
endif()
