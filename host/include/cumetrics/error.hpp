#pragma once

#include <stdexcept>

namespace cumetrics {

/// Bad data or options. The message names the argument and the cause; rows count from 0.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The requested backend is unusable, or the device failed.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cumetrics
