# A user's project: it knows only the installed package.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

find_package(cumetrics 0.1 REQUIRED)
enable_testing()
add_subdirectory(../../../host/examples examples)
