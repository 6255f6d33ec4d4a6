# find_package, with a message that says how to get what is missing.
macro(cumetrics_require package debian_package)
  find_package(${package} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR
      "${package} was not found. On Debian or Ubuntu: sudo apt-get install ${debian_package}")
  endif()
endmacro()

cumetrics_require(hwy libhwy-dev)
cumetrics_require(TBB libtbb-dev)
