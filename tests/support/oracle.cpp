#include "support/oracle.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "reference/bootstrap.hpp"

namespace cumetrics::testing {
namespace {

using reference::OperatingPoint;
using reference::Value;

constexpr std::int64_t poisson_from_units = 100'000;

bool has_nan(const Column& column, std::size_t row) {
  if (column.values.empty()) return false;
  return std::ranges::any_of(std::span(column.values).subspan(row * column.columns, column.columns),
                             [](Real value) { return std::isnan(value); });
}

Names names_in(const Report& report) {
  Names names;
  for (const Metric& metric : report.metrics) names.push_back(metric.name);
  return names;
}

void expect_value(const Metric& metric, const Value& expected) {
  expect_close(metric.value, expected.value, metric.name);
  EXPECT_EQ(metric.threshold, expected.threshold) << metric.name;
  EXPECT_EQ(metric.reason.empty(), std::isfinite(metric.value) && metric.left_out == 0)
      << metric.name << " is " << metric.value << " because: " << metric.reason;
  if (std::isnan(expected.value)) return;
  EXPECT_EQ(metric.left_out, expected.left_out.value_or(metric.left_out)) << metric.name;
  if (expected.members.empty()) return;
  ASSERT_EQ(metric.members.size(), expected.members.size()) << metric.name;
  for (std::size_t i = 0; i < expected.members.size(); ++i) {
    ASSERT_TRUE(close(metric.members[i], expected.members[i]))
        << "member " << i << " of " << metric.name << " is " << metric.members[i] << ", not "
        << expected.members[i];
  }
}

reference::Scheme scheme_of(const Bootstrap& bootstrap,
                            const std::vector<reference::Member>& rows) {
  if (bootstrap.stratified) return reference::Scheme::stratified;
  bool poisson = bootstrap.resampling == Resampling::poisson;
  if (bootstrap.resampling == Resampling::automatic) {
    std::vector<std::int64_t> units(rows.size());
    std::ranges::transform(rows, units.begin(), &reference::Member::unit);
    std::ranges::sort(units);
    poisson = std::unique(units.begin(), units.end()) - units.begin() >= poisson_from_units;
  }
  return poisson ? reference::Scheme::poisson : reference::Scheme::multinomial;
}

/// The rows of each replicate; none without a bootstrap.
std::vector<Positions> resamples_of(const Sample& sample, const Positions& positions,
                                    const Oracle& oracle) {
  const auto* bootstrap = std::get_if<Bootstrap>(&oracle.ci);
  if (!bootstrap) return {};
  const Column& clusters = sample.cluster.values.empty() ? sample.group : sample.cluster;
  std::vector<reference::Member> members;
  for (const std::size_t row : positions) {
    const Real unit = clusters.values.empty() ? static_cast<Real>(row) : clusters.at(row);
    const auto bits = static_cast<std::uint64_t>(unit < 0 ? unit + 0x1p64L : unit);
    members.push_back({static_cast<std::int64_t>(bits), sample.truth.at(row) == oracle.positive});
  }
  const reference::Scheme scheme = scheme_of(*bootstrap, members);
  std::vector<Positions> resamples(bootstrap->replicates);
  for (std::uint32_t replicate = 0; replicate < resamples.size(); ++replicate) {
    resamples[replicate] = reference::repeat_rows(
        positions, reference::resample_counts(members, scheme, bootstrap->seed, replicate));
  }
  return resamples;
}

/// `expected` has one list of values for each replicate.
void expect_replicates(const Report& report, const std::vector<std::vector<Value>>& expected) {
  for (std::size_t i = 0; i < report.metrics.size(); ++i) {
    const Metric& metric = report.metrics[i];
    const Interval& interval = interval_of(metric);
    if (!std::isfinite(metric.value)) {
      expect_no_limits(interval);
      continue;
    }
    ASSERT_EQ(interval.replicates.size(), expected.size()) << metric.name;
    EXPECT_EQ(interval.undefined_replicates,
              std::ranges::count_if(interval.replicates, [](double x) { return std::isnan(x); }))
        << metric.name;
    for (std::size_t r = 0; r < expected.size(); ++r) {
      if (close(interval.replicates[r], expected[r][i].value)) continue;
      expect_close(interval.replicates[r], expected[r][i].value,
                   metric.name + " in replicate " + std::to_string(r));
      break;
    }
  }
}

void expect_rows(const Report& report, const Positions& rows,
                 const std::vector<Positions>& resamples, const Oracle& oracle) {
  const Names names = names_in(report);
  if (oracle.metrics) {
    ASSERT_EQ(requests_for(names), *oracle.metrics);
  }
  EXPECT_EQ(report.rows, std::ssize(rows));
  const std::vector<Value> values = oracle.evaluate(names, rows, rows);
  for (std::size_t i = 0; i < values.size(); ++i) expect_value(report.metrics[i], values[i]);
  if (oracle.expect_details) oracle.expect_details(report, rows);

  if (resamples.empty()) return;
  std::vector<std::vector<Value>> replicates;
  replicates.reserve(resamples.size());
  for (const Positions& drawn : resamples)
    replicates.push_back(oracle.evaluate(names, drawn, rows));
  expect_replicates(report, replicates);
}

void expect_slices(const Report& report, const Column& by, const Positions& rows,
                   const std::vector<Positions>& resamples, const Oracle& oracle) {
  std::map<Real, Positions> slices;
  if (!by.values.empty()) {
    for (const std::size_t row : rows) slices[by.at(row)].push_back(row);
  }
  ASSERT_EQ(report.slices.size(), slices.size());
  for (auto slice = report.slices.begin(); const auto& [key, members] : slices) {
    SCOPED_TRACE("slice " + std::to_string(key));
    ASSERT_EQ(slice->key, key);
    ASSERT_EQ(names_in(slice->report), names_in(report));
    std::vector<Positions> within = resamples;
    for (Positions& drawn : within) {
      std::erase_if(drawn, [&](std::size_t row) { return by.at(row) != slice->key; });
    }
    expect_rows(slice->report, members, within, oracle);
    if (::testing::Test::HasFailure()) return;
    ++slice;
  }
}

void expect_rates(const Curve& curve, const std::string& name,
                  std::span<const OperatingPoint> points,
                  const std::function<Real(const OperatingPoint&)>& rate) {
  const Series& series = curve.at(name);
  ASSERT_EQ(series.size(), points.size()) << name;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Real expected = rate(points[i]);
    ASSERT_TRUE(close(series[i], expected))
        << name << '[' << i << "] is " << series[i] << ", not " << expected;
    ASSERT_FALSE(std::isnan(expected) && curve.reason.empty()) << name << " is NaN for no reason";
  }
}

}  // namespace

