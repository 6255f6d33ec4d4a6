#pragma once

#include <cumetrics/evaluate.hpp>

#include <span>
#include <string>

#include "host/core/catalog.hpp"
#include "host/core/engine.hpp"

namespace cumetrics::core {

/// The arrays of one call, checked for shape and placed where the backend reads them.
class Inputs {
 public:
  /// A model without a name is the only one.
  Inputs(Engine& engine, Task task, const ArrayView& truth, std::span<const Model> models,
         const std::optional<ArrayView>& weights, Missing missing, const IntervalOptions& ci);

  [[nodiscard]] kernels::Rows rows(std::size_t model) const;
  /// What messages call a model's predictions.
  [[nodiscard]] const std::string& argument(std::size_t model) const { return arguments_[model]; }

  /// Throws `InputError` for the first kind of fault that a read of a model's rows found, or if the
  /// weights add up to more than float64 holds.
  void check(std::size_t model, const kernels::Faults& faults, double total_weight) const;

  kernels::Executor& executor() const { return *executor_; }
  /// Without data unless the bootstrap is by cluster.
  [[nodiscard]] const ArrayView& cluster() const { return cluster_.view; }

 private:
  kernels::Executor* executor_ = nullptr;
  std::vector<std::string> arguments_;
  kernels::Column truth_;
  std::vector<kernels::Column> predictions_;
  kernels::Column weights_;
  kernels::Column cluster_;
  kernels::Column incomplete_;
  bool drop_nan_;
};

/// Throws `InputError` if there is any. `truth` and `prediction` name those arguments.
void refuse_faults(const kernels::Faults& faults, std::string_view truth,
                   std::string_view prediction);

}  // namespace cumetrics::core
