#pragma once

#include <deque>
#include <functional>
#include <list>

#include "host/core/streaming/recipe.hpp"

namespace cumetrics::core {

/// Rows that a GPU has folded without the host waiting: a ledger that is still on the device.
class Backlog {
 public:
  /// Whether `fold` can take such rows. The GPU adds up tables of counts, but cannot merge weighted
  /// curves in a fixed order, nor learn of new classes.
  static bool accepts(const Recipe& recipe, const Outline& outline);

  /// Queues the work. If it throws, the rows are not counted.
  void fold(Engine& engine, int device, const Recipe& recipe, const Arrays& arrays);

  /// Waits for the device. `clear` follows once the result is safe.
  Ledger collect(Engine& engine, int device);
  void clear();

  [[nodiscard]] bool empty() const { return totals_.empty(); }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  struct Totals {
    std::vector<kernels::Queued> arrays;
    /// From the arrays' bytes on the host.
    std::function<Entry(std::span<const kernels::Column>)> entry;
  };
  using Samples = std::list<std::pair<std::string, GatheredSample>>;
  class Queuer;

  void catch_up(kernels::DeviceExecutor& executor);

  std::map<std::string, Totals> totals_;
  /// Each fold's are sparser as `rows_` grows, so together they grow with its logarithm.
  Samples samples_;
  std::int64_t rows_ = 0;
  /// What a failed launch has left to be added to the totals.
  std::deque<std::pair<kernels::Queued, kernels::Queued>> owed_;
};

}  // namespace cumetrics::core
