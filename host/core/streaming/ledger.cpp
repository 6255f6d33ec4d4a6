#include "host/core/streaming/ledger.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "host/core/archive.hpp"
#include "host/core/class_counts.hpp"
#include "kernels/points.hpp"

namespace cumetrics::core {
namespace {

constexpr kernels::Encoding float64 = kernels::encoding_of(DType::float64);

/// Some of the classes of a table of cells.
template <class Cell>
struct Classes {
  kernels::CellRule rule;
  Cell* cells;
  std::vector<std::int32_t> indices;
};

/// A table that is not `full` cannot be added to one that is.
void add_cells(const Classes<const double>& from, const Classes<double>& to) {
  const std::size_t count = from.indices.size();
  if (!to.rule.full) {
    const auto own = class_confusions(from.rule, from.cells, 1, from.indices);
    for (std::size_t i = 0; i < count; ++i) {
      to.cells[to.rule.first_cell(to.indices[i], to.indices[i])] += own[i].tp;
      to.cells[to.rule.first_cell(to.indices[i], to.rule.classes)] += own[i].fn;
      to.cells[to.rule.second_cell(to.rule.classes, to.indices[i])] += own[i].fp;
    }
    return;
  }
  if (count > 0 && !from.rule.full) refuse_damaged();
  const auto cell = [count](const auto& table, std::size_t i, std::size_t j) -> auto& {
    return table.cells[table.rule.first_cell(table.indices[i],
                                             j < count ? table.indices[j] : table.rule.classes)];
  };
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= count; ++j) cell(to, i, j) += cell(from, i, j);
  }
}

std::vector<std::int32_t> first_indices(std::size_t count) {
  std::vector<std::int32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Classes<const double> classes_of(const ClassSummary& summary) {
  return {summary.rule(), summary.cells.data(), first_indices(summary.labels.size())};
}

/// Where each of `labels` is among `all`.
std::vector<std::int32_t> positions_of(const std::vector<Number>& labels,
                                       const std::vector<Number>& all) {
  std::vector<std::int32_t> order = first_indices(all.size());
  if (labels == all) return order;
  const auto label_at = [&](std::int32_t i) { return all[i]; };
  std::ranges::sort(order, {}, label_at);
  std::vector<std::int32_t> positions;
  for (const Number label : labels) {
    const auto found = std::ranges::lower_bound(order, label, {}, label_at);
    if (found == order.end() || all[*found] != label) refuse_damaged();
    positions.push_back(*found);
  }
  return positions;
}

ClassSummary merge(const ClassSummary& a, const ClassSummary& b) {
  ClassSummary both{a.labels, std::min(a.matrix_limit, b.matrix_limit), merge(a.rows, b.rows), {}};
  if (a.labels != b.labels) {
    both.labels.insert(both.labels.end(), b.labels.begin(), b.labels.end());
    std::ranges::sort(both.labels);
    both.labels.erase(std::unique(both.labels.begin(), both.labels.end()), both.labels.end());
  }
  both.cells.resize(both.rule().cells());
  for (const ClassSummary* own : {&a, &b}) {
    add_cells(classes_of(*own),
              {both.rule(), both.cells.data(), positions_of(own->labels, both.labels)});
  }
  return both;
}

template <class T>
std::vector<T> merge(const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) refuse_damaged();
  std::vector<T> both;
  both.reserve(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) both.push_back(merge(a[i], b[i]));
  return both;
}

template <class T>
std::int64_t bytes_in(const std::vector<T>& values) {
  return std::ssize(values) * std::int64_t{sizeof(T)};
}
std::int64_t bytes_in(const std::vector<BinarySummary>& summaries) {
  std::int64_t bytes = 0;
  for (const BinarySummary& own : summaries) {
    bytes += std::int64_t{sizeof own} + bytes_in(own.terms) + bytes_in(own.points);
  }
  return bytes;
}
std::int64_t bytes_in(const ClassSummary& summary) {
  return bytes_in(summary.labels) + bytes_in(summary.cells);
}
std::int64_t bytes_in(const RowSample& sample) {
  return sample.columns.empty() ? 0 : std::ssize(sample.columns) * bytes_in(sample.columns[0]);
}

bool is_sound(const kernels::RowCounts& rows) {
  return ((rows.used | rows.dropped | rows.ignored) >> 60) == 0;
}
bool is_sound(const std::vector<BinarySummary>& summaries) {
  return std::ranges::all_of(summaries, [](const BinarySummary& own) {
    return is_sound(own.tally.rows) && own.tally.positive_rows >> 60 == 0 &&
           own.tally.negative_label_keys.empty();
  });
}
bool is_sound(const std::vector<kernels::RegressionTally>& tallies) {
  return std::ranges::all_of(tallies, [](const auto& own) { return is_sound(own.rows); });
}
bool is_sound(const ClassSummary& summary) {
  return is_sound(summary.rows) && summary.matrix_limit <= 1 << 14 &&
         summary.labels.size() < 1 << 29 && std::ssize(summary.cells) == summary.rule().cells() &&
         std::ranges::none_of(summary.labels, [](Number label) { return std::isnan(label); });
}
bool is_sound(const RowSample& sample) {
  return sample.spacing > 0 && std::has_single_bit<std::uint64_t>(sample.spacing) &&
         sample.spacing < std::int64_t{1} << 50 && sample.columns.size() % 2 == 0 &&
         std::ranges::all_of(sample.columns, [&](const auto& own) {
           return own.size() == sample.columns[0].size();
         });
}

}  // namespace

