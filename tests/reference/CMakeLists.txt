add_library(cumetrics_reference STATIC
  binary.cpp bootstrap.cpp classes.cpp confusion.cpp groups.cpp interval.cpp multiclass.cpp
  multilabel.cpp probability.cpp ranking.cpp regression.cpp relevance.cpp value.cpp)
target_compile_features(cumetrics_reference PUBLIC cxx_std_20)
target_include_directories(cumetrics_reference PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
