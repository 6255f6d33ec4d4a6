#pragma once

#include <cumetrics/cumetrics.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sample.hpp"

namespace cumetrics::bench {

/// Computes a request and returns one of its numbers.
using Call = std::function<double()>;

inline constexpr std::int64_t small_rows = 1000;

/// One request, as the library and as the reference compute it.
struct Workload {
  std::string name;
  std::function<double(Context&, const Inputs&)> library;
  /// Converts the sample to the reference's rows, which is not timed.
  std::function<Call(const Sample&)> prepare_reference;
  std::int64_t large_rows = 10'000'000;
  /// False where the reference would take minutes.
  bool large_reference = true;
};

std::vector<Workload> workloads();

}  // namespace cumetrics::bench
