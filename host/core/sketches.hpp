#pragma once

#include <cumetrics/report.hpp>
#include <functional>

#include "host/core/table.hpp"

// What a report holds for drawing.
namespace cumetrics::core {

/// More curves than this cannot be told apart in one plot.
inline constexpr std::int64_t most_sketched_classes = 32;

template <class Options>
bool wants_sketch(const Options& options, std::int64_t classes = 1) {
  bool by_default = !options.metrics;
  if constexpr (requires { options.curves; }) by_default |= !options.curves.empty();
  return options.sketch.value_or(by_default && classes <= most_sketched_classes);
}

Curve sketch_of(const kernels::BinaryStatistics& statistics, const kernels::Encoding& scores);

/// One row of a regression out of each `spacing`.
struct RowSample {
  std::int64_t spacing = 1;
  /// Each output's targets and then its predictions; NaN in rows that were not evaluated.
  std::vector<std::vector<double>> columns;

  void add_to(Report& report) const;
};

template <class Archive>
void fields(Archive& archive, RowSample& sample) {
  archive(sample.spacing, sample.columns);
}

RowSample merge(RowSample a, RowSample b);

/// A `RowSample` that is still in the backend's memory. The table is one slice.
class GatheredSample {
 public:
  /// Puts the positions of the chosen rows in the backend's memory.
  using Place = std::function<kernels::Column(const std::vector<std::uint64_t>&)>;

  /// The spacing suits a sample that is to be merged with one of `earlier_rows`.
  GatheredSample(const Table& table, std::int64_t earlier_rows, const Place& place);

  [[nodiscard]] RowSample fetch(kernels::Executor& executor) const;
  [[nodiscard]] std::int64_t bytes() const;

 private:
  std::int64_t outputs_;
  std::int64_t spacing_ = 1;
  /// The truth, the predictions, the weights and `Rows::incomplete`.
  std::array<kernels::Column, 4> columns_;
};

RowSample sample_rows(const Table& table);

}  // namespace cumetrics::core
