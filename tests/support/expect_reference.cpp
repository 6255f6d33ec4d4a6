#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "reference/bootstrap.hpp"
#include "reference/regression.hpp"
#include "support/expect.hpp"

namespace cumetrics::testing {
namespace {

using reference::OperatingPoint;
using reference::Value;

/// Rows of a sample; in a replicate, with repeats.
using Positions = std::vector<std::size_t>;
using Evaluate = std::function<std::vector<Value>(const Positions&)>;

constexpr std::int64_t poisson_from_units = 100'000;

Real weight_at(const Sample& sample, std::size_t row) {
  return sample.weights.values.empty() ? 1 : sample.weights.at(row);
}

bool has_nan(const Column& column, std::size_t row) {
  if (column.values.empty()) return false;
  return std::ranges::any_of(std::span(column.values).subspan(row * column.columns, column.columns),
                             [](Real value) { return std::isnan(value); });
}

struct Selection {
  Positions evaluated;
  std::int64_t ignored = 0;
  std::int64_t dropped = 0;
};

Selection select_rows(const Sample& sample, std::optional<Number> ignore = {}) {
  Selection selection;
  for (std::size_t row = 0; row < sample.truth.rows(); ++row) {
    if (sample.truth.at(row) == ignore) {
      ++selection.ignored;
    } else if (has_nan(sample.truth, row) || has_nan(sample.predictions, row) ||
               has_nan(sample.weights, row) || has_nan(sample.cluster, row)) {
      ++selection.dropped;
    } else if (weight_at(sample, row) > 0) {
      selection.evaluated.push_back(row);
    }
  }
  return selection;
}

reference::BinaryRows binary_rows(const Sample& sample, const BinaryOptions& options,
                                  const Positions& positions) {
  reference::BinaryRows rows;
  rows.reserve(positions.size());
  for (const std::size_t row : positions) {
    rows.push_back({sample.truth.at(row) == options.positive.value_or(1),
                    sample.predictions.at(row), weight_at(sample, row)});
  }
  return rows;
}

reference::BinarySettings settings_of(const BinaryOptions& options) {
  return {options.threshold.value_or(options.logits ? 0 : 0.5), options.logits};
}

/// For each name, its value on each output.
std::vector<std::vector<Real>> per_output(const Sample& sample, const Names& names,
                                          const Positions& positions) {
  std::vector<std::vector<Real>> table(names.size());
  for (std::size_t output = 0; output < sample.truth.columns; ++output) {
    reference::RegressionRows rows;
    rows.reserve(positions.size());
    for (const std::size_t row : positions) {
      rows.push_back({sample.truth.at(row, output), sample.predictions.at(row, output),
                      weight_at(sample, row)});
    }
    const std::vector<Value> values = reference::regression(rows, names);
    for (std::size_t i = 0; i < names.size(); ++i) table[i].push_back(values[i].value);
  }
  return table;
}

std::vector<Value> regression_values(const Sample& sample, const Names& names,
                                     const Positions& positions) {
  const auto table = per_output(sample, names, positions);
  std::vector<Value> values(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    values[i].value = reference::across_outputs(names[i], table[i]);
  }
  return values;
}

Names names_in(const Report& report) {
  Names names;
  for (const Metric& metric : report.metrics) names.push_back(metric.name);
  return names;
}

void expect_values(const Report& report, const Selection& selection, const Evaluate& evaluate) {
  EXPECT_EQ(report.rows, std::ssize(selection.evaluated));
  EXPECT_EQ(report.ignored, selection.ignored);
  EXPECT_EQ(report.dropped, selection.dropped);
  const std::vector<Value> values = evaluate(selection.evaluated);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Metric& metric = report.metrics[i];
    expect_close(metric.value, values[i].value, metric.name);
    EXPECT_EQ(metric.threshold, values[i].threshold) << metric.name;
    EXPECT_EQ(metric.reason.empty(), std::isfinite(metric.value) && metric.left_out == 0)
        << metric.name << " is " << metric.value << " because: " << metric.reason;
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

void expect_replicates(const Report& report, const Sample& sample, const Bootstrap& bootstrap,
                       const Positions& positions, Number positive, const Evaluate& evaluate) {
  std::vector<reference::Member> members;
  for (const std::size_t row : positions) {
    const Real unit =
        sample.cluster.values.empty() ? static_cast<Real>(row) : sample.cluster.at(row);
    const auto bits = static_cast<std::uint64_t>(unit < 0 ? unit + 0x1p64L : unit);
    members.push_back({static_cast<std::int64_t>(bits), sample.truth.at(row) == positive});
  }
  const reference::Scheme scheme = scheme_of(bootstrap, members);
  std::vector<std::vector<Value>> expected(bootstrap.replicates);
  for (std::uint32_t replicate = 0; replicate < expected.size(); ++replicate) {
    const auto counts = reference::resample_counts(members, scheme, bootstrap.seed, replicate);
    expected[replicate] = evaluate(reference::repeat_rows(positions, counts));
  }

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

void expect_rates(const Curve& curve, const std::string& name,
                  std::span<const OperatingPoint> points, Real (OperatingPoint::*rate)() const) {
  const Series& series = curve.at(name);
  ASSERT_EQ(series.size(), points.size()) << name;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Real expected = (points[i].*rate)();
    ASSERT_TRUE(close(series[i], expected))
        << name << '[' << i << "] is " << series[i] << ", not " << expected;
    ASSERT_FALSE(std::isnan(expected) && curve.reason.empty()) << name << " is NaN for no reason";
  }
}

void expect_curve(const Curve& curve, const std::string& name,
                  std::span<const OperatingPoint> points) {
  SCOPED_TRACE("curve: " + name);
  if (name == "pr") {
    points = points.subspan(1);
    expect_rates(curve, "recall", points, &OperatingPoint::tpr);
    expect_rates(curve, "precision", points, &OperatingPoint::precision);
  } else {
    expect_rates(curve, "fpr", points, &OperatingPoint::fpr);
    if (name == "roc") expect_rates(curve, "tpr", points, &OperatingPoint::tpr);
    if (name == "det") expect_rates(curve, "fnr", points, &OperatingPoint::fnr);
  }
  const Series& thresholds = curve.at("thresholds");
  ASSERT_EQ(thresholds.size(), points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(thresholds[i], static_cast<double>(points[i].threshold)) << "at point " << i;
  }
}

}  // namespace

reference::BinaryRows reference_rows(const Sample& sample, const BinaryOptions& options) {
  return binary_rows(sample, options, select_rows(sample, options.ignore).evaluated);
}

std::vector<Value> reference_values(const Sample& sample, const BinaryOptions& options) {
  return reference::binary(reference_rows(sample, options), options.metrics.value_or(Names{}),
                           settings_of(options));
}

std::vector<Value> reference_values(const Sample& sample, const RegressionOptions& options) {
  return regression_values(sample, options.metrics.value_or(Names{}),
                           select_rows(sample).evaluated);
}

void expect_reference(const Report& report, const Sample& sample, const BinaryOptions& options) {
  const Names names = names_in(report);
  ASSERT_EQ(names, options.metrics.value_or(names));
  const Selection selection = select_rows(sample, options.ignore);
  const Evaluate evaluate = [&](const Positions& positions) {
    return reference::binary(binary_rows(sample, options, positions), names, settings_of(options));
  };
  expect_values(report, selection, evaluate);

  const reference::BinaryRows rows = binary_rows(sample, options, selection.evaluated);
  if (const auto& confusion = report.confusion) {
    const reference::Counts counts = reference::confusion(rows, settings_of(options).threshold);
    expect_close(confusion->tp, counts.tp, "the matrix's tp");
    expect_close(confusion->fp, counts.fp, "the matrix's fp");
    expect_close(confusion->tn, counts.tn, "the matrix's tn");
    expect_close(confusion->fn, counts.fn, "the matrix's fn");
  }
  if (!options.curves.empty()) {
    const reference::OperatingPoints points = reference::operating_points(rows);
    for (const std::string& name : options.curves) expect_curve(report.curve(name), name, points);
  }
  if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci)) {
    expect_replicates(report, sample, *bootstrap, selection.evaluated, options.positive.value_or(1),
                      evaluate);
  }
}

void expect_reference(const Report& report, const Sample& sample,
                      const RegressionOptions& options) {
  const Names names = names_in(report);
  ASSERT_EQ(names, options.metrics.value_or(names));
  const Selection selection = select_rows(sample);
  const Evaluate evaluate = [&](const Positions& positions) {
    return regression_values(sample, names, positions);
  };
  expect_values(report, selection, evaluate);

  if (sample.truth.columns > 1) {
    const auto table = per_output(sample, names, selection.evaluated);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Metric& metric = report.metrics[i];
      ASSERT_EQ(metric.per_output.size(), table[i].size()) << metric.name;
      for (std::size_t output = 0; output < table[i].size(); ++output) {
        expect_close(metric.per_output[output], table[i][output],
                     metric.name + " of output " + std::to_string(output));
      }
      EXPECT_EQ(metric.left_out,
                std::ranges::count_if(table[i], [](Real x) { return std::isnan(x); }))
          << metric.name;
    }
  }
  if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci)) {
    expect_replicates(report, sample, *bootstrap, selection.evaluated, not_a_number, evaluate);
  }
}

}  // namespace cumetrics::testing
