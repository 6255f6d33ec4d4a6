#pragma once

#include <cumetrics/evaluate.hpp>
#include <span>
#include <string>

#include "host/core/catalog.hpp"
#include "host/core/engine.hpp"
#include "host/core/table.hpp"

namespace cumetrics::core {

/// The arrays of one call or one batch. A model without a name is the only one.
struct Arrays {
  ArrayView truth;
  std::span<const Model> models;
  std::optional<ArrayView> weights = {};
  std::optional<ArrayView> by = {};
  std::optional<ArrayView> group = {};
  std::optional<ArrayView> cluster = {};
};

/// What messages call a model's predictions.
std::string argument_of(Task task, const std::string& model);

/// Throws `InputError` unless the arrays fit together. Returns the one device that any of them is
/// on, or `host`.
int check_shapes(Task task, const Arrays& arrays);

/// Where a call runs, and where its statistics come from.
struct Venue {
  Engine& engine;
  Reader* reader = &Reader::direct();
  /// If null, the one for the arrays' device.
  kernels::Executor* executor = nullptr;
  /// Set if other processes have the rest of the rows.
  Ranks* ranks = nullptr;
};

/// The arrays of one call, checked for shape and placed where the backend reads them.
class Inputs {
 public:
  Inputs(const Venue& venue, Task task, const Arrays& arrays, Missing missing = Missing::error,
         bool resampled = false);

  [[nodiscard]] std::size_t models() const { return predictions_.size(); }
  /// All the rows, as one slice.
  [[nodiscard]] Table table(std::size_t model) const;
  [[nodiscard]] kernels::Executor& executor() const { return *executor_; }
  [[nodiscard]] const ArrayView& by() const { return by_.view; }
  /// What a bootstrap draws together, which by default is the groups; without data for rows.
  [[nodiscard]] const ArrayView& cluster() const {
    return cluster_.view.data != nullptr ? cluster_.view : group_.view;
  }

 private:
  Venue venue_;
  kernels::Executor* executor_ = nullptr;
  std::shared_ptr<void> on_device_;
  std::vector<std::string> arguments_;
  kernels::Column truth_;
  std::vector<kernels::Column> predictions_;
  kernels::Column weights_;
  kernels::Column by_;
  kernels::Column group_;
  kernels::Column cluster_;
  kernels::Column incomplete_;
  bool drop_nan_;
  bool resampled_;
};

}  // namespace cumetrics::core
