#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/expect.hpp"

namespace cumetrics::testing {

/// Rows of a sample; in a replicate, with repeats.
using Positions = std::vector<std::size_t>;

Real weight_at(const Sample& sample, std::size_t row);

struct Selection {
  Positions evaluated;
  std::int64_t ignored = 0;
  std::int64_t dropped = 0;
};

Selection select_rows(const Sample& sample, std::optional<Number> ignore = {});

/// What the reference says of one call, for any of its rows.
struct Oracle {
  std::optional<Names> metrics = {};
  IntervalOptions ci = {};
  std::optional<Number> ignore = {};
  /// The label that splits the strata.
  Number positive = not_a_number;
  /// The named values on the rows `drawn`, which are `original` or a resample of it.
  std::function<std::vector<reference::Value>(const Names& names, const Positions& drawn,
                                              const Positions& original)>
      evaluate = {};
  /// Checks what a report, or a slice, holds besides its metrics.
  std::function<void(const Report&, const Positions&)> expect_details = {};
};

/// Checks the row counts, values and replicates of the report and of each slice.
void expect_oracle(const Report& report, const Sample& sample, const Oracle& oracle);

void expect_counts(const Confusion& actual, const reference::Counts& expected);

/// `kind` is "roc", "pr", "det" or "counts".
void expect_curve(const Curve& curve, const std::string& kind,
                  std::span<const reference::OperatingPoint> points);

}  // namespace cumetrics::testing
