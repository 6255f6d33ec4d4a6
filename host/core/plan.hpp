#pragma once

#include <map>
#include <span>
#include <vector>

#include "host/core/catalog.hpp"

namespace cumetrics::core {

/// The terms and the measures that some metrics need, each computed once.
class Plan {
 public:
  Plan() = default;

  /// For those of `requests` that pass `test`.
  template <class Test>
  Plan(std::span<const Request> requests, Test test) {
    for (const Request& request : requests) {
      if (test(request)) include(request);
    }
  }

  /// `whole` holds the results of all of `terms` and `measures`; the request is one of the plan's.
  [[nodiscard]] Value evaluate(const Request& request, Evidence whole) const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  std::vector<Term> terms;
  std::vector<Measure> measures;

 private:
  struct Slice {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  using Key = std::pair<const Definition*, double>;

  void include(const Request& request);
  template <class T>
  static Slice include(std::vector<T>& all, const std::vector<T>& own);

  std::map<Key, std::array<Slice, 2>> entries_;
};

}  // namespace cumetrics::core