BinarySummary merge(const BinarySummary& a, const BinarySummary& b) {
  if (a.terms.size() != b.terms.size()) refuse_damaged();
  BinarySummary both{merge(a.tally, b.tally), a.terms, kernels::merge(a.points, b.points)};
  for (std::size_t t = 0; t < b.terms.size(); ++t) both.terms[t] += b.terms[t];
  return both;
}

Ledger merge(const Ledger& a, const Ledger& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Ledger both;
  for (const auto& [key, entry] : a) {
    const auto other = b.find(key);
    if (other == b.end()) continue;
    if (other->second.index() != entry.index()) refuse_damaged();
    both[key] = std::visit(
        [&]<class T>(const T& own) -> Entry { return merge(own, std::get<T>(other->second)); },
        entry);
  }
  return both;
}

std::int64_t bytes_in(const Ledger& ledger) {
  std::int64_t bytes = 0;
  for (const auto& [key, entry] : ledger) {
    bytes += std::visit([](const auto& own) { return bytes_in(own); }, entry);
  }
  return bytes;
}

void check_entries(const Ledger& ledger) {
  for (const auto& [key, entry] : ledger) {
    if (!std::visit([](const auto& own) { return is_sound(own); }, entry)) refuse_damaged();
  }
}

std::uint64_t float64_key(double score) {
  return kernels::sort_key(std::bit_cast<std::uint64_t>(score), float64);
}

std::vector<kernels::Point> points_of_curve(const kernels::CurveBuffers& curve) {
  using enum kernels::CurveArray;
  std::vector<kernels::Point> points;
  if (!curve[threshold]) return points;
  points.reserve(curve.length);
  for (std::int64_t i = 1; i < curve.length; ++i) {
    // Only 64-bit integers can share a float64.
    const std::uint64_t key = float64_key(curve[threshold][i]);
    if (!points.empty() && points.back().key == key) points.pop_back();
    points.push_back({key, {curve[tp][i], curve[fp][i]}});
  }
  return points;
}

kernels::BinaryTally widened(kernels::BinaryTally tally, const kernels::Encoding& scores) {
  if (kernels::Range<std::uint64_t>& keys = tally.score_keys; !keys.empty()) {
    keys = {float64_key(value_of_key(keys.low, scores)),
            float64_key(value_of_key(keys.high, scores))};
  }
  tally.negative_label_keys = {};
  return tally;
}

kernels::BinaryStatistics statistics_of(const BinarySummary& summary, bool weighted,
                                        const kernels::BinaryRequest& request) {
  kernels::BinaryStatistics statistics;
  statistics.tally = summary.tally;
  statistics.terms = summary.terms;
  if (summary.tally.rows.used == 0 || !request.needs_curve()) return statistics;
  if (summary.points.empty()) refuse_damaged();
  evaluate_points(summary.points, float64, weighted, request, statistics);
  return statistics;
}

std::vector<kernels::RegressionTally> tallies_of(
    std::span<const kernels::RegressionStatistics> statistics) {
  std::vector<kernels::RegressionTally> tallies;
  for (const kernels::RegressionStatistics& own : statistics) tallies.push_back(own.tally);
  return tallies;
}

std::vector<kernels::RegressionStatistics> statistics_of(
    std::span<const kernels::RegressionTally> tallies) {
  std::vector<kernels::RegressionStatistics> statistics;
  for (const kernels::RegressionTally& tally : tallies) statistics.push_back({{}, tally});
  return statistics;
}

ClassSummary summary_of(const CountedClasses& counted, kernels::RowCounts rows,
                        const double* cells) {
  ClassSummary summary{counted.labels, counted.with_matrix ? counted.matrix_limit : 0, rows, {}};
  summary.cells.resize(summary.rule().cells());
  add_cells({counted.rule, cells, counted.indices},
            {summary.rule(), summary.cells.data(), first_indices(summary.labels.size())});
  return summary;
}

void fill_counts(CountedClasses& counted, const ClassSummary& summary) {
  Classes<double> table{counted.rule, counted.counts[0].cells.get(),
                        positions_of(summary.labels, counted.labels)};
  for (std::int32_t& index : table.indices) index = counted.indices[index];
  add_cells(classes_of(summary), table);
  counted.counts[0].tally.rows = summary.rows;
}

}  // namespace cumetrics::core