Real weight_at(const Sample& sample, std::size_t row) {
  return sample.weights.values.empty() ? 1 : sample.weights.at(row);
}

Selection select_rows(const Sample& sample, std::optional<Number> ignore) {
  Selection selection;
  for (std::size_t row = 0; row < sample.truth.rows(); ++row) {
    if (sample.truth.at(row) == ignore) {
      ++selection.ignored;
    } else if (has_nan(sample.truth, row) || has_nan(sample.predictions, row) ||
               has_nan(sample.weights, row) || has_nan(sample.cluster, row) ||
               has_nan(sample.group, row) || has_nan(sample.by, row)) {
      ++selection.dropped;
    } else if (weight_at(sample, row) > 0) {
      selection.evaluated.push_back(row);
    }
  }
  return selection;
}

void expect_oracle(const Report& report, const Sample& sample, const Oracle& oracle) {
  const Selection selection = select_rows(sample, oracle.ignore);
  EXPECT_EQ(report.ignored, selection.ignored);
  EXPECT_EQ(report.dropped, selection.dropped);
  const std::vector<Positions> resamples = resamples_of(sample, selection.evaluated, oracle);
  expect_rows(report, selection.evaluated, resamples, oracle);
  expect_slices(report, sample.by, selection.evaluated, resamples, oracle);
}

void expect_counts(const Confusion& actual, const reference::Counts& expected) {
  expect_close(actual.tp, expected.tp, "the matrix's tp");
  expect_close(actual.fp, expected.fp, "the matrix's fp");
  expect_close(actual.tn, expected.tn, "the matrix's tn");
  expect_close(actual.fn, expected.fn, "the matrix's fn");
}

void expect_curve(const Curve& curve, const std::string& kind,
                  std::span<const OperatingPoint> points) {
  SCOPED_TRACE("curve: " + kind);
  if (kind == "pr") {
    points = points.subspan(1);
    expect_rates(curve, "recall", points, &OperatingPoint::tpr);
    expect_rates(curve, "precision", points, &OperatingPoint::precision);
  } else if (kind == "counts") {
    points = points.subspan(1);
    expect_rates(curve, "tp", points, &OperatingPoint::tp);
    expect_rates(curve, "fp", points, &OperatingPoint::fp);
  } else {
    expect_rates(curve, "fpr", points, &OperatingPoint::fpr);
    if (kind == "roc") expect_rates(curve, "tpr", points, &OperatingPoint::tpr);
    if (kind == "det") expect_rates(curve, "fnr", points, &OperatingPoint::fnr);
  }
  const Series& thresholds = curve.at("thresholds");
  ASSERT_EQ(thresholds.size(), points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(thresholds[i], static_cast<double>(points[i].threshold)) << "at point " << i;
  }
}

}  // namespace cumetrics::testing
