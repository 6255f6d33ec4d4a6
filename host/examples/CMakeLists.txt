add_executable(cumetrics_example evaluate.cpp)
target_link_libraries(cumetrics_example PRIVATE cumetrics::cumetrics)

add_test(NAME example COMMAND cumetrics_example)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "roc_auc +0\\.7917  \\[0\\.")
