find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python 3.10 or later, with its headers, was not found. "
    "On Debian or Ubuntu: sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind was not found. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  accumulator.cpp arrays.cpp communicator.cpp module.cpp options.cpp results.cpp
  ${stand_in_sources})
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE cumetrics)
# Another copy of the CUDA runtime, such as PyTorch's, must not see the symbols of ours.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION cumetrics)
  include(${PROJECT_SOURCE_DIR}/cmake/wheel.cmake)
  cumetrics_bundle(_core hwy::hwy hwy::hwy_contrib TBB::tbb)
else()
  set_target_properties(_core PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/host/python/cumetrics)
endif()
