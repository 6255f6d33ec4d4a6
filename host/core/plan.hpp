#pragma once

#include <span>
#include <vector>

#include "host/core/catalog.hpp"

namespace cumetrics::core {

/// The statistics that a list of metrics needs, each computed once, and where each metric's are.
class Plan {
 public:
  Plan() = default;
  explicit Plan(std::vector<Request> wanted);

  /// `whole` holds the results of all of `terms` and `measures`.
  [[nodiscard]] Value evaluate(std::size_t index, Evidence whole) const;

  std::vector<Request> requests;
  std::vector<Term> terms;
  std::vector<Measure> measures;
  unsigned regression_needs = 0;

 private:
  struct Slice {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  template <class T>
  static Slice include(std::vector<T>& all, const std::vector<T>& own);

  std::vector<Slice> term_slices_;
  std::vector<Slice> measure_slices_;
};

}  // namespace cumetrics::core
