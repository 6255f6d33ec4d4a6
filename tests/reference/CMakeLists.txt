add_library(cumetrics_reference STATIC
  binary.cpp bootstrap.cpp confusion.cpp interval.cpp probability.cpp ranking.cpp regression.cpp
  value.cpp)
target_compile_features(cumetrics_reference PUBLIC cxx_std_20)
target_include_directories(cumetrics_reference PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
