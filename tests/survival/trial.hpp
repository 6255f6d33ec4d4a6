#pragma once

#include <cstddef>
#include <exception>
#include <functional>

#include "support/streams.hpp"

namespace cumetrics::testing {

/// One way for the library's calls to fail.
struct Hazard {
  /// Lets that many operations through before one fails.
  std::function<void(std::size_t)> plan;
  /// Returns whether one failed.
  std::function<bool()> clear;
  /// Whether a caller could tell the cause from this.
  std::function<bool(const std::exception&)> explains;
  /// Of whatever could leak.
  std::function<std::int64_t()> in_use;
  Backend backend = Backend::cpu;
  unsigned on_device = Batch::all_on_host;
};

// Each fails one operation of the work, for every operation in turn. The call that failed is made
// again, and the report must then be right.

void survive_one_call(const Stream& stream, const Hazard& hazard);
/// Batches, a checkpoint, a merge and a report.
void survive_accumulating(const Stream& stream, const Hazard& hazard);

}  // namespace cumetrics::testing
