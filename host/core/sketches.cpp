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

std::vector<double> values_of(kernels::Executor& executor, const ArrayView& view) {
  const kernels::Column own = executor.to_host(view);
  std::vector<double> values(view.rows);
  for (std::int64_t row = 0; row < view.rows; ++row) values[row] = double_at(own.view, row);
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

GatheredSample::GatheredSample(const Table& table, std::int64_t earlier_rows, const Place& place)
    : outputs_(std::min(table.rows.truth.columns, most_sampled_outputs)) {
  const kernels::Rows& rows = table.rows;
  while (earlier_rows + rows.count() > spacing_ * most_sampled_rows) spacing_ *= 2;
  if (rows.count() == 0) return;
  const std::vector<std::uint64_t> chosen = spread_rows(rows.count(), spacing_);
  const kernels::Column order = place(chosen);
  const auto gathered = [&](ArrayView view) -> kernels::Column {
    if (view.data == nullptr) return {};
    view.columns = std::min(view.columns, outputs_);
    return table.executor->gather(view, static_cast<const std::uint64_t*>(order.view.data),
                                  std::ssize(chosen));
  };
  columns_ = {gathered(rows.truth), gathered(rows.prediction), gathered(rows.weights),
              gathered(rows.incomplete)};
}

RowSample GatheredSample::fetch(kernels::Executor& executor) const {
  RowSample sample{spacing_, std::vector<std::vector<double>>(2 * outputs_)};
  const auto& [truth, prediction, given_weights, given_incomplete] = columns_;
  const std::int64_t rows = truth.view.rows;
  if (rows == 0) return sample;
  const auto optional = [&](const ArrayView& view, double otherwise) {
    return view.data != nullptr ? values_of(executor, view) : std::vector<double>(rows, otherwise);
  };
  const std::vector<double> weights = optional(given_weights.view, 1);
  const std::vector<double> incomplete = optional(given_incomplete.view, 0);
  for (std::int64_t j = 0; j < outputs_; ++j) {
    auto& actual = sample.columns[2 * j] = values_of(executor, truth.view.column(j));
    auto& predicted = sample.columns[2 * j + 1] = values_of(executor, prediction.view.column(j));
    for (std::int64_t i = 0; i < rows; ++i) {
      const kernels::Verdict verdict =
          kernels::screen_regression(actual[i], predicted[i], weights[i], incomplete[i] != 0, true);
      if (verdict.fate != kernels::Fate::used) actual[i] = predicted[i] = undefined;
    }
  }
  return sample;
}

std::int64_t GatheredSample::bytes() const {
  std::int64_t bytes = 0;
  for (const auto& [view, owner] : columns_)
    bytes += view.rows * view.columns * size_of(view.dtype);
  return bytes;
}

RowSample sample_rows(const Table& table) {
  kernels::Executor& executor = *table.executor;
  const auto place = [&](const auto& order) { return place_vector(executor, order); };
  return GatheredSample(table, 0, place).fetch(executor);
}

}  // namespace cumetrics::core
