#pragma once

#include <cumetrics/cumetrics.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "reference/binary.hpp"
#include "reference/interval.hpp"
#include "support/column.hpp"
#include "support/samples.hpp"

namespace cumetrics::testing {

/// Within 1e-12 x max(1, |expected|). NaN matches only NaN, and an infinity only itself.
bool close(Real actual, Real expected);
void expect_close(Real actual, Real expected, const std::string& what);
void expect_limits(const Interval& interval, const reference::Limits& limits);

/// The limits are NaN, with a reason.
void expect_no_limits(const Interval& interval);

/// Each throws if the result has no interval.
const Interval& interval_of(const Metric& metric);
const Interval& interval_of(const Difference& difference);

/// The call throws `InputError`, and its message holds each phrase; a phrase does not match part
/// of a longer number.
void expect_input_error(const std::function<void()>& call, const Names& phrases);

/// The rows that the reference evaluates: not ignored, not NaN and not of weight zero.
reference::BinaryRows reference_rows(const Sample& sample, const BinaryOptions& options = {});

/// The reference's values of `options.metrics`.
std::vector<reference::Value> reference_values(const Sample& sample, const BinaryOptions& options);
std::vector<reference::Value> reference_values(const Sample& sample,
                                               const RegressionOptions& options);
std::vector<reference::Value> reference_values(const Sample& sample,
                                               const MulticlassOptions& options);
std::vector<reference::Value> reference_values(const Sample& sample,
                                               const MultilabelOptions& options);

/// The names to ask for to get these entries: "f1" for "f1[cat]", without repeats.
Names requests_for(const Names& entries);

/// Everything in the report that the reference defines equals it: row counts, values, thresholds,
/// confusion matrices, curves, and each bootstrap replicate; and so in each of its slices.
void expect_reference(const Report& report, const Sample& sample, const BinaryOptions& options);
void expect_reference(const Report& report, const Sample& sample, const RegressionOptions& options);
void expect_reference(const Report& report, const Sample& sample, const MulticlassOptions& options);
void expect_reference(const Report& report, const Sample& sample, const MultilabelOptions& options);

/// Throws if the report has no such slice.
const Report& slice_of(const Report& report, Number key);

/// The difference, its replicates, its 95% percentile limits and its p-value follow from the two
/// models' reports.
void expect_paired(const Comparison& comparison, const Difference& difference);

enum class Match { bits, rounding };

/// The values, thresholds, intervals, replicates, curves, bands and slices agree.
void expect_same(const Report& actual, const Report& expected, Match match);

}  // namespace cumetrics::testing
