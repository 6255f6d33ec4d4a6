#pragma once

#include "host/core/classes.hpp"
#include "host/core/parts.hpp"
#include "host/core/plan.hpp"
#include "host/core/results.hpp"

namespace cumetrics::core {

/// One-vs-one AUC. For each class, the rows of every pair that it is in are gathered side by side,
/// and its column ranks them as one batch.
class Pairs {
 public:
  Pairs(const Table& table, const CountedClasses& classes, std::span<const Request> requests);

  /// This must be called before resampling, even if the units are the positions.
  void set_units(const std::uint64_t* units);

  void evaluate(std::size_t slice, const kernels::Draws* draws, Results& results) const;

 private:
  /// One class against each other one, in one slice.
  struct Fan {
    /// The rest is kept only for resampling.
    std::vector<std::pair<Value, double>> values;
    kernels::Column positions;
    Parts parts;
  };

  [[nodiscard]] std::vector<std::vector<std::uint64_t>> rows_by_class(std::size_t slice) const;
  [[nodiscard]] Fan fan_of(std::size_t own,
                           const std::vector<std::vector<std::uint64_t>>& rows) const;
  /// With its weight.
  [[nodiscard]] std::pair<Value, double> auc(const Evidence& evidence) const;

  const Table& table_;
  const CountedClasses& classes_;
  std::vector<Request> requests_;
  Plan plan_;
  /// By slice, and within a slice by class.
  std::vector<Fan> fans_;
};

}  // namespace cumetrics::core
