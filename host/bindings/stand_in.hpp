#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cumetrics/cumetrics.hpp>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

// The calls behind `cumetrics.metrics`. They skip the report dictionaries, which cost more than a
// small evaluation does; `_stand_in.pyi` says what each returns.
namespace cumetrics::bindings {

void bind_stand_in_curves(nanobind::module_& module);
void bind_stand_in_counts(nanobind::module_& module);
void bind_stand_in_values(nanobind::module_& module);

/// Runs `compute` without the GIL. Bad input becomes a plain `ValueError`, less the advice after
/// the semicolon, which names options that scikit-learn's functions lack.
template <class Compute>
auto without_gil(Compute compute) {
  const nanobind::gil_scoped_release unlocked;
  try {
    return compute();
  } catch (const InputError& error) {
    const std::string message = error.what();
    throw std::invalid_argument(message.substr(0, message.find(';')));
  }
}

/// A writable NumPy array with indeterminate elements.
template <class T = double>
class NewArray {
 public:
  explicit NewArray(std::initializer_list<std::size_t> shape) {
    std::size_t size = 1;
    for (const std::size_t length : shape) size *= length;
    data_ = new T[size];
    const nanobind::capsule owner(data_,
                                  [](void* held) noexcept { delete[] static_cast<T*>(held); });
    array_ = nanobind::cast(nanobind::ndarray<nanobind::numpy, T>(data_, shape, owner));
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] const nanobind::object& array() const { return array_; }

 private:
  T* data_;
  nanobind::object array_;
};

Number label_from_python(nanobind::handle label);

/// k x 4: tp, fp, tn and fn.
nanobind::object counts_to_numpy(const std::vector<Confusion>& counts);

}  // namespace cumetrics::bindings
