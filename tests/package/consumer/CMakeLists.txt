# A user's project: it knows only the installed package, or else a checkout.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

if(CHECKOUT)
  add_subdirectory(${CHECKOUT} cumetrics EXCLUDE_FROM_ALL)
else()
  find_package(cumetrics 0.1 REQUIRED)
endif()
enable_testing()
add_subdirectory(../../../host/examples examples)
