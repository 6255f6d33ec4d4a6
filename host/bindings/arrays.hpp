#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cumetrics/evaluate.hpp>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace cumetrics::bindings {

/// Views of Python arrays, in place, for as long as this lives. Destroy it holding the GIL.
class Borrowed {
 public:
  Borrowed() = default;
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed();

  /// `array` is a DLPack capsule or a NumPy array in native byte order.
  ArrayView view(nanobind::handle array, const std::string& argument);
  std::optional<ArrayView> optional_view(nanobind::handle array, const std::string& argument);
  /// From a dictionary of names and predictions.
  std::vector<Model> models(nanobind::handle by_name, const TaskOptions& options);

 private:
  std::list<Py_buffer> buffers_;
  std::vector<nanobind::ndarray<nanobind::ro>> tensors_;
};

}  // namespace cumetrics::bindings
