#include "support/expect.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>

namespace cumetrics::testing {
namespace {

bool mentions(const std::string& message, const std::string& phrase) {
  const auto digit_at = [&](std::size_t i) {
    return i < message.size() && std::isdigit(static_cast<unsigned char>(message[i])) != 0;
  };
  for (auto at = message.find(phrase); at != std::string::npos; at = message.find(phrase, at + 1)) {
    if (!digit_at(at - 1) && !digit_at(at + phrase.size())) return true;
  }
  return false;
}

const Interval& present(const std::optional<Interval>& interval, const std::string& name) {
  if (!interval) throw std::logic_error(name + " has no interval");
  return *interval;
}

void expect_same(std::span<const double> actual, std::span<const double> expected, Match match,
                 const std::string& what) {
  ASSERT_EQ(actual.size(), expected.size()) << what;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool same_bits =
        std::bit_cast<std::uint64_t>(actual[i]) == std::bit_cast<std::uint64_t>(expected[i]);
    ASSERT_TRUE(match == Match::bits ? same_bits : close(actual[i], expected[i]))
        << what << '[' << i << "] is " << actual[i] << ", not " << expected[i];
  }
}

std::vector<double> numbers_of(const Metric& metric) {
  std::vector<double> numbers = {metric.value};
  numbers.insert(numbers.end(), metric.members.begin(), metric.members.end());
  if (const auto& interval = metric.interval) {
    numbers.insert(numbers.end(), {interval->low, interval->high, interval->standard_error});
    numbers.insert(numbers.end(), interval->replicates.begin(), interval->replicates.end());
  }
  return numbers;
}

void expect_same(const Curve& actual, const Curve& expected, Match match) {
  for (const auto& [name, series] : expected.arrays) {
    expect_same(actual.at(name), series, match, name);
  }
}

}  // namespace

bool close(Real actual, Real expected) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::isinf(expected)) return actual == expected;
  return std::abs(actual - expected) <= 1e-12L * std::max<Real>(1, std::abs(expected));
}

void expect_close(Real actual, Real expected, const std::string& what) {
  EXPECT_TRUE(close(actual, expected)) << what << " is " << actual << ", not " << expected;
}

void expect_limits(const Interval& interval, const reference::Limits& limits) {
  expect_close(interval.low, limits.low, "the low limit");
  expect_close(interval.high, limits.high, "the high limit");
}

void expect_no_limits(const Interval& interval) {
  expect_limits(interval, {});
  EXPECT_FALSE(interval.reason.empty());
}

const Interval& interval_of(const Metric& metric) { return present(metric.interval, metric.name); }

const Interval& interval_of(const Difference& difference) {
  return present(difference.interval, difference.metric);
}

void expect_input_error(const std::function<void()>& call, const Names& phrases) {
  try {
    call();
    ADD_FAILURE() << "no InputError about " << ::testing::PrintToString(phrases);
  } catch (const InputError& error) {
    for (const std::string& phrase : phrases) {
      EXPECT_TRUE(mentions(error.what(), phrase))
          << '"' << phrase << "\" is not in: " << error.what();
    }
  }
}

Names requests_for(const Names& entries) {
  Names requests;
  for (const std::string& entry : entries) {
    const std::string request = entry.substr(0, entry.find('['));
    if (std::ranges::count(requests, request) == 0) requests.push_back(request);
  }
  return requests;
}

const Report& slice_of(const Report& report, Number key) {
  const auto slice = std::ranges::find(report.slices, key, &Slice::key);
  if (slice == report.slices.end()) throw std::logic_error("no slice " + std::to_string(key));
  return slice->report;
}

void expect_paired(const Comparison& comparison, const Difference& difference) {
  SCOPED_TRACE(difference.a + " - " + difference.b + ", " + difference.metric);
  const auto metric_of = [&](const std::string& model) -> const Metric& {
    const Report& overall = comparison.at(model);
    return (difference.slice ? slice_of(overall, *difference.slice) : overall)
        .at(difference.metric);
  };
  const Metric& a = metric_of(difference.a);
  const Metric& b = metric_of(difference.b);
  expect_close(difference.value, a.value - b.value, "the difference");

  std::vector<double> gaps = interval_of(a).replicates;
  ASSERT_EQ(interval_of(difference).replicates.size(), gaps.size());
  for (std::size_t r = 0; r < gaps.size(); ++r) {
    gaps[r] -= interval_of(b).replicates.at(r);
    ASSERT_TRUE(close(interval_of(difference).replicates[r], gaps[r])) << "in replicate " << r;
  }
  const std::vector<Real> defined = reference::defined_replicates(gaps);
  expect_limits(interval_of(difference), reference::percentile_limits(defined, 0.95));
  expect_close(difference.p_value, reference::bootstrap_p_value(defined), "the p-value");
  EXPECT_EQ(interval_of(difference).undefined_replicates, std::ssize(gaps) - std::ssize(defined));
}

void expect_same(const Report& actual, const Report& expected, Match match) {
  EXPECT_EQ(actual.metrics.size(), expected.metrics.size());
  for (const Metric& metric : expected.metrics) {
    const Metric& other = actual.at(metric.name);
    expect_same(numbers_of(other), numbers_of(metric), match, metric.name);
    EXPECT_EQ(other.threshold, metric.threshold) << metric.name;
  }
  for (const auto& [name, curve] : expected.curves) expect_same(actual.curve(name), curve, match);
  for (const auto& [name, band] : expected.bands) expect_same(actual.band(name), band, match);
  EXPECT_EQ(actual.slices.size(), expected.slices.size());
  for (const auto& [key, slice] : expected.slices) expect_same(slice_of(actual, key), slice, match);
}

}  // namespace cumetrics::testing
