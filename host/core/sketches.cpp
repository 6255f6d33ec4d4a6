#include "host/core/sketches.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/archive.hpp"
#include "host/core/curves.hpp"
#include "host/core/definition.hpp"
#include "host/core/keys.hpp"

namespace cumetrics::core {
namespace {

constexpr std::int64_t most_sampled_rows = 10'000;
constexpr std::int64_t most_sampled_outputs = 8;

/// One of each `spacing` rows, at an offset that does not fall in step with periodic data.
std::vector<std::uint64_t> spread_rows(std::int64_t rows, std::int64_t spacing) {
  std::vector<std::uint64_t> chosen;
  chosen.reserve(rows / spacing + 1);
  for (std::int64_t first = 0; first < rows; first += spacing) {
    const std::uint64_t row = first + ((chosen.size() * 0x9E3779B97F4A7C15 >> 24) & (spacing - 1));
    if (row < static_cast<std::uint64_t>(rows)) chosen.push_back(row);
  }
  return chosen;
}

void halve(RowSample& sample) {
  sample.spacing *= 2;
  for (std::vector<double>& column : sample.columns) {
    std::size_t kept = 0;
    for (const std::uint64_t row : spread_rows(std::ssize(column), 2)) column[kept++] = column[row];
    column.resize(kept);
  }
}

std::vector<double> values_at(kernels::Executor& executor, const ArrayView& view,
                              const ArrayView& order) {
  const kernels::Column placed =
      executor.gather(view, static_cast<const std::uint64_t*>(order.data), order.rows);
  const kernels::Column own = executor.to_host(placed.view);
  std::vector<double> values(order.rows);
  for (std::int64_t row = 0; row < order.rows; ++row) values[row] = double_at(own.view, row);
  return values;
}

}  // namespace

Curve sketch_of(const kernels::BinaryStatistics& statistics, const kernels::Encoding& scores) {
  const std::size_t count = statistics.sketch.size();
  std::vector<double> thresholds(count);
  std::vector<double> tp(count);
  std::vector<double> fp(count);
  for (std::size_t i = 0; i < count; ++i) {
    const kernels::Point& point = statistics.sketch[i];
    thresholds[i] = kernels::value_of_key(point.key, scores);
    tp[i] = point.at.tp;
    fp[i] = point.at.fp;
  }
  return {{{"thresholds", series_of(std::move(thresholds))},
           {"tp", series_of(std::move(tp))},
           {"fp", series_of(std::move(fp))}},
          count > 0 ? "" : no_rows};
}

void RowSample::add_to(Report& report) const {
  for (std::size_t output = 0; 2 * output < columns.size(); ++output) {
    std::array<std::vector<double>, 2> kept = {columns[2 * output], columns[2 * output + 1]};
    for (std::vector<double>& values : kept) {
      std::erase_if(values, [](double value) { return std::isnan(value); });
    }
    Curve& sketch = report.sketches[std::to_string(output)];
    if (report.rows == 0) sketch.reason = no_rows;
    sketch.arrays = {{"actual", series_of(std::move(kept[0]))},
                     {"predicted", series_of(std::move(kept[1]))}};
  }
}

RowSample merge(RowSample a, RowSample b) {
  if (a.columns.empty() || b.columns.empty()) return a.columns.empty() ? b : a;
  if (a.columns.size() != b.columns.size()) refuse_damaged();
  while (a.spacing != b.spacing) halve(a.spacing < b.spacing ? a : b);
  for (std::size_t j = 0; j < a.columns.size(); ++j) {
    a.columns[j].insert(a.columns[j].end(), b.columns[j].begin(), b.columns[j].end());
  }
  while (std::ssize(a.columns[0]) > most_sampled_rows) halve(a);
  return a;
}

RowSample sample_rows(const Table& table) {
  kernels::Executor& executor = *table.executor;
  const kernels::Rows& rows = table.rows;
  RowSample sample;
  while (rows.count() > sample.spacing * most_sampled_rows) sample.spacing *= 2;
  sample.columns.resize(2 * std::min(rows.truth.columns, most_sampled_outputs));
  if (rows.count() == 0) return sample;

  const kernels::Column order = place_vector(executor, spread_rows(rows.count(), sample.spacing));
  const auto optional = [&](const ArrayView& view, double otherwise) {
    return view.data != nullptr ? values_at(executor, view, order.view)
                                : std::vector<double>(order.view.rows, otherwise);
  };
  const std::vector<double> weights = optional(rows.weights, 1);
  const std::vector<double> incomplete = optional(rows.incomplete, 0);
  for (std::size_t j = 0; j < sample.columns.size(); j += 2) {
    const kernels::Rows output = rows.output(static_cast<std::int64_t>(j / 2));
    auto& actual = sample.columns[j] = values_at(executor, output.truth, order.view);
    auto& predicted = sample.columns[j + 1] = values_at(executor, output.prediction, order.view);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const kernels::Verdict verdict =
          kernels::screen_regression(actual[i], predicted[i], weights[i], incomplete[i] != 0, true);
      if (verdict.fate != kernels::Fate::used) actual[i] = predicted[i] = undefined;
    }
  }
  return sample;
}

}  // namespace cumetrics::core
